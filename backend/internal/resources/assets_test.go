package resources_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
)

const glowing = `
struct Glow { glow: f32 }
var<uniform> own: Glow;
fn surface(in: Fragment) -> Surface { var s = standard_surface(in); s.emissive *= own.glow; return s; }`

// binder returns what syncs a scene of one entity, and binds its material for a view.
func binder(t *testing.T, material *asset.Material) (*backendtest.Mirror, func() resources.BoundPass) {
	scene := frontend.NewScene()
	e := scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: material})
	m := backendtest.NewMirror(t, scene)
	return m, func() resources.BoundPass {
		m.Sync()
		return m.Assets.Bind(m.Tree.Drawable(e.Index()).Material, resources.Pass{}, &resources.Context{}, nil, &m.Report)
	}
}

func TestOneChangedParameterUploadsOneUniformAndKeepsTheBindGroup(t *testing.T) {
	material := asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(asset.NewShader("glow", glowing)), Params: asset.Params{"glow": asset.Float(1)}})
	m, bind := binder(t, material)
	first := bind()
	if bind(); len(m.Frame.Writes) != 0 {
		t.Errorf("with no change, there are %d uploads", len(m.Frame.Writes))
	}
	material.SetParam("glow", asset.Float(2))
	if again, f := bind(), &m.Frame; first.Group == 0 || again != first || len(f.Buffers)+len(f.Groups)+len(f.Releases) > 0 ||
		len(f.Writes) != 1 || arrays.Cast[float32](f.Writes[0].Data)[0] != 2 {
		t.Errorf("the binding went from %v to %v, by %+v", first.Group, again.Group, f)
	}
}

func TestAFaultOrADoubtLastsUntilAnEditMendsIt(t *testing.T) {
	source := strings.NewReplacer("glow: f32", "glow: f32, count: u32").Replace(glowing)
	material := asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(asset.NewShader("glow", source)), Params: asset.Params{"glow": asset.Float(1), "count": asset.Int(1)}})
	m, bind := binder(t, material)
	for _, step := range []struct {
		name    string
		value   asset.Param
		problem string
		drawn   bool
	}{
		{"count", asset.Int(2), "", true},
		{"count", asset.Int(-1), "count is a u32, but the material gives it -1", false},
		{"count", asset.Int(3), "", true},
		{"glow", asset.Float(math.Inf(1)), "glow has a NaN or an infinity", true},
		{"glow", asset.Vec2{}, "takes an asset.Float, but the material gives it an asset.Vec2", false},
		{"glow", asset.Float(0), "", true},
	} {
		material.SetParam(step.name, step.value)
		for range 2 {
			bound, problems := bind(), fmt.Sprint(m.Report.Problems)
			if (bound.Group != 0) != step.drawn || !strings.Contains(problems, step.problem) || step.problem == "" && problems != "[]" {
				t.Errorf("with %s = %v, the group is %d and the problems are %s", step.name, step.value, bound.Group, problems)
			}
		}
	}
}

func TestAnEditThatFitsUploadsOnlyItself(t *testing.T) {
	g, _ := asset.Sphere(1, 32).Geometry()
	mesh, err := asset.NewMesh(g.Clone())
	if err != nil {
		t.Fatal(err)
	}
	scene := frontend.NewScene()
	e := scene.Spawn(components.Drawable{Mesh: mesh})
	m := backendtest.NewMirror(t, scene)
	m.Sync()
	if err := mesh.Edit(7, asset.Geometry{Positions: []mgl32.Vec3{{0, 9, 0}}}); err != nil {
		t.Fatal(err)
	}
	m.Sync()
	// The writes are the position, the normal and the UV of that vertex.
	if w := m.Frame.Writes; len(m.Frame.Buffers) != 0 || len(w) != 3 || w[0].Offset != 7*12 || len(w[0].Data)+len(w[1].Data)+len(w[2].Data) != 32 || m.Tree.Drawable(e.Index()).Bounds.Half.Y() != 5 {
		t.Errorf("it made %v and wrote %v, for the bounds %+v", m.Frame.Buffers, w, m.Tree.Drawable(e.Index()).Bounds)
	}
}
