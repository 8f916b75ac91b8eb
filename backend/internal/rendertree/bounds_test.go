package rendertree

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

func TestTheLayoutThatTheAssemblyAssumes(t *testing.T) {
	var local components.Transform
	got := [...]uintptr{
		unsafe.Sizeof(local), unsafe.Offsetof(local.Position), unsafe.Offsetof(local.Rotation),
		unsafe.Offsetof(local.Rotation.V), unsafe.Offsetof(local.Scale), unsafe.Sizeof(spatial.Sphere{}),
	}
	if want := [...]uintptr{80, 0, 24, 8, 56, 16}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func randomVector(random *rand.Rand) mgl64.Vec3 {
	return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
}

// randomTransform is spoilt once in every so many.
func randomTransform(random *rand.Rand, spoilt int) components.Transform {
	local := components.Transform{
		Position: randomVector(random).Mul(math.Pow10(random.IntN(7))),
		Rotation: mgl64.Quat{W: random.NormFloat64(), V: randomVector(random)},
		Scale:    randomVector(random),
	}
	switch random.IntN(4 * spoilt) {
	case 0:
		local.Rotation = mgl64.Quat{}
	case 1:
		local = components.Transform{}
	case 2, 3:
		(*[10]float64)(unsafe.Pointer(&local))[random.IntN(10)] = [...]float64{math.NaN(), math.Inf(1), math.Inf(-1), 0}[random.IntN(4)]
	}
	return local
}

func randomBlock(random *rand.Rand, spoilt int, offCenter bool) block {
	b := block{locals: make([]components.Transform, 64), rows: new([64]row), spheres: new([64]spatial.Sphere)}
	b.nodes, b.drawables = []node{{world: affine.Identity(), stretch: 1}}, []Drawable{{}}
	b.ahead = b.rows
	for i := range 8 {
		n, local := node{hidden: random.IntN(spoilt) == 0, mirrored: i%2 == 0}, randomTransform(random, 1<<20)
		n.world.Compose(&local.Position, &local.Rotation, &local.Scale)
		n.stretch = n.world.Stretch()
		s := resources.Bounds{Radius: random.Float64(), Solid: true}
		if s.OffCenter = offCenter && i%2 == 0; s.OffCenter {
			s.Center = randomVector(random)
		}
		b.nodes, b.drawables = append(b.nodes, n), append(b.drawables, Drawable{Bounds: s})
	}
	for i := range b.rows {
		b.locals[i] = randomTransform(random, spoilt)
		b.rows[i] = row{drawable: arbiter.ID(random.IntN(9)), parent: uint32(random.IntN(9)), record: 77, local: uint32(63 - i)}
	}
	return b
}

func TestTheVectorBoundsAgreeWithThePortableOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for round := range 2000 {
		chosen, marks := randomBlock(random, 6, true), random.Uint64()>>(round%65)
		portable := chosen
		portable.rows, portable.spheres = new(*chosen.rows), new(*chosen.spheres)
		if got, want := chosen.bound(marks), portable.boundPortable(marks); got != want || *chosen.rows != *portable.rows {
			t.Fatalf("round %d: broken %x, want %x; or the rows differ", round, got, want)
		}
		for i, want := range portable.spheres {
			// The two add up in different orders, so may round to neighbouring floats.
			near := func(a, b float32) bool { return math.Nextafter32(a, b) == b }
			got := chosen.spheres[i]
			if got.Present() != want.Present() || want.Present() && !(near(got.X, want.X) && near(got.Y, want.Y) && near(got.Z, want.Z) && near(got.Radius, want.Radius)) {
				t.Fatalf("round %d: %+v has the sphere %v, want %v", round, chosen.locals[63-i], got, want)
			}
		}
	}
}

func BenchmarkBounds(b *testing.B) {
	for name, kernel := range map[string]func(*block, uint64) uint64{"chosen": (*block).bound, "portable": (*block).boundPortable} {
		b.Run(name, func(b *testing.B) {
			entities := randomBlock(rand.New(rand.NewPCG(6, 6)), 1<<20, false)
			for b.Loop() {
				kernel(&entities, math.MaxUint64)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*64), "ns/entity")
		})
	}
}
