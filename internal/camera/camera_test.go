package camera

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestAFootprintHoldsItsSphereAndOnlyWhatCullingKeeps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anyWay := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	c := Camera{Right: mgl64.Vec3{1, 0, 0}, Up: mgl64.Vec3{0, 1, 0}, Back: mgl64.Vec3{0, 0, 1}, HalfWidth: 0.3, HalfHeight: 0.2, ShiftX: 0.4}
	for range 2000 {
		center, radius := anyWay(), 1.5*random.Float64()
		low, high := c.Footprint(center, radius)
		for range 20 {
			p := center.Add(anyWay().Normalize().Mul(0.999 * radius))
			x, y := (p[0]/-p[2]-c.ShiftX)/(2*c.HalfWidth)+0.5, p[1]/-p[2]/(2*c.HalfHeight)+0.5
			if p[2] < 0 && (x < low[0] || x > high[0] || y < low[1] || y > high[1]) {
				t.Fatalf("%v of the sphere at %v is at %g, %g, outside %v to %v", p, center, x, y, low, high)
			}
		}
		planes := c.Planes()
		for _, plane := range planes[:4] {
			if plane.Vec3().Dot(center) < -radius && max(low[0], low[1]) < 1 && min(high[0], high[1]) > 0 {
				t.Fatalf("the sphere of %g at %v is culled, and covers %v to %v", radius, center, low, high)
			}
		}
	}
}
