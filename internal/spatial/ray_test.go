package spatial

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// updateUntil runs frames in which nothing moves, until the index is in a state.
func updateUntil(t *testing.T, x *Index, want state) {
	t.Helper()
	for frames := 0; x.state != want; frames++ {
		if frames == mostFrames {
			t.Fatalf("the index stays in state %d", x.state)
		}
		x.Update(nil)
	}
}

func TestCastFindsTheNearestSphereAndStopsEarly(t *testing.T) {
	for _, mode := range []state{outdated, current} {
		random := rand.New(rand.NewPCG(3, 4))
		vector := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
		var x Index
		x.Grow(4000)
		for id := range 4000 {
			at := vector().Mul(10)
			x.Spheres[id], _ = Enclose(at[0], at[1], at[2], random.Float64())
		}
		updateUntil(t, &x, mode)
		var (
			caster          Caster
			visits, crossed int
		)
		for i := range 200 {
			ray := Ray{Direction: vector().Normalize(), Reach: []float64{55, math.Inf(1)}[i%2]}
			if i%5 == 0 {
				ray.Direction = mgl64.Vec3{0, 1, 0}.Mul(math.Copysign(1, ray.Direction[0]))
			}
			ray.Origin = vector().Mul(4).Sub(ray.Direction.Mul(60))
			want, got := ray.Reach, ray.Reach
			for id := range x.Spheres {
				if distance := ray.enterSphere(&x.Spheres[id]); distance <= ray.Reach {
					want = min(want, distance)
					crossed++
				}
			}
			caster.Cast(&x, ray, nil, func(id uint32, reach float64) float64 {
				visits++
				got = min(reach, ray.enterSphere(&x.Spheres[id]))
				return got
			})
			if got != want {
				t.Fatalf("state %d, ray %d: got the distance %v, want %v", mode, i, got, want)
			}
		}
		if visits == 0 || visits > crossed/4 {
			t.Errorf("state %d: visited %d of the %d spheres crossed", mode, visits, crossed)
		}
	}
}
