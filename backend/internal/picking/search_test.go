package picking

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/fitting"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// BenchmarkPick times a pick among a million entities, before and after the spatial
// tree is built, and as a share of testing the ray against every entity.
func BenchmarkPick(b *testing.B) {
	const entities, side = 1_000_000, 512
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(5, 6))
	scene.Spawn(components.Camera{Far: 1000}, components.At(0, 0, 300))
	box := components.Drawable{Mesh: asset.Box(1, 1, 1)}
	for range entities {
		scene.Spawn(box, components.At(400*random.Float64()-200, 400*random.Float64()-200, 400*random.Float64()-200))
	}
	p, _ := newPicker(b, scene, side)
	want, _, _ := p.Pick("", 200, 200, arbiter.PickRules{})
	start := time.Now()
	if got := bruteForce(p); got != want || want.Entity == 0 {
		b.Fatalf("brute force finds %v, and a pick %v", got, want)
	}
	brute := time.Since(start)
	picks := func(count int) time.Duration {
		start := time.Now()
		for range count {
			p.Pick("", side*random.Float64(), side*random.Float64(), arbiter.PickRules{})
		}
		return time.Since(start) / time.Duration(count)
	}
	// Some dozens of picks have the tree built.
	scanning := picks(30)
	picks(100)
	b.ReportAllocs()
	for b.Loop() {
		picks(1)
	}
	b.ReportMetric(scanning.Seconds()*1e3, "ms/scan")
	b.ReportMetric(100*b.Elapsed().Seconds()/float64(b.N)/brute.Seconds(), "%-of-brute-force")
}

// newPicker sets up the views of a scene in a square picture.
func newPicker(tb testing.TB, scene *frontend.Scene, side int) (*Picker, *backendtest.Mirror) {
	m := backendtest.NewMirror(tb, scene)
	batch, layout := m.Sync(), &targets.Layout{MaxSide: side, Picture: targets.Picture{Size: image.Pt(side, side)}}
	layout.SetPlan(batch.Plan)
	cameras := &views.Cameras{Tree: m.Tree, Fitter: fitting.New(m.Tree), Layout: layout}
	cameras.Apply(batch)
	all := (&views.Setup{Cameras: cameras, Assets: m.Assets, Report: &m.Report}).Run(nil)
	return NewPicker(&Scene{Tree: m.Tree, Assets: m.Assets, Cameras: cameras, Views: all}, scene.World().Alive), m
}

// bruteForce tests the last ray against every entity.
func bruteForce(p *Picker) arbiter.Hit {
	reach := math.Inf(1)
	p.view, p.hit = nil, arbiter.Hit{}
	for i := range p.scene.Tree.Len() {
		reach = p.tryEntity(uint32(i), reach)
	}
	return p.hit
}

func TestAPickFindsWhatTryingEveryEntityWould(t *testing.T) {
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(5, 6))
	scene.Spawn(components.Camera{}, components.At(0, 0, 30))
	box := components.Drawable{Mesh: asset.Box(1, 2, 3)}
	for range 500 {
		scene.Spawn(box, components.At(20*random.Float64()-10, 20*random.Float64()-10, 20*random.Float64()-10))
	}
	p, _ := newPicker(t, scene, 100)
	hits := 0
	for range 200 {
		got, _, found := p.Pick("", 100*random.Float64(), 100*random.Float64(), arbiter.PickRules{})
		if want := bruteForce(p); got != want {
			t.Fatalf("a pick finds %+v, and brute force %+v", got, want)
		} else if found {
			hits++
		}
	}
	if hits < 100 {
		t.Errorf("only %d picks hit", hits)
	}
}

// BenchmarkRaysAmongMovers times the rays of a frame, and the rest of it, among a million entities.
func BenchmarkRaysAmongMovers(b *testing.B) {
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(5, 6))
	vector := func(reach float64) mgl64.Vec3 {
		return mgl64.Vec3{random.Float64() - 0.5, random.Float64() - 0.5, random.Float64() - 0.5}.Mul(2 * reach)
	}
	box, entities := components.Drawable{Mesh: asset.Box(1, 1, 1)}, make([]ecs.Entity, 1_000_000)
	for i := range entities {
		entities[i] = scene.Spawn(box, components.At(vector(200).Elem()))
	}
	p, m := newPicker(b, scene, 1)
	for _, c := range []struct{ movers, rays int }{{0, 100}, {5000, 1}, {5000, 100}, {50_000, 100}, {1_000_000, 100}} {
		b.Run(fmt.Sprintf("%d movers, %d rays", c.movers, c.rays), func(b *testing.B) {
			next := 0
			frame := func() time.Duration {
				for range c.movers {
					at := &ecs.Mut[components.Transform](scene.World(), entities[next]).Position
					*at, next = at.Add(vector(0.2)), (next+1)%len(entities)
				}
				m.Sync()
				start := time.Now()
				for range c.rays {
					p.Raycast(arbiter.Ray{Origin: vector(200), Direction: vector(1).Normalize(), MaxDistance: math.Inf(1)}, arbiter.PickRules{})
				}
				return time.Since(start)
			}
			frame()
			var casting time.Duration
			for b.Loop() {
				casting += frame()
			}
			b.ReportMetric(casting.Seconds()*1e6/float64(b.N*c.rays), "µs/ray")
		})
	}
}
