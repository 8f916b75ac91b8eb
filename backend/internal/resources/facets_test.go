package resources

import (
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

func TestABoxWeldsToItsEightCornersAndASphereNotAtAll(t *testing.T) {
	var w welder
	box, _ := asset.Box(1, 2, 3).Geometry()
	sphere, _ := asset.Sphere(1, 8).Geometry()
	if b, s := len(w.weld(box).Positions), len(w.weld(sphere).Positions); b != 8 || s != 0 {
		t.Errorf("the box has %d vertices and the sphere %d", b, s)
	}
}

func TestWeldingKeepsEveryTrianglesCornersWindingAndNormal(t *testing.T) {
	var w welder
	random := rand.New(rand.NewPCG(4, 4))
	few := func() mgl32.Vec3 {
		return mgl32.Vec3{float32(random.IntN(3)), float32(random.IntN(2)), float32(random.IntN(2))}
	}
	for range 200 {
		var g asset.Geometry
		for range 1 + random.IntN(40) {
			normal := few()
			g.Positions, g.Normals = append(g.Positions, few(), few(), few()), append(g.Normals, normal, normal, normal)
		}
		welded := w.weld(g)
		if err := welded.Validate(); err != nil || welded.Primitives() != g.Primitives() || len(welded.Positions) > len(g.Positions) {
			t.Fatalf("%d triangles became %d, on %d vertices: %v", g.Primitives(), welded.Primitives(), len(welded.Positions), err)
		}
		for i := 0; i < len(g.Positions); i += 3 {
			at := welded.Indices[i:]
			got, p := [3]mgl32.Vec3{welded.Positions[at[0]], welded.Positions[at[1]], welded.Positions[at[2]]}, g.Positions[i:]
			same := got == [3]mgl32.Vec3{p[0], p[1], p[2]} || got == [3]mgl32.Vec3{p[1], p[2], p[0]} || got == [3]mgl32.Vec3{p[2], p[0], p[1]}
			if !same || welded.Normals[at[0]] != g.Normals[i] {
				t.Fatalf("%v facing %v became %v facing %v", p[:3], g.Normals[i], got, welded.Normals[at[0]])
			}
		}
	}
}
