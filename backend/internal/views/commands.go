package views

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl32"
)

// drawing is one view's job of emitting its commands.
type drawing struct {
	*Emitter
	view *RenderView
	// firstSlot is where the view's slots start among the frame's.
	firstSlot uint32
	// group is bind group 0, and key has what all the view's pipelines share.
	group   frame.Binding
	key     shader.Key
	context resources.Context

	// pass is the current one. Neighbours mostly share a pipeline, so the last is remembered.
	pass         MeshDraw
	lastKey      shader.Key
	lastPipeline frame.ID
}

// MeshDraw is one pass of a material over a batch, on its way to becoming commands.
type MeshDraw struct {
	View   *RenderView
	Key    shader.Key
	Groups [frame.MaxGroups]frame.Binding
	// Pose is the variant of the batch's pose, or zero.
	Pose     uint32
	Material *resources.Material
	Mesh     *resources.Mesh
	Vertices *resources.Vertices
	// Planes is the bind group of those that the key counts.
	Planes frame.Binding
	Cutting
	// Emit, if it is set, takes each command and appends others to the view in its place.
	Emit func(*MeshDraw, RenderCommand)

	// Indices, unless zero, are Count that take the place of the vertices' own.
	Indices frame.Slice
	Count   uint32
}

func (d *drawing) run() {
	v := d.view
	switch action := v.Step.Action; {
	case action.Clears():
		state := asset.State{DepthWrite: asset.On, Stencil: asset.Stencil{OnPass: asset.StencilZero}}
		if d.key.Clears = true; action == plan.ClearDepthOnly {
			state.ColorWrite = asset.Off
		}
		d.fill(state)
	case action.Draws():
		slots := d.frame.slots[d.firstSlot:]
		copy(slots, v.slots)
		for n, c := range v.ExtensionDraws {
			slot := len(v.slots) + n
			slots[slot] = c.Record.Slot
			d.drawMesh(c.Mesh, c.Material, &DrawBatch{Kind: c.Record.Kind, Objects: 1, FirstSlot: uint32(slot), Slots: c.Instances, Cutting: Cutting{Entity: c.Record.Entity}}, c)
		}
		if v.original != nil && v.original.thinned() {
			v.keepRanges()
		}
		v.Commands = slices.Grow(v.Commands, len(v.Batches))
		for i := 0; i < len(v.Batches) && !v.handedOver; i++ {
			drawable := &d.Tree.Drawables[v.Batches[i].Kind.Drawable()]
			d.drawMesh(drawable.Mesh, drawable.Material, &v.Batches[i], nil)
		}
	case v.Stage != "":
		d.fill(v.State)
	case v.Material != nil:
		d.runMaterial(v.Material, nil, v.Step.Workgroups)
	default:
		for _, c := range v.ExtensionDraws {
			d.runMaterial(c.Material, &c.Params, c.Workgroups)
			c.Params.Release(d.GPU)
		}
	}
}

// startPass binds one pass of a material, and makes it the current one.
func (d *drawing) startPass(m *resources.Material, pass resources.Pass, state asset.State, own *resources.DrawParams) *MeshDraw {
	v, p, bound := d.view, &d.pass, d.Assets.Bind(m, pass, &d.context, own, &d.view.Report)
	p.View, p.Key, p.Groups, p.Emit = v, d.key, [frame.MaxGroups]frame.Binding{d.group, {Group: bound.Group}}, nil
	p.Key.Bound, p.Key.Material, p.Key.State = bound.Bound, m.Traits, state
	v.Animated = v.Animated || bound.Linked != nil && bound.Linked.Animated()
	return p
}

func (d *drawing) pipeline(key *shader.Key) frame.ID {
	if d.lastPipeline == 0 || *key != d.lastKey {
		d.lastKey, d.lastPipeline = *key, d.Assets.Pipeline(key)
	}
	return d.lastPipeline
}

