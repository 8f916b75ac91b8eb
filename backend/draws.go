package backend

import (
	"cmp"
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
)

// drawing is what all the draws of a view or a step share.
type drawing struct {
	*framing
	// into is nil for a dispatch.
	into  *images
	view  frame.Binding
	scene shader.Scene
	key   bindingKey
}

func (a *assembler) draw(f *framing, into *images, d *frame.Draw) {
	pass, out := a.passInto(into, f.layer), a.out
	d.Viewport = f.viewport
	out.draws = append(out.draws, *d)
	pass.Draws = out.draws[len(out.draws)-len(pass.Draws)-1:]
}

// eachPass calls visit with the job and the bind groups of each of the material's
// passes that the step asks for, and reports whether there was any. Own may be nil.
func (a *assembler) eachPass(d *drawing, m *material, own *ownParams, visit func(shader.Job, [frame.MaxGroups]frame.Binding)) (found bool) {
	step := d.step
	if d.key.casts && m.NoShadow {
		return false
	}
	for key, state := range m.passesIn(step, d.key) {
		job := shader.Job{Use: key.use, Surface: shader.Surface{Features: m.features, Scene: d.scene, State: state}}
		if key.casts && !casts(&job.State, step) {
			continue
		}
		// A one-sided ceiling keeps the sun out, while a bulb lets its own lamp's light out.
		if key.casts && d.eye.orthographic {
			job.State.Cull = asset.CullNone
		}
		if found = true; d.into != nil {
			job.Target, job.DepthOnly, job.Multisampled = d.into.Target, d.into.Outputs() == 0, d.into.Samples > 1
		}
		groups := [frame.MaxGroups]frame.Binding{d.view}
		if bound := a.backend.bind(m, key, step, own); bound.fault == nil {
			job.Linked, job.Layout, job.Unsure, groups[1].Group = bound.linked, bound.layout, bound.unsure, bound.group
			a.out.Animated = a.out.Animated || bound.linked.Animated()
		}
		visit(job, groups)
	}
	return found
}

// casts reports whether a pass belongs in a shadow map, and makes its state fit one.
func casts(state *asset.State, step *plan.Step) bool {
	wanted := state.DepthWrite == asset.On || step.Action == plan.DrawBlended
	*state = asset.State{DepthTest: asset.LessOrEqual, DepthWrite: asset.On, DepthBias: step.State.DepthBias, Cull: state.Cull, ColorWrite: asset.On, Blending: asset.BlendReplace}
	return wanted
}

func (a *assembler) drawView(v *view, overrides string) {
	if v.viewport.Empty() {
		return
	}
	into, out, assets := a.hold(v.step.Target), a.out, &a.backend.assets
	if len(v.commands)+len(v.anchored) == 0 {
		return
	}
	d := drawing{framing: &v.framing, into: into, key: bindingKey{overrides: overrides, casts: v.casts != nil}}
	if d.view, d.scene = a.bindView(d.framing, shader.ForMeshes); d.key.casts {
		d.scene = shader.Scene{Tinted: d.scene.Tinted}
	}
	for _, anchored := range v.anchored {
		it := anchored.item
		out.slots = append(out.slots, it.slot)
		a.drawMesh(&d, anchored.mesh, &command{kind: it.kind, first: uint32(anchored.First), count: uint32(anchored.Instances), entities: 1}, uint32(len(out.slots)-1), nil, &anchored.own)
	}
	base := uint32(len(out.slots))
	if len(v.commands) > 0 {
		out.slots = append(out.slots, v.slots...)
	}
	for i := range v.commands {
		c := &v.commands[i]
		a.drawMesh(&d, assets.meshOf(lookOf(c.kind)), c, base, v.thinner.portions, nil)
	}
}

// run draws a step's material over its viewport, or dispatches it.
func (a *assembler) run(f *framing, overrides string) {
	b, step := a.backend, f.step
	d := drawing{framing: f, key: bindingKey{use: shader.ForCompute, overrides: overrides}}
	switch {
	case step.Action == plan.Dispatch && b.request.Again, step.Action == plan.DrawScreen && f.viewport.Empty(), step.Sky && !f.seen:
		return
	case step.Action == plan.DrawScreen:
		d.into, d.key.use = a.hold(step.Target), shader.ForScreen
	}
	d.view, d.scene = a.bindView(f, d.key.use)
	m := b.planMaterial(step.Material)
	found := a.eachPass(&d, m, nil, func(job shader.Job, groups [frame.MaxGroups]frame.Binding) {
		if d.into != nil {
			a.draw(f, d.into, &frame.Draw{Pipeline: a.pipeline(&job), Groups: groups, Count: cmp.Or(step.Vertices, 3), Instances: 1, StencilValue: job.State.Stencil.Value})
		} else {
			a.dispatch(&job, groups, step.Workgroups)
		}
	})
	if !found {
		b.out.problemOnce(fmt.Sprintf("%s does nothing: %s has no pass with the keys asked for", step.Path, m.describe()))
	}
}

func (a *assembler) dispatch(job *shader.Job, groups [frame.MaxGroups]frame.Binding, workgroups [3]uint32) {
	if job.Scene = (shader.Scene{}); job.Linked != nil {
		pass := a.passInto(nil, 0)
		pass.Dispatches = append(pass.Dispatches, frame.Dispatch{Pipeline: a.pipeline(job), Groups: groups, Workgroups: workgroups})
	}
}

// fill clears a viewport by drawing over it.
func (a *assembler) fill(f *framing, into *images, color bool) {
	job := shader.Job{Use: shader.ForScreen, Clears: true, Target: into.Target}
	job.State = asset.State{DepthWrite: asset.On, Stencil: asset.Stencil{OnPass: asset.StencilZero}}.Over(job.Features.State(job.Use))
	if !color {
		job.State.ColorWrite = asset.Off
	}
	fill := a.bindUniform(bytesAt(&shader.Fill{Color: premultiplied(f.step.Color)}), job.Use, 0)
	a.draw(f, into, &frame.Draw{Pipeline: a.pipeline(&job), Count: 3, Instances: 1, Groups: [frame.MaxGroups]frame.Binding{fill}})
}
