package frontend

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl64"
)

// Verdict is what one view did with an entity.
type Verdict struct {
	// View is the path of the frame graph's leaf.
	View string
	// Drawn means sent to the GPU. Something nearer may still cover it.
	Drawn bool
	// Reason says why it was not.
	Reason string
	// Level is 0 unless a view other than a shadow map drew it simplified. It is then about how many times
	// its triangles were halved, and Triangles is how many were left. Both are of its most detailed instance.
	Level, Triangles int
}

// String gives the verdict as a line.
func (v Verdict) String() string {
	if v.Level > 0 {
		return fmt.Sprintf("%s: drawn at level %d, with %d triangles", v.View, v.Level, v.Triangles)
	}
	if v.Drawn {
		return v.View + ": drawn"
	}
	return v.View + ": " + v.Reason
}

// Explain says, for each view of the last frame that the engine was given, that it
// drew e or why not. It waits for that frame to be built. Without an engine, or
// before its first frame, there are no views.
func (s *Scene) Explain(e ecs.Entity) []Verdict {
	s.mustBeAlive(e)
	if s.engine.Backend == nil {
		return nil
	}
	var verdicts []Verdict
	ran := map[string]bool{}
	for _, v := range s.engine.Backend.Explain(e) {
		verdicts, ran[v.View] = append(verdicts, Verdict(v)), true
	}
	for _, step := range s.graph.whole.Steps {
		if off := s.graph.offSwitch(step); step.Action.Draws() && !ran[step.Path] && off >= 0 {
			verdicts = append(verdicts, Verdict{View: step.Path, Reason: fmt.Sprintf("the Switch %q is off", step.Switches[off])})
		}
	}
	for _, path := range s.graph.whole.Muted {
		verdicts = append(verdicts, Verdict{View: path, Reason: "the view is under a NoDraw"})
	}
	return verdicts
}

// debugLines gathers the lines of one update into the mesh of one entity, which
// exists only while there are any.
type debugLines struct {
	asked Transient[debugLine]
	// shown are in the mesh.
	shown    []debugLine
	entity   ecs.Entity
	mesh     asset.Mesh
	material *asset.Material
	// geometry is memory for making the mesh.
	geometry asset.Geometry
}

type debugLine struct {
	from, to mgl64.Vec3
	color    asset.Color
}

// DebugLine draws a line in the world, one pixel wide, from the end of this update to
// the end of the next: call it from a system, each time. From one with a Step, it lasts until
// the next step. It is on the default layer, and casts no shadow. A line that is not finite is left out.
func (s *Scene) DebugLine(from, to mgl64.Vec3, color asset.Color) {
	if from.Len()+to.Len() < math.MaxFloat32/2 {
		s.debug.asked.Add(s, debugLine{from, to, color})
	}
}

// DebugBox is like [Scene.DebugLine], for the edges of a box in the space of an
// entity or, for the zero entity, of the world.
func (s *Scene) DebugBox(space ecs.Entity, box asset.Bounds, color asset.Color) {
	world := mgl64.Ident4()
	if space != 0 {
		world = s.WorldMatrix(space)
	}
	corner := func(bits int) mgl64.Vec3 {
		ends := [2]mgl64.Vec3{box.Min, box.Max}
		return mgl64.TransformCoordinate(mgl64.Vec3{ends[bits&1].X(), ends[bits>>1&1].Y(), ends[bits>>2].Z()}, world)
	}
	for bits := 0; bits < 8 && !box.Empty(); bits++ {
		for _, axis := range [...]int{1, 2, 4} {
			if bits&axis == 0 {
				s.DebugLine(corner(bits), corner(bits|axis), color)
			}
		}
	}
}

// show changes nothing if the lines are those of the last update, so that the engine can sleep.
func (d *debugLines) show(s *Scene) {
	lines := d.asked.Take(s)
	present, same := s.world.Alive(d.entity), slices.Equal(lines, d.shown)
	d.shown = append(d.shown[:0], lines...)
	switch {
	case len(lines) == 0 && present:
		s.Destroy(d.entity)
		return
	case len(lines) == 0 || same && present:
		return
	case !present:
		if d.material == nil {
			d.material = asset.NewMaterial(asset.MaterialOptions{Name: "debug lines", Shading: asset.Unlit})
		}
		d.entity = s.Spawn(components.Name("debug lines"), Unpickable{}, components.Drawable{Mesh: &d.mesh, Material: d.material})
	}

	// Offsets from one of the points keep their precision far from the world's origin.
	origin, g := lines[0].from, &d.geometry
	g.Topology, g.Positions, g.Colors = asset.Lines, arrays.Resized(g.Positions, 2*len(lines)), arrays.Resized(g.Colors, 2*len(lines))
	for i := range lines {
		line := &lines[i]
		for axis, from := range origin {
			g.Positions[2*i][axis], g.Positions[2*i+1][axis] = float32(line.from[axis]-from), float32(line.to[axis]-from)
		}
		g.Colors[2*i], g.Colors[2*i+1] = line.color, line.color
	}
	ecs.Set(s.world, d.entity, components.At(origin.Elem()))
	if err := d.mesh.SetGeometry(*g); err != nil {
		panic(err)
	}
}