// command returns one for the current pass, which lacks only what to draw.
func (d *drawing) command() RenderCommand {
	p := &d.pass
	return RenderCommand{
		Pipeline: d.pipeline(&p.Key), Viewport: d.view.Viewport, Scissor: d.view.Scissor, AtCorners: d.view.AtCorners && !p.Key.Clears,
		Groups: p.Groups, StencilValue: p.Key.State.Stencil.Value,
	}
}

// runMaterial draws a material over the viewport, or dispatches it.
func (d *drawing) runMaterial(m *resources.Material, own *resources.DrawParams, workgroups [3]uint32) {
	v, found := d.view, false
	for pass, state := range m.Passes(v.Step, d.key.Use) {
		found = true
		if p := d.startPass(m, pass, state, own); v.Target != nil {
			c := d.command()
			c.Count, c.Instances = cmp.Or(v.Step.Vertices, 3), 1
			v.Commands = append(v.Commands, c)
		} else if p.Key.Linked != nil {
			v.Dispatches = append(v.Dispatches, frame.Dispatch{Pipeline: d.pipeline(&p.Key), Groups: p.Groups, Workgroups: workgroups})
		}
	}
	if !found {
		v.Report.Once(fmt.Sprintf("%s does nothing: %v has no pass with the keys asked for", v.Step.Path, m))
	}
}

// fill draws over the viewport, with no material.
func (d *drawing) fill(state asset.State) {
	d.pass = MeshDraw{Key: d.key, Groups: [frame.MaxGroups]frame.Binding{d.group}}
	d.pass.Key.State = state.Over(d.key.DefaultState(d.key.Use))
	c := d.command()
	c.Count, c.Instances = 3, 1
	d.view.Commands = append(d.view.Commands, c)
}

// drawMesh emits each pass of a batch. ExtensionDraw is nil for a batch of entities.
func (d *drawing) drawMesh(mesh *resources.Mesh, m *resources.Material, batch *DrawBatch, extension *ExtensionDraw) {
	v := d.view
	var own *resources.DrawParams
	if extension != nil {
		if own = &extension.Params; v.checkMaterial(m, mesh.Topology) != Drawn {
			return
		}
		v.countExtensionDraw()
	}
	if batch.Cap != nil {
		mesh = batch.Cap.Mesh
	}
	vertices, indices, count := &mesh.Vertices, frame.Slice{}, uint32(0)
	if batch.Piece != 0 {
		own, run := resources.PartOf[*resources.Pieces](mesh).Upload(batch.Piece, d.GPU)
		vertices, indices, count = cmp.Or(own, vertices), run, uint32(3*mesh.Piece(batch.Piece).Triangles)
	}
	for pass, state := range m.Passes(v.Step, shader.ForMeshes) {
		if v.Shadow {
			if !v.casts(&state) {
				continue
			}
			state = v.shadowState(state.Cull)
		}
		if v.Skips != nil && v.Skips(state) {
			continue
		}
		p := d.startPass(m, pass, v.State.Over(state), own)
		p.Mesh, p.Pose, p.Key.Topology, p.Key.OneRecord = mesh, batch.Kind.Pose(), mesh.Topology, extension != nil
		p.Material, p.Vertices, p.Indices, p.Count, p.Cutting = m, vertices, indices, count, batch.Cutting
		d.specialize(p, batch.Kind&rendertree.Mirrored != 0)
		if !batch.Partial {
			if batch.Piece == 0 && p.Indices.Buffer == 0 {
				p.Count = p.Vertices.Count
			}
			d.emitRange(Range{FirstSlot: batch.FirstSlot, Slots: batch.Slots, Count: p.Count}, extension)
			v.Counts.Points -= mesh.Gaps * int(batch.Slots)
		}
		for _, r := range batch.Ranges {
			d.emitRange(r, nil)
		}
	}
}

