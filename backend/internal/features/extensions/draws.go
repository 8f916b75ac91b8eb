package extensions

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/camera"
)

// keptDraw is a system's draw. While the next frame's is the same, it keeps its bindings.
type keptDraw struct {
	views.ExtensionDraw
	view int
	// These are what Params were made from.
	drawable  arbiter.ID
	params    asset.Params
	resources extension.Resources
}

// program is a compute shader of a system, kept while its source stays the same.
type program struct {
	resources.Program
	source string
	// lastUsed is the number of a frame.
	lastUsed uint64
}

func (s *system) Views(e ecs.Entity) []extension.View {
	t := s.shared.tree
	if !t.Draws(e) || t.Hidden(e.Index()) {
		return nil
	}
	first := len(s.views)
	s.viewed = append(s.viewed, e)
	for _, v := range s.shared.views {
		if v.DrawsEntities() && v.Check(e.Index(), asset.Triangles) == views.Drawn {
			s.views = append(s.views, extension.View{
				Entity: e, Index: v.Index, Shadow: v.Shadow, Eye: eyeOf(&v.Camera, v.Viewport.Dy()), Viewer: eyeOf(&v.Viewer, v.ViewerHeight),
			})
		}
	}
	return slices.Clip(s.views[first:])
}

// eyeOf describes the camera of a viewport that is this many pixels high.
func eyeOf(c *camera.Camera, height int) extension.Eye {
	eye := extension.Eye{Position: c.Position, Orthographic: c.Orthographic, PixelsPerMetre: c.PixelsPerMetre(height)}
	for i, plane := range c.Planes() {
		if eye.Planes[i] = plane.Vec3().Vec4(-plane.Vec3().Dot(c.Position) - plane.W()); c.Surround {
			eye.Planes[i][3] = math.Inf(1)
		}
	}
	return eye
}

func (s *system) Draw(d extension.Draw) {
	t, all, e := s.shared.tree, s.shared.views, d.View.Entity
	if !t.Draws(e) || d.View.Index < 0 || d.View.Index >= len(all) || !all[d.View.Index].DrawsEntities() ||
		min(d.First, d.Instances) < 0 || d.Instances > math.MaxInt32-d.First {
		panic(fmt.Sprintf("extension: cannot draw %d instances in view %d; take the view from this frame's Views", d.Instances, d.View.Index))
	}
	mesh, drawable := s.resource(d.Mesh).mesh, t.DrawableID(e.Index())
	for _, r := range d.Resources {
		s.resource(handleOf(r))
	}
	if d.Instances == 0 {
		return
	}
	if s.drawn == len(s.draws) {
		s.draws = append(s.draws, &keptDraw{})
	}
	kept, material := s.draws[s.drawn], t.Drawable(e.Index()).Material
	if s.drawn++; kept.drawable != drawable || kept.Material != material || !maps.Equal(kept.params, d.Params) || !maps.Equal(kept.resources, d.Resources) {
		kept.Params.Release(s.shared.gpu)
		s.fill(&kept.Params, arbiter.DrawLevel, d.Params, d.Resources)
		kept.drawable, kept.Material, kept.params, kept.resources = drawable, material, maps.Clone(d.Params), maps.Clone(d.Resources)
	}
	kept.view, kept.Mesh, kept.FirstInstance, kept.Instances = d.View.Index, mesh, uint32(d.First), uint32(d.Instances)
	kept.Record.Set(e.Index(), d.Origin)
}

func (s *system) fill(own *resources.DrawParams, level arbiter.Level, params asset.Params, given extension.Resources) {
	own.Params, own.Resources = arbiter.PlainParams(level, params), map[string]resources.Resource{}
	for name, r := range given {
		own.Resources[name] = s.bound(r).fill
	}
}

// collectDraws hands this frame's draws to their views, and forgets the rest.
func (s *system) collectDraws() {
	shared := s.shared
	for _, d := range s.draws[s.drawn:] {
		d.Params.Release(shared.gpu)
	}
	s.draws = slices.Delete(s.draws, s.drawn, len(s.draws))
	var repeated []uint32
	for _, d := range s.draws {
		v, i := shared.views[d.view], d.Record.Entity
		v.ExtensionDraws, shared.records = append(v.ExtensionDraws, &d.ExtensionDraw), append(shared.records, &d.Record)
		if t := shared.tree; t.Instances(i) != nil && t.Drawable(i).Mesh.ID == 0 && len(repeated) < report.MaxListed && !slices.Contains(repeated, i) {
			repeated = append(repeated, i)
			shared.report.Problem(t.Entity(i), "%s is drawn once: Instances and an Emitter cannot repeat what an extension draws, such as a terrain", t.Describe(t.Entity(i)))
		}
	}
}

func (s *system) Dispatch(d extension.Dispatch) {
	const mostWorkgroups = 65535
	if d.Shader == nil || slices.Min(d.Workgroups[:]) < 0 || slices.Max(d.Workgroups[:]) > mostWorkgroups {
		panic(fmt.Sprintf("extension: a dispatch needs a Shader, and up to %d Workgroups along each axis, not %v", mostWorkgroups, d.Workgroups))
	}
	run := &views.ExtensionDraw{Material: &s.computing}
	if t := s.shared.tree; t.Draws(d.ParamsOf) {
		run.Material = t.Drawable(d.ParamsOf.Index()).Material
	}
	s.fill(&run.Params, arbiter.DispatchLevel, d.Params, d.Resources)
	for axis, count := range d.Workgroups {
		run.Workgroups[axis] = uint32(cmp.Or(count, 1))
	}
	p, source := s.programs[d.Shader], d.Shader.Source()
	if p == nil || p.source != source {
		if p != nil {
			s.shared.assets.Retire(&p.Program)
		}
		p = &program{Program: resources.NewProgram(d.Shader.Name(), source), source: source}
		s.programs[d.Shader] = p
	}
	p.lastUsed, run.Params.Program, s.dispatches = s.shared.assets.FrameNumber, &p.Program, append(s.dispatches, run)
}

func (s *system) MaterialVersion(e ecs.Entity) uint64 {
	t := s.shared.tree
	if !t.Draws(e) {
		return 0
	}
	m := t.Drawable(e.Index()).Material
	return s.shared.assets.ParamsChanged(m)<<materialBits | uint64(m.ID)
}

// materialBits hold a material's id in its version, which tells it from another that changed in the same frame.
const materialBits = 24

// collectDispatches hands this frame's to a view, and releases the shaders that have long been idle.
func (s *system) collectDispatches(v *views.RenderView) {
	const keptFrames = 1 << 12
	assets := s.shared.assets
	v.ExtensionDraws, s.dispatches = append(v.ExtensionDraws, s.dispatches...), nil
	for key, p := range s.programs {
		if assets.FrameNumber-p.lastUsed > keptFrames {
			assets.Retire(&p.Program)
			delete(s.programs, key)
		}
	}
}
