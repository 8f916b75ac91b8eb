package backend

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/jobs"
)

// BenchmarkPick times a pick among a million entities, before and after the spatial
// tree is built, as a share of testing the ray against every entity.
func BenchmarkPick(b *testing.B) {
	const entities, side = 1_000_000, 512
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(5, 6))
	scene.Spawn(components.Camera{Far: 1000}, components.At(0, 0, 300))
	box := components.Drawable{Mesh: asset.Box(1, 1, 1)}
	for range entities {
		scene.Spawn(box, components.At(400*random.Float64()-200, 400*random.Float64()-200, 400*random.Float64()-200))
	}
	pool := jobs.NewPool(0)
	defer pool.Close()
	source, mirror := arbiter.NewSource(arbiter.Inside(scene), pool), New(pool, roomy)
	defer source.Close()
	p := mirror.NewPicker(scene.World().Alive)

	for _, mode := range []struct {
		name   string
		frames int
	}{{"scan", 1}, {"tree", 30}} {
		for range mode.frames {
			var batch arbiter.Batch
			source.Commit(b.Context(), &batch, true)
			if err := mirror.Build(&Request{Batch: &batch, Width: side, Height: side}, &Output{}); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(mode.name, func(b *testing.B) {
			brute := timeBruteForce(b, p)
			b.ReportAllocs()
			for b.Loop() {
				p.Pick("", side*random.Float64(), side*random.Float64())
			}
			b.ReportMetric(100*b.Elapsed().Seconds()/float64(b.N)/brute.Seconds(), "%-of-brute-force")
		})
	}
}

// timeBruteForce also checks that it finds what a pick does.
func timeBruteForce(b *testing.B, p *Picker) time.Duration {
	want, _, _ := p.Pick("", 200, 200)
	start, reach := time.Now(), math.Inf(1)
	p.probe.view, p.probe.hit = nil, arbiter.Hit{}
	for i := range p.backend.tree.rows {
		reach = p.try(uint32(i), reach)
	}
	if p.probe.hit != want || want.Entity == 0 {
		b.Fatalf("brute force finds %v, and a pick %v", p.probe.hit, want)
	}
	return time.Since(start)
}
