package backend

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
)

// ownParams are what a system gives one draw or dispatch.
type ownParams struct {
	params    arbiter.Params
	resources map[string]*boundResource
	// program is nil for a draw.
	program  *program
	bindings map[bindingKey]*binding
}

func (o *ownParams) release(out *Output) {
	for _, bound := range o.bindings {
		bound.release(out)
	}
}

type dispatch struct {
	own        ownParams
	workgroups [3]uint32
}

// anchoredDraw is instances of a mesh that all have one entity's record.
type anchoredDraw struct {
	// Draw has copies of the system's maps, from which own was made for look.
	extension.Draw
	own  ownParams
	look arbiter.ID
	view *view
	mesh *mesh
	// item is its entity, with the slot of a record. With an Origin that is its own,
	// which holds for as long as the entity's is entityRecord.
	item                 item
	record, entityRecord uint32
}

// systemProgram is a compute shader of a system, kept while its source stays the same.
type systemProgram struct {
	program
	source string
	// used is when, by the assets' clock.
	used uint64
}

func (s *system) Views(e ecs.Entity) []extension.View {
	b, i := s.backend, e.Index()
	if int(i) >= len(b.tree.rows) || b.tree.rows[i].look == 0 || b.tree.entity(i) != e || b.tree.isHidden(i) {
		return nil
	}
	first := len(s.views)
	s.viewed = append(s.viewed, e)
	for n, v := range b.views {
		if !v.seen || !v.shows(b.tree, i) || b.tree.outOfRange(i, &v.viewer) != 0 {
			continue
		}
		view := extension.View{Entity: e, Index: n, Eye: v.eye.public(v.viewport.Dy()), Viewer: v.viewer.public(v.whole.Dy())}
		if maps := b.shadowsCalled(v.step.Target); maps != nil {
			view.Shadow, view.Viewer = true, v.viewer.public(maps.viewerHeight)
		}
		s.views = append(s.views, view)
	}
	return slices.Clip(s.views[first:])
}

// public describes the eye of a viewport that is this many pixels high.
func (e *eye) public(height int) extension.Eye {
	p := extension.Eye{Position: e.position, Orthographic: e.orthographic, PixelsPerMetre: float64(height) / (2 * e.halfHeight)}
	for i, plane := range e.planes() {
		if p.Planes[i] = plane.Vec3().Vec4(-plane.Vec3().Dot(e.position) - plane.W()); e.surround {
			p.Planes[i][3] = math.Inf(1)
		}
	}
	return p
}

func (s *system) Draw(d extension.Draw) {
	b, e := s.backend, d.View.Entity
	if e == 0 || int(e.Index()) >= len(b.tree.rows) || b.tree.rows[e.Index()].look == 0 ||
		d.View.Index < 0 || d.View.Index >= len(b.views) || !b.views[d.View.Index].seen || min(d.First, d.Instances) < 0 || d.Instances > math.MaxInt32-d.First {
		panic(fmt.Sprintf("extension: cannot draw %d instances in view %d; take the view from this frame's Views", d.Instances, d.View.Index))
	}
	mesh, look := s.resource(d.Mesh).mesh, b.tree.rows[e.Index()].look
	for _, r := range d.Resources {
		s.resource(handleOf(r))
	}
	if d.Instances == 0 {
		return
	}
	if s.drawn == len(s.draws) {
		s.draws = append(s.draws, &anchoredDraw{})
	}
	kept := s.draws[s.drawn]
	if s.drawn++; kept.look == look && maps.Equal(kept.Params, d.Params) && maps.Equal(kept.Resources, d.Resources) {
		d.Params, d.Resources = kept.Params, kept.Resources
	} else {
		old := kept.own
		s.edits = append(s.edits, old.release)
		d.Params, d.Resources, kept.own = maps.Clone(d.Params), maps.Clone(d.Resources), s.own(arbiter.DrawLevel, d.Params, d.Resources)
	}
	if kept.Origin != d.Origin || kept.View.Entity != e {
		kept.record = 0
	}
	kept.Draw, kept.look, kept.view, kept.mesh = d, look, b.views[d.View.Index], mesh
}

func (s *system) Dispatch(d extension.Dispatch) {
	const mostWorkgroups = 65535
	if d.Shader == nil || slices.Min(d.Workgroups[:]) < 0 || slices.Max(d.Workgroups[:]) > mostWorkgroups {
		panic(fmt.Sprintf("extension: a dispatch needs a Shader, and up to %d Workgroups along each axis, not %v", mostWorkgroups, d.Workgroups))
	}
	run := &dispatch{own: s.own(arbiter.DispatchLevel, d.Params, d.Resources)}
	for axis, count := range d.Workgroups {
		run.workgroups[axis] = uint32(cmp.Or(count, 1))
	}
	p, source := s.programs[d.Shader], d.Shader.Source()
	if p == nil || p.source != source {
		if old := p; old != nil {
			s.edits = append(s.edits, func(*Output) { s.backend.assets.retire(&old.program) })
		}
		p = &systemProgram{program: program{Program: shader.NewProgram(d.Shader.Name(), source)}, source: source}
		s.programs[d.Shader] = p
	}
	p.used, run.own.program, s.dispatches = s.backend.assets.clock, &p.program, append(s.dispatches, run)
}

func (s *system) own(level arbiter.Level, params asset.Params, resources extension.Resources) ownParams {
	own := ownParams{params: arbiter.PlainParams(level, params), resources: map[string]*boundResource{}}
	for name, r := range resources {
		own.resources[name] = s.bound(r)
	}
	return own
}

// dispatchSystems adds the systems' dispatches to the frame, and forgets the shaders
// that they have long had no use for.
func (a *assembler) dispatchSystems() {
	const keptFrames = 1 << 12
	b := a.backend
	for _, s := range b.systems {
		if len(s.dispatches) > 0 {
			a.dispatchSystem(s)
		}
		for key, p := range s.programs {
			if b.assets.clock-p.used > keptFrames {
				b.assets.retire(&p.program)
				delete(s.programs, key)
			}
		}
	}
}

func (a *assembler) dispatchSystem(s *system) {
	m := material{Material: arbiter.Material{Name: s.extension.Name, Techniques: []arbiter.Technique{{Passes: make([]arbiter.Pass, 1)}}}, changed: a.backend.assets.clock}
	d := drawing{framing: &framing{step: &plan.Step{Action: plan.Dispatch}}, key: bindingKey{use: shader.ForCompute}}
	d.view, _ = a.bindView(d.framing, shader.ForCompute)
	for _, run := range s.dispatches {
		a.eachPass(&d, &m, &run.own, func(job shader.Job, groups [frame.MaxGroups]frame.Binding) { a.dispatch(&job, groups, run.workgroups) })
		run.own.release(a.out)
	}
	s.dispatches = nil
}
