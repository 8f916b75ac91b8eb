package views

import (
	"cmp"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl32"
)

// Emitter has a frame's views emit their commands.
type Emitter struct {
	Tree    *rendertree.Tree
	Assets  *resources.Assets
	Layout  *targets.Layout
	Targets *targets.Pool
	Shaders *shader.Library
	GPU     *frame.Builder
	Hooks   []Hooks

	// uniforms has a block for each view, and slots holds the views' slots.
	uniforms, slots frame.ScratchBuffer
	groups          []viewGroup
	// groupIndex finds one of the groups.
	groupIndex   map[viewObjects]int
	placeholders [shader.MaxTextures]frame.ID

	// These are reset in each frame. Busy are the views that have something to emit.
	frame    Inputs
	bindings shader.Bindings
	busy     []*RenderView
	emit     func(lo, hi int)
}

// Inputs are what the views of one frame share.
type Inputs struct {
	// Time is since the scene began, and Seconds since the last frame.
	Time, Seconds float64
	// Again says that the last frame showed the same moment, and ran its compute steps.
	Again bool
	// Unseen says that nothing may be drawn into the targets that are kept.
	Unseen bool
	// Records is the table of the log.
	Records frame.ID
	*Memory
}

// Memory holds the views' commands and what they upload. It must last until the frame has been drawn.
type Memory struct {
	uniforms, slots []uint32
	// commands is indexed by view.
	commands [][]RenderCommand
}

// Keep takes back the views' commands, whose memory a later frame then reuses.
func (m *Memory) Keep(views []*RenderView) {
	for i, v := range views {
		m.commands[i] = v.Commands
	}
}

// Run first gives each view its target and its bind group, in order. Then the views emit their
// commands, in parallel.
func (e *Emitter) Run(views []*RenderView, f Inputs) {
	if e.emit == nil {
		e.groupIndex = map[viewObjects]int{}
		e.emit = func(lo, hi int) {
			for _, v := range e.busy[lo:hi] {
				v.draw.run()
			}
		}
	}
	e.frame, e.busy = f, e.busy[:0]
	e.uniforms.Reserve("views", frame.UniformBuffer, len(views)*e.Shaders.Stride(), e.GPU)
	f.uniforms, f.commands = f.uniforms[:0], arrays.Resized(f.commands, len(views))
	slots, batches := 0, 0
	for i, v := range views {
		if v.Commands = f.commands[i][:0]; e.start(v) {
			v.draw = drawing{Emitter: e, view: v, firstSlot: uint32(slots)}
			v.draw.bind()
			e.busy, slots, batches = append(e.busy, v), slots+len(v.slots)+len(v.ExtensionDraws), batches+len(v.Batches)
		}
	}
	f.slots = arrays.Resized(f.slots, slots)
	e.slots.Reserve("slots", frame.VertexBuffer, 4*slots, e.GPU)

	// Waking a worker takes longer than emitting a few commands does.
	const fewBatches, fewSlots = 64, 1 << 16
	grain := 1
	if batches < fewBatches && slots < fewSlots {
		grain = max(len(e.busy), 1)
	}
	e.Tree.Pool.For(len(e.busy), grain, e.emit)
	e.GPU.Write(e.uniforms.ID, 0, arrays.Cast[byte](f.uniforms))
	e.GPU.Write(e.slots.ID, 0, arrays.Cast[byte](f.slots))
	e.releaseGroups()
}

// releaseGroups frees those that this frame did not use.
func (e *Emitter) releaseGroups() {
	kept := e.groups[:0]
	for i, g := range e.groups {
		if g.lastUsed != e.Assets.FrameNumber {
			e.GPU.Release(&g.id)
			delete(e.groupIndex, g.objects)
		} else if kept = append(kept, g); len(kept) <= i {
			e.groupIndex[g.objects] = len(kept) - 1
		}
	}
	e.groups = kept
}

// start gives a view its target, if it has one, and reports whether it has anything to emit.
func (e *Emitter) start(v *RenderView) bool {
	switch action := v.Step.Action; {
	case v.StepIndex < 0:
		return len(v.ExtensionDraws) > 0
	case !e.Layout.Shown() || action == plan.TakeBuffer:
		return false
	case action == plan.Dispatch:
		return !e.frame.Again
	case v.Viewport.Empty(), e.frame.Unseen && e.Layout.KeepsColor(v.Step.Target):
		return false
	case action == plan.CopyColor:
		v.Source, v.Target = cmp.Or(v.from, e.Targets.Hold(v.Step.Source, v.StepIndex)), e.hold(v)
		v.Target.Dirty = false // Only what is copied is read.
		return false
	default:
		if v.Target = e.hold(v); v.Own.Count > 0 {
			v.Commands = append(v.Commands, v.Own)
		}
		// A pass can clear only whole images, so part of one is cleared by drawing over it.
		return action == plan.DrawScreen || v.DrawsItems() || len(v.ExtensionDraws) > 0 || action.Clears() && v.Viewport.Size() != v.Target.Size
	}
}

