package spatial

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/bitset"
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
			x.rays = 0 // Or they would have the tree built.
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

// swarm is an index whose spheres move.
type swarm struct {
	Index
	random  *rand.Rand
	caster  Caster
	changed bitset.Set
}

func newSwarm(size int) *swarm {
	s := &swarm{random: rand.New(rand.NewPCG(8, 1))}
	s.Grow(size)
	s.changed.Grow(size)
	for id := range s.Spheres {
		s.place(id, randomVector(s.random, 100))
	}
	s.Update(s.changed)
	return s
}

func (s *swarm) place(id int, p mgl64.Vec3) {
	s.Spheres[id], _ = Enclose(p[0], p[1], p[2], 1)
	s.changed.Add(uint32(id))
}

// frame moves some spheres by about a step. One in a hundred of them vanishes instead.
func (s *swarm) frame(movers int, step float64) {
	clear(s.changed)
	for range movers {
		id := s.random.IntN(len(s.Spheres))
		old := s.Spheres[id]
		if s.place(id, mgl64.Vec3{float64(old.X), float64(old.Y), float64(old.Z)}.Add(randomVector(s.random, step))); s.random.IntN(100) == 0 {
			s.Spheres[id].Radius = Absent().Radius
		}
	}
	s.Update(s.changed)
}

func (s *swarm) ray() Ray {
	return Ray{Origin: randomVector(s.random, 50), Direction: randomVector(s.random, 1).Normalize(), Reach: math.Inf(1)}
}

func TestRaysMeetEverySphereOnceHoweverManyMoveOrAreCast(t *testing.T) {
	s, seen, met := newSwarm(2*smallScene), map[state]int{}, 0
	var culler Culler
	for frame := range 400 {
		movers, step := []int{0, 10, 40, 400, 8000}[s.random.IntN(5)], []float64{0.1, 20}[s.random.IntN(2)]
		if frame%100 > 80 {
			movers = 10
		}
		s.frame(movers, step)
		seen[s.state]++
		f := randomFrustum(s.random)
		if got := culler.Cull(&s.Index, f, nil, nil); !slices.Equal(got, naiveCull(&f, s.Spheres)) {
			t.Fatalf("frame %d, state %d: culling found %d", frame, s.state, len(got))
		}
		for range []int{0, 0, 0, 1, 1, 3, 10, 70}[s.random.IntN(8)] {
			var got, want []uint32
			ray := s.ray()
			for id := range s.Spheres {
				if ray.enterSphere(&s.Spheres[id]) <= ray.Reach {
					want = append(want, uint32(id))
				}
			}
			s.caster.Cast(&s.Index, ray, nil, func(id uint32, reach float64) float64 { got = append(got, id); return reach })
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("frame %d, state %d: a ray met %v, want %v", frame, s.state, got, want)
			}
			met += len(got)
		}
	}
	if met == 0 || seen[behind] == 0 || seen[current] == 0 {
		t.Errorf("rays met %d spheres, in the states %v", met, seen)
	}
}

func TestRaysKeepTheTreeInUseOnlyWhileThatPays(t *testing.T) {
	const size = 8 * smallScene
	for _, c := range []struct {
		movers, rays int
		want         state
	}{{size / 200, 0, outdated}, {size / 200, 1, current}, {size, 1, outdated}, {size, 100, current}} {
		s := newSwarm(size)
		for range 10 {
			s.frame(c.movers, 0.1)
			for range c.rays {
				s.caster.Cast(&s.Index, s.ray(), nil, func(uint32, float64) float64 { return 0 })
			}
		}
		if s.state != c.want {
			t.Errorf("%+v: the state is %d", c, s.state)
		}
	}
}
