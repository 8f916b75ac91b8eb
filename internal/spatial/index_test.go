package spatial

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// mostFrames is far more than any tree takes to build.
const mostFrames = 10_000

func randomVector(random *rand.Rand, reach float64) mgl64.Vec3 {
	return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Mul(reach)
}

func randomFrustum(random *rand.Rand) (f Frustum) {
	origin := randomVector(random, 50)
	for i := range f {
		f[i] = NewPlane(randomVector(random, 1).Normalize(), origin, -80*random.Float64())
	}
	return f
}

// layouts place sphere number n.
var layouts = map[string]func(random *rand.Rand, n int) mgl64.Vec3{
	"cloud":      func(random *rand.Rand, _ int) mgl64.Vec3 { return randomVector(random, 100) },
	"rows":       func(_ *rand.Rand, n int) mgl64.Vec3 { return mgl64.Vec3{float64(n % 100), 0, float64(n / 100)} },
	"line":       func(_ *rand.Rand, n int) mgl64.Vec3 { return mgl64.Vec3{float64(n) / 100, 0, 0} },
	"coincident": func(*rand.Rand, int) mgl64.Vec3 { return mgl64.Vec3{1, 2, 3} },
	"all scales": func(random *rand.Rand, n int) mgl64.Vec3 {
		return randomVector(random, float64(uint64(1)<<(n%40))/1000)
	},
}

func TestTheTreeFindsWhatAScanFinds(t *testing.T) {
	const ids = 12_800
	pool := jobs.NewPool(3)
	defer pool.Close()
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(7, 1))
			var x Index
			var culler Culler
			x.Grow(ids)
			placed, found := 0, 0
			for frame := range 150 {
				// The scene fills, churns, and at last empties.
				editCalmly(&x, random, func() Sphere {
					if random.IntN(150) <= frame {
						return Absent()
					}
					placed++
					p := layout(random, placed)
					s, _ := Enclose(p[0], p[1], p[2], 3*random.Float64())
					return s
				})
				f := randomFrustum(random)
				got := culler.Cull(&x, f, pool, nil)
				if want := naiveCull(&f, x.Spheres); x.state != current || !slices.Equal(got, want) {
					t.Fatalf("frame %d: found %d, want %d; state %v", frame, len(got), len(want), x.state)
				}
				if height, leaves := x.tree.height(root), x.tree.leaves(root); height > 3*bits.Len(uint(leaves))+3 {
					t.Fatalf("frame %d: the tree is %d tall with %d leaves", frame, height, leaves)
				}
				found += len(got)
			}
			if found == 0 {
				t.Error("no frustum held anything")
			}
		})
	}
}

// editCalmly replaces spheres at random, never so many at once that the tree steps aside.
func editCalmly(x *Index, random *rand.Rand, next func() Sphere) {
	for range 6 {
		changed := make(bitset.Set, len(x.Spheres)/64)
		for range len(x.Spheres) / busyShare {
			id := random.IntN(len(x.Spheres))
			x.Spheres[id] = next()
			changed.Add(uint32(id))
		}
		x.Update(changed)
	}
}

func naiveCull(f *Frustum, spheres []Sphere) (ids []uint32) {
	for id := range spheres {
		if f.Touches(&spheres[id]) {
			ids = append(ids, uint32(id))
		}
	}
	return ids
}

func (t *tree) height(n uint32) int {
	if at := &t.nodes[n]; at.bucket == 0 {
		return 1 + max(t.height(at.children[0]), t.height(at.children[1]))
	}
	return 0
}

func TestTheTreeStepsAsideWhileEverythingMoves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var x Index
	var culler Culler
	x.Grow(2 * smallScene)
	none := make(bitset.Set, len(x.Spheres)/64)
	all := slices.Repeat(bitset.Set{^uint64(0)}, len(none))
	step := func(changed bitset.Set, wantTree bool) {
		t.Helper()
		for _, id := range changed.AppendTo(nil) {
			p := randomVector(random, 100)
			x.Spheres[id], _ = Enclose(p[0], p[1], p[2], 1)
		}
		x.Update(changed)
		f := randomFrustum(random)
		if got := culler.Cull(&x, f, nil, nil); (x.state == current) != wantTree || !slices.Equal(got, naiveCull(&f, x.Spheres)) {
			t.Fatalf("state %v, want the tree used: %v; found %d", x.state, wantTree, len(got))
		}
	}
	step(all, false)
	step(none, false)
	step(none, true)
	step(all, false)
	for range patience + 1 {
		step(none, false)
	}
	step(none, true)
}