// viewGroup is a bind group 0, kept for as long as each frame uses it.
type viewGroup struct {
	objects  viewObjects
	id       frame.ID
	lastUsed uint64
}

// viewObjects has only its uniforms for a compute shader.
type viewObjects struct {
	uniforms, records frame.ID
	textures          [shader.MaxTextures]frame.ID
	images            [shader.MaxImages]frame.ID
}

// bind fills the view's uniform, and finds its bind group and what its pipelines share.
func (d *drawing) bind() {
	v, memory, b := d.view, d.frame.Memory, &d.bindings
	offset := len(memory.uniforms)
	memory.uniforms = arrays.Resized(memory.uniforms, offset+d.Shaders.Stride()/4)
	*b = shader.Bindings{Uniform: memory.uniforms[offset:]}
	clear(b.Uniform)

	use := shader.ForScreen
	if v.Step.Action == plan.Dispatch {
		use = shader.ForCompute
	} else if v.Step.Action.Draws() {
		use = shader.ForMeshes
	}
	if v.Step.Action.Clears() {
		arrays.Cast[mgl32.Vec4](b.Uniform)[0] = Premultiplied(v.Step.Color)
	} else {
		d.fillUniform(b)
	}
	d.key = shader.Key{Use: use, Tinted: use == shader.ForMeshes && d.Tree.Tinted(), Smoothed: use == shader.ForMeshes && v.Step.Smoothed}
	d.key.Images, d.key.Stage, d.key.OneCopy = v.imageSlots, v.Stage, v.OneCopy
	if v.Target != nil {
		d.key.Target = v.Target.Target
	}
	if use != shader.ForCompute && !v.Shadow {
		d.key.Options = b.Options
	}
	d.context = resources.Context{Use: use, Shadow: v.Shadow || v.ShapeOnly, Overrides: v.overrides, Attachments: d}
	d.group = frame.Binding{Group: d.findGroup(use, b, &v.Changes), Offset: uint32(4 * offset)}
}

func (d *drawing) fillUniform(b *shader.Bindings) {
	v, u := d.view, &arrays.Cast[shader.View](b.Uniform)[0]
	whole := v.FullViewport.Sub(v.Origin)
	u.Viewport = mgl32.Vec4{float32(whole.Min.X), float32(whole.Min.Y), float32(whole.Dx()), float32(whole.Dy())}
	if v.AtCorners {
		u.Viewport = u.Viewport.Add(mgl32.Vec4{0.5, 0.5})
	}
	u.Crop, u.Time, u.Seconds = targets.Fractions(v.Viewport, whole), float32(d.frame.Time), float32(d.frame.Seconds)
	if v.HasCamera {
		u.SetCamera(&v.Camera, &v.Viewer)
	}
	for i := range d.Hooks {
		if bind := d.Hooks[i].Bind; bind != nil {
			bind(v, b)
		}
	}
}

func (e *Emitter) findGroup(use shader.Use, b *shader.Bindings, c *Changes) frame.ID {
	o, textures := viewObjects{uniforms: e.uniforms.ID, images: c.images}, e.Shaders.Textures[:0]
	if use != shader.ForCompute {
		o.records, textures = e.frame.Records, e.Shaders.Textures
	}
	for i, t := range textures {
		if b.Textures[i] == 0 && e.placeholders[i] == 0 {
			e.placeholders[i] = e.GPU.NewTexture(frame.Texture{Label: "no " + t.Name, Format: t.Format, Width: 1, Height: 1})
		}
		o.textures[i] = cmp.Or(b.Textures[i], e.placeholders[i])
	}
	at, ok := e.groupIndex[o]
	if !ok {
		entries := []frame.Entry{{Object: o.uniforms, Size: uint64(e.Shaders.Stride())}}
		if use != shader.ForCompute {
			entries = append(entries, frame.Entry{Object: o.records})
		}
		for i, t := range textures {
			if entries = append(entries, frame.Entry{Object: o.textures[i]}); t.SamplerSlot != frame.NoSlot {
				entries = append(entries, frame.Entry{Sampler: t.Sampler})
			}
		}
		for _, image := range o.images {
			if image != 0 {
				entries = append(entries, frame.Entry{Object: image})
			}
		}
		at, e.groups = len(e.groups), append(e.groups, viewGroup{objects: o, id: e.GPU.NewGroup(e.Shaders.GroupLayout(use, c.imageSlots), entries...)})
		e.groupIndex[o] = at
	}
	e.groups[at].lastUsed = e.Assets.FrameNumber
	return e.groups[at].id
}

// Premultiplied returns a colour times its alpha.
func Premultiplied(c asset.Color) mgl32.Vec4 { return shader.RGB(c).Mul(c.A).Vec4(c.A) }
