package frontend_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

func TestManyMixedClipsAverageByWeightAtOnce(t *testing.T) {
	type mixed struct {
		*frontend.Playback
		weight float64
	}
	s, random, clip := newSubject(t), rand.New(rand.NewPCG(3, 4)), slide(0, 4)
	var all []mixed
	for i := range 2000 {
		switch at := random.IntN(len(all) + 1); {
		case at == len(all) || i%5 < 2:
			all = append(all, mixed{s.PlayWith(frontend.PlayOptions{Mix: true, Loop: true, Start: 4 * random.Float64()}, s.e, clip), 1})
		case i%100 == 2:
			s.Update(time.Second / 7)
		case i%5 == 2:
			all[at].Seek(4 * random.Float64())
		case i%5 == 3:
			all[at].weight = max(random.NormFloat64(), 0)
			all[at].SetWeight(all[at].weight, 0)
		default:
			all[at].Stop(0)
			all = append(all[:at], all[at+1:]...)
		}
		var sum, weight float64
		for _, p := range all {
			sum, weight = sum+p.weight*p.Time(), weight+p.weight
		}
		want := (sum - 8*max(1-weight, 0)) / max(weight, 1)
		if got := s.transform().Position.X(); !(math.Abs(got-want) < 1e-9) || len(s.Playbacks(s.e)) != len(all) {
			t.Fatalf("after edit %d, X is %g with %d clips, want %g with %d", i, got, len(s.Playbacks(s.e)), want, len(all))
		}
	}
}

func TestACallOnOneClipSamplesNoOther(t *testing.T) {
	s, mix, spoiled := newSubject(t), frontend.PlayOptions{Mix: true}, slide(2, 2)
	s.PlayWith(mix, s.e, spoiled)
	spoiled.Tracks()[0].Values[0] = math.NaN()
	other := s.PlayWith(mix, s.e, slide(4, 4))
	other.Seek(1)
	other.SetWeight(3, 0)
	other.Stop(0)
	s.PlayWith(frontend.PlayOptions{Fade: 1}, s.e, slide(4, 4))
	equal(t, "X", s.transform().Position.X(), 2)
}

func TestTenTimesTheClipsCostTenTimesAsMuch(t *testing.T) {
	for name, target := range map[string]func(s *frontend.Scene, nodes []ecs.Entity, i int) (ecs.Entity, string){
		"one node": func(_ *frontend.Scene, nodes []ecs.Entity, _ int) (ecs.Entity, string) { return nodes[0], "" },
		"a node each": func(s *frontend.Scene, nodes []ecs.Entity, i int) (ecs.Entity, string) {
			return s.Parent(nodes[i]), fmt.Sprint(i)
		},
		"a model each": func(_ *frontend.Scene, nodes []ecs.Entity, i int) (ecs.Entity, string) { return nodes[i], "" },
	} {
		// The cost is the bytes allocated, and the transforms written.
		cost := func(count int) (bytes uint64, writes int) {
			s := frontend.NewScene()
			root, nodes := s.Spawn(), make([]ecs.Entity, count)
			for i := range nodes {
				nodes[i] = s.SpawnChild(root, components.Name(fmt.Sprint(i)), components.Transform{})
			}
			changes := ecs.NewTracker[components.Transform](s.World())
			tally := func() {
				for entities := range changes.Changed() {
					writes += len(entities)
				}
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			var started []*frontend.Playback
			for i := range 2 * count {
				e, node := target(s, nodes, i%count)
				clip := clipOf(model.PositionTrack(node, []float64{0, 1}, mgl64.Vec3{}, mgl64.Vec3{1, 0, 0}))
				started = append(started, s.PlayWith(frontend.PlayOptions{Mix: i >= count, Fade: 1}, e, clip))
				tally()
			}
			for _, p := range started {
				p.SetWeight(2, 0)
				p.Stop(0)
				tally()
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc, writes
		}
		fewBytes, fewWrites := cost(100)
		if bytes, writes := cost(1000); bytes > 14*fewBytes || writes > 11*fewWrites {
			t.Errorf("%s: %d bytes and %d writes became %d and %d", name, fewBytes, fewWrites, bytes, writes)
		}
	}
}

func TestTargetsFollowTheTreeAndItsNamesBetweenPlays(t *testing.T) {
	s, clip := frontend.NewScene(), clipOf(model.PositionTrack("arm", []float64{0}, mgl64.Vec3{1, 0, 0}))
	root := s.Spawn()
	first, second := s.SpawnChild(root, components.Name("leg")), s.SpawnChild(root, components.Name("arm"))
	moves := func(want ecs.Entity) {
		t.Helper()
		p := s.Play(root, clip)
		equal(t, "position", s.WorldPosition(want), mgl64.Vec3{1, 0, 0})
		p.Stop(0)
	}
	moves(second)
	*ecs.Mut[components.Name](s.World(), first) = "arm"
	moves(first)
	s.SetParent(first, root)
	moves(second)
	s.Destroy(second)
	moves(first)
}

func BenchmarkStartMixedClips(b *testing.B) {
	m := skeleton(rand.New(rand.NewPCG(1, 2)), 24)
	for b.Loop() {
		s := frontend.NewScene()
		for root, i := s.Instantiate(m), 0; i < 3000; i++ {
			s.PlayWith(frontend.PlayOptions{Mix: true}, root, m.Clips[i%2])
		}
	}
}