// shadowState returns the state of a pass in a shadow map.
func (v *RenderView) shadowState(cull asset.Cull) asset.State {
	// A one-sided ceiling keeps the sun out, while a bulb lets its own lamp's light out.
	if v.Camera.Orthographic {
		cull = asset.CullNone
	}
	return asset.State{DepthTest: asset.LessOrEqual, DepthWrite: asset.On, DepthBias: v.Step.State.DepthBias, Cull: cull, ColorWrite: asset.On, Blending: asset.BlendReplace}
}

// specialize picks a pass's vertices, and completes its key.
func (d *drawing) specialize(p *MeshDraw, mirrored bool) {
	key := &p.Key
	if p.Vertices == &p.Mesh.Vertices && p.Mesh.Faceted.Buffer != 0 && key.Linked.BuiltIn() && !key.Textured() {
		p.Vertices, key.Faceted = &p.Mesh.Faceted, true
	}
	for i := range d.Hooks {
		if draw := d.Hooks[i].Draw; draw != nil {
			draw(p)
		}
	}
	if key.Planes > 0 {
		p.Groups[key.PlanesGroup()] = p.Planes
	}
	key.Has, key.Mirrored = p.Vertices.Drawn(key.Scale != 0), mirrored && key.Billboard == 0
}

func (d *drawing) emitRange(r Range, extension *ExtensionDraw) {
	if r.Count == 0 {
		return
	}
	v, p, c := d.view, &d.pass, d.command()
	c.Slots.Buffer, c.FirstInstance, c.Instances, c.Count = d.slots.ID, d.firstSlot+r.FirstSlot, r.Slots, r.Count
	if p.Vertices.Bind(&c, r.First, p.Key.Scale != 0, d.GPU); extension != nil {
		c.Slots.Offset, c.FirstInstance = 4*uint64(c.FirstInstance), extension.FirstInstance
	}
	if p.Indices.Buffer != 0 {
		c.Indices, c.ShortIndices = p.Indices, false
	}
	if p.Emit != nil {
		p.Emit(p, c)
	} else {
		v.Commands = append(v.Commands, c)
	}
	switch topology := p.Key.Topology; {
	case topology == asset.Points:
		v.Counts.Points += int(r.Count) * int(r.Slots)
	case topology == asset.Lines:
	case p.Key.DrawsSidesApart():
		v.Counts.Triangles += int(r.Count/3) * int(r.Slots/2)
	default:
		v.Counts.Triangles += int(r.Count/3) * int(r.Slots)
	}
}

// Crop is part of [resources.Attachments].
func (d *drawing) Crop(target string) mgl32.Vec4 {
	size, part := d.Layout.Extent(target)
	return targets.Fractions(image.Rectangle{Max: size}, part)
}

// Read is part of [resources.Attachments].
func (d *drawing) Read(a asset.Attachment, depth, array bool) (frame.ID, frame.Format, error) {
	var fault string
	switch step, t := d.view.Step, d.Targets.Held(a.Target, d.view.StepIndex); {
	case t == nil || a.Target == "":
		fault = "has not been drawn into yet in this frame"
	case a.Target == step.Target && step.Action != plan.Dispatch:
		fault = "is being drawn into; keep this material out of that view, with a layer"
	case a.Depth != depth:
		fault = "is read as depth by only one of the parameter and the variable's type"
	case t.Layers > 1 && !array:
		fault = "has layers, so the variable must be an array"
	case depth && (t.DepthImage == 0 || t.Samples > 1):
		fault = "has no depth that can be read"
	case depth:
		return t.DepthImage, t.Depth, nil
	case a.Color < 0 || a.Color >= t.Outputs():
		fault = fmt.Sprintf("has no colour image %d", a.Color)
	default:
		return t.Results[a.Color], t.Colors[a.Color], nil
	}
	return 0, frame.NoFormat, fmt.Errorf("in %s: the target %q %s", d.view.Step.Path, a.Target, fault)
}