func TestRoundingNeverCullsASphereThatTouches(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 20_000 {
		origin := randomVector(random, float64(uint64(1)<<random.IntN(40)))
		normal, radius := randomVector(random, 1).Normalize(), random.Float64()/1000
		along := randomVector(random, float64(uint64(1)<<random.IntN(20))).Cross(normal)
		center := origin.Add(along).Sub(normal.Mul(radius))
		f := Frustum{NewPlane(normal, origin, 0)}
		if s, finite := Enclose(center[0], center[1], center[2], radius); !finite || !f.Touches(&s) {
			t.Fatalf("the sphere %v was culled by the plane %v that it touches", s, f[0])
		}
	}
}

func TestSpheresMayChangeWhileTheTreeIsBuilt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	var x Index
	var culler Culler
	place := func(id int) {
		p := randomVector(random, 100)
		x.Spheres[id], _ = Enclose(p[0], p[1], p[2], 1)
	}
	x.Grow(leastBuildWork)
	for id := range x.Spheres {
		place(id)
	}
	frames := 0
	for ; x.state != current; frames++ {
		if frames == mostFrames {
			t.Fatal("the tree is never finished")
		}
		x.Grow(len(x.Spheres) + 64)
		changed := make(bitset.Set, len(x.Spheres)/64)
		for edit := range 200 {
			id := len(x.Spheres) - 1 - random.IntN(2000)
			if place(id); edit%2 == 0 {
				x.Spheres[id] = Absent()
			}
			changed.Add(uint32(id))
		}
		x.Update(changed)
	}
	for _, f := range []Frustum{{}, randomFrustum(random), randomFrustum(random)} {
		if got := culler.Cull(&x, f, nil, nil); frames < 5 || !slices.Equal(got, naiveCull(&f, x.Spheres)) {
			t.Errorf("built in %d frames, it found %d", frames, len(got))
		}
	}
}

func TestEveryBoxHoldsItsChildrenAsSpheresCreepAndLeavesSplit(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 1))
	var x Index
	x.Grow(busyShare * 64)
	placed := 0
	for frame := range 300 {
		changed := make(bitset.Set, len(x.Spheres)/64)
		for edit := range 60 {
			id, p := placed, randomVector(random, 30)
			if edit < 10 {
				placed++
			} else {
				id = random.IntN(placed)
				s := x.Spheres[id]
				p = mgl64.Vec3{float64(s.X), float64(s.Y), float64(s.Z)}.Add(randomVector(random, 0.5))
			}
			x.Spheres[id], _ = Enclose(p[0], p[1], p[2], 3)
			changed.Add(uint32(id))
		}
		if x.Update(changed); x.state == current && !x.tree.nested(root) {
			t.Fatalf("frame %d: a box sticks out of its parent's", frame)
		}
	}
	if x.state != current {
		t.Error("the tree was not in use")
	}
}

func (t *tree) nested(n uint32) bool {
	holds := func(child uint32) bool { return t.boxes[n].holds(&t.boxes[child]) && t.nested(child) }
	return t.nodes[n].bucket != 0 || holds(t.nodes[n].children[0]) && holds(t.nodes[n].children[1])
}

func TestASearchFindsTheNearestAndTheFarthestWithoutVisitingMost(t *testing.T) {
	const ids = 12_800
	pool := jobs.NewPool(3)
	defer pool.Close()
	for name, layout := range layouts {
		random := rand.New(rand.NewPCG(7, 2))
		var x Index
		x.Grow(ids)
		placed, visits := 0, 0
		for frame := range 100 {
			editCalmly(&x, random, func() Sphere {
				placed++
				p := layout(random, placed)
				s, _ := Enclose(p[0], p[1], p[2], 3*random.Float64())
				return s
			})
			from, none := randomVector(random, 100), Shell{Near: math.Inf(1)}
			grow := func(s *Shell, id uint32) {
				sphere := x.Spheres[id]
				distance, r := math.Sqrt(sphere.squaredDistance(&from)), float64(sphere.Radius)
				*s = Shell{min(s.Near, distance-r), max(s.Far, distance+r), max(s.Radius, r)}
			}
			want := none
			for _, id := range naiveCull(&Frustum{}, x.Spheres) {
				grow(&want, id)
			}
			for n, index := range []*Index{&x, {Spheres: x.Spheres}, {Spheres: x.Spheres}} {
				got := none
				new(Searcher).Search(index, from, want.Far/float64(n%2), pool,
					func(in Shell) bool { return in.Near < got.Near || in.Far > got.Far || in.Radius > got.Radius },
					func(id uint32) { grow(&got, id); visits++ })
				if got != want {
					t.Fatalf("%s, frame %d, state %v: found %v, want %v", name, frame, index.state, got, want)
				}
			}
		}
		if visits > 300*ids/20 {
			t.Errorf("%s: a search visits %d of %d", name, visits/300, ids)
		}
	}
}
