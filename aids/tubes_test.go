package aids_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/aids"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

// windings returns how many times a closed surface goes round a point.
func windings(g asset.Geometry, point mgl64.Vec3) float64 {
	sum := 0.0
	for i := 0; i < len(g.Indices); i += 3 {
		corner := func(n int) mgl64.Vec3 { return affine.Widen(g.Positions[g.Indices[i+n]]).Sub(point).Normalize() }
		a, b, c := corner(0), corner(1), corner(2)
		sum += 2 * math.Atan2(a.Dot(b.Cross(c)), 1+a.Dot(b)+b.Dot(c)+c.Dot(a))
	}
	return sum / (4 * math.Pi)
}

func TestATubeIsASolidOfItsFullRadiusAlongAnyPath(t *testing.T) {
	const radius = 0.05
	random := rand.New(rand.NewPCG(1, 1))
	for n := range 30 {
		// There are gentle turns and sharp ones, a reversal, and a repeated point.
		tube := aids.Tubes{Points: []mgl64.Vec3{{}}, Radius: radius, Closed: n%2 == 0}
		for ahead := someVector(random); len(tube.Points) < 8; {
			ahead = ahead.Add(someVector(random).Mul(0.1 + float64(n%3))).Normalize()
			tube.Points = append(tube.Points, tube.Points[len(tube.Points)-1].Add(ahead))
		}
		tube.Points = append(tube.Points, tube.Points[7], tube.Points[6], tube.Points[6].Add(mgl64.Vec3{0, 1, 0}))
		g := geometryOf(tube)
		for i := 1; i < len(tube.Points)-2; i++ {
			on := tube.Points[i].Add(tube.Points[i+1].Sub(tube.Points[i]).Mul(float64(i%2) * random.Float64()))
			if w := windings(g, on.Add(someVector(random).Normalize().Mul(0.85*radius))); !(w > 0.999) || math.Abs(w-math.Round(w)) > 1e-3 {
				t.Errorf("path %d: the tube goes %.3f times round a place near point %d", n, w, i)
			}
		}
		for i, p := range g.Positions {
			nearest := math.Inf(1)
			for _, point := range tube.Points {
				nearest = min(nearest, affine.Widen(p).Sub(point).Len())
			}
			if nearest < 0.999*radius || nearest > 1.03*radius || math.Abs(float64(g.Normals[i].Len())-1) > 1e-4 {
				t.Fatalf("path %d: vertex %d is %v from the path, with the normal %v", n, i, nearest, g.Normals[i])
			}
		}
	}
}

func TestAClosedTubeMeetsItselfWithNoTwist(t *testing.T) {
	const count, sides = 400, 8
	knot := aids.Tubes{Closed: true, Radius: 0.2, Sides: sides}
	for i := range count + 1 {
		a := 2 * math.Pi * float64(i) / count
		knot.Points = append(knot.Points, mgl64.Vec3{math.Sin(a) + 2*math.Sin(2*a), math.Cos(a) - 2*math.Cos(2*a), -math.Sin(3 * a)})
	}
	g := geometryOf(knot)
	if len(g.Positions) != count*sides || len(g.Edges(1)) > 0 {
		t.Fatalf("it has %d vertices, and %d borders or creases", len(g.Positions), len(g.Edges(1)))
	}
	for i, normal := range g.Normals {
		if next := g.Normals[(i+sides)%len(g.Normals)]; normal.Dot(next) < 0.995 {
			t.Fatalf("the normal of vertex %d is %v, and in the next ring %v", i, normal, next)
		}
	}
}

func TestTubesHaveARadiusAndANumberForEachPoint(t *testing.T) {
	tubes := aids.Tubes{
		Points: []mgl64.Vec3{{-1, 0.5, 0}, {1, 0.5, 0}, {}, {-1, -0.5, 0}, {0, -0.5, 0}}, Radii: []float64{0, 0.5, nan, 0.25, 0.25},
		Scalars: []float32{1, 1, 0, 0, 0}, Sides: 16,
	}
	scene, _ := stage.New(t)
	material := drawableOf(scene, testkit.Must(aids.Add(scene, 0, tubes))).Material
	o := material.Options()
	o.Shading = asset.Unlit
	material.SetOptions(o)
	img := stage.Render(t, scene)
	for i := range stage.Side * stage.Side {
		x, y, want := (float64(i%stage.Side)+0.5)/32-1, 1-(float64(i/stage.Side)+0.5)/32, stage.Black
		if math.Abs(y-0.5) < (x+1)/4 {
			want = asset.ColorScale{}.At(1)
		} else if x < 0 && math.Abs(y+0.5) < 0.25 {
			want = asset.ColorScale{}.At(0)
		}
		stage.ExpectPixel(t, img, i%stage.Side, i/stage.Side, want)
	}
}
