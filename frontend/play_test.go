package frontend_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/jobs"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

func clipOf(tracks ...model.Track) *model.Clip {
	clip, err := model.NewClip("test", tracks...)
	if err != nil {
		panic(err)
	}
	return clip
}

// slide takes X from one value to another in four seconds.
func slide(from, to float64) *model.Clip {
	return clipOf(model.PositionTrack("", []float64{0, 4}, mgl64.Vec3{from, 0, 0}, mgl64.Vec3{to, 0, 0}))
}

// subject is a scene with one entity, which rests at X = -8.
type subject struct {
	*frontend.Scene
	t *testing.T
	e ecs.Entity
}

func newSubject(t *testing.T, more ...any) subject {
	s := frontend.NewScene()
	return subject{s, t, s.Spawn(append(more, components.At(-8, 0, 0))...)}
}

func (s subject) transform() components.Transform {
	return ecs.Get[components.Transform](s.World(), s.e)
}

// after moves time on, and checks X and whether the scene keeps an engine awake.
func (s subject) after(seconds, x float64, restless bool) {
	s.t.Helper()
	s.Update(time.Duration(math.Round(seconds * 1e9)))
	if got := s.transform().Position.X(); !(math.Abs(got-x) < 1e-9) || portOf(s.Scene).Active != restless {
		s.t.Fatalf("X is %g and restless %v, want %g and %v", got, portOf(s.Scene).Active, x, restless)
	}
}

// wantIdle checks that an update changes no transform.
func (s subject) wantIdle() {
	s.t.Helper()
	changes := ecs.NewTracker[components.Transform](s.World())
	defer changes.Close()
	for range changes.Changed() {
		continue
	}
	s.Update(time.Second)
	equal(s.t, "changes", changes.Count(), 0)
	equal(s.t, "restless", portOf(s.Scene).Active, false)
}

func TestAClipPlaysOnceAndHolds(t *testing.T) {
	s, ends := newSubject(t), 0
	p := s.PlayWith(frontend.PlayOptions{OnEnd: func() { ends++ }}, s.e, slide(0, 4))
	equal(t, "at once", s.transform().Position.X(), 0)
	equal(t, "wakes", portOf(s.Scene).Active, true)
	s.after(1, 1, true)
	p.SetSpeed(0)
	s.after(1, 1, false)
	s.wantIdle()
	p.Seek(2)
	s.after(1, 2, false)
	p.SetSpeed(2)
	s.after(0.5, 3, true)
	equal(t, "before the end", []any{ends, p.Playing()}, []any{0, true})
	s.after(9, 4, false)
	p.SetSpeed(3)
	s.wantIdle()
	equal(t, "after the end", []any{ends, p.Playing(), p.Time()}, []any{1, false, 4.0})
	p.SetSpeed(-1)
	s.after(1, 3, true)
	s.after(3, 0, false)
	equal(t, "ends", ends, 2)
	p.Stop(0)
	p.Seek(1)
	s.after(1, -8, false)
	equal(t, "playbacks", len(s.Playbacks(s.e)), 0)
}

func TestALoopWrapsBothWays(t *testing.T) {
	s, ends := newSubject(t), 0
	p := s.PlayWith(frontend.PlayOptions{Loop: true, Start: 7, OnEnd: func() { ends++ }}, s.e, slide(0, 4))
	s.after(0, 3, true)
	s.after(1, 0, true)
	s.after(9, 1, true)
	equal(t, "ends", ends, 2)
	p.SetSpeed(-1)
	s.after(1, 4, true)
	s.after(1, 3, true)
	equal(t, "ends", ends, 3)
	s.PlayWith(frontend.PlayOptions{Speed: -2}, s.e, slide(0, 4))
	s.after(0.5, 3, true)
	s.PlayWith(frontend.PlayOptions{Loop: true}, s.e, &model.Clip{})
	s.after(1, -8, false)
}

func TestCrossFades(t *testing.T) {
	s := newSubject(t)
	grow := model.ScaleTrack("", []float64{0}, mgl64.Vec3{3, 3, 3})
	s.PlayWith(frontend.PlayOptions{Fade: 2}, s.e, clipOf(slide(0, 0).Tracks()[0], grow))
	s.after(0, -8, true)
	s.after(1, -4, true)
	s.after(5, 0, false)

	s.PlayWith(frontend.PlayOptions{Fade: 4, OnEnd: func() { t.Error("a replaced clip ended") }}, s.e, slide(0, 16))
	s.after(2, 8.0/2, true)
	equal(t, "what the new clip lacks is on its way to rest", s.transform().Scale.X(), 2)
	last := s.PlayWith(frontend.PlayOptions{Fade: 2}, s.e, slide(100, 100))
	equal(t, "playbacks", s.Playbacks(s.e), []*frontend.Playback{last})
	s.after(0, 4, true)
	s.after(1, 12.0/4+100.0/2, true)
	s.after(1, 100, true)
	equal(t, "scale", s.transform().Scale.X(), 1)
	last.Stop(1)
	s.after(0.5, 46, true)
	s.after(0.5, -8, false)
	s.wantIdle()
}

func TestMixedClipsCountByWeight(t *testing.T) {
	s, mix, up := newSubject(t), frontend.PlayOptions{Mix: true, Loop: true}, mgl64.Vec3{0, 1, 0}
	first, second := s.PlayWith(mix, s.e, slide(0, 0)), s.PlayWith(mix, s.e, slide(8, 8))
	s.after(1, 4, true)
	first.SetWeight(3, 0)
	s.after(1, 2, true)
	first.Stop(0)
	second.SetWeight(0.5, 2)
	s.after(1, 4, true)
	s.PlayWith(mix, s.e, clipOf(model.RotationTrack("", []float64{0}, mgl64.QuatRotate(2, up)))).SetWeight(0.25, 0)
	s.after(1, 0, true)
	equal(t, "turned", s.transform().Rotation.Sub(mgl64.QuatRotate(0.5, up)).Len() < 1e-9, true)
}

func TestOnEndMayEditTheScene(t *testing.T) {
	s := newSubject(t)
	other := s.Spawn()
	s.PlayWith(frontend.PlayOptions{OnEnd: func() {
		s.Destroy(other)
		s.Play(s.e, slide(10, 14))
	}}, s.e, slide(0, 4))
	doomed := s.PlayWith(frontend.PlayOptions{OnEnd: func() { t.Error("a dead entity's clip ended") }}, other, slide(0, 4))
	s.after(5, 10, true)
	doomed.Seek(1)
	equal(t, "playing", doomed.Playing(), false)
	s.after(1, 11, true)
	s.Destroy(s.e)
	s.wantIdle()
}

func TestTracksFindTheirTargets(t *testing.T) {
	first, twin := &model.Node{Name: "leg"}, &model.Node{Name: "leg"}
	byNode := model.PositionTrack("leg", []float64{0, 1}, mgl64.Vec3{1, 0, 0}, mgl64.Vec3{1, 0, 0})
	byNode.Node = twin
	clip := clipOf(byNode, model.Track{Node: &model.Node{}, Times: []float64{0}, Values: []float64{9, 9, 9}})
	s, still, moved := frontend.NewScene(), components.At(0, 0, 0), components.At(1, 0, 0)

	own := s.Instantiate(&model.Model{Roots: []*model.Node{first, twin}})
	s.Play(own, clip)
	equal(t, "by node", all[components.Transform](s, own), []components.Transform{still, still, moved})

	foreign := s.Instantiate(&model.Model{Name: "leg", Roots: []*model.Node{{Name: "leg"}}})
	s.Play(foreign, clip)
	equal(t, "by name", all[components.Transform](s, foreign), []components.Transform{still, moved})

	leg, _ := s.FindIn(foreign, "leg")
	s.Destroy(leg)
	bystander := s.Spawn(still)
	s.Update(time.Second)
	equal(t, "a dead target's successor", ecs.Get[components.Transform](s.World(), bystander), still)

	mustPanic(t, `moves nothing under`, func() { s.Play(bystander, clip) })
	mustPanic(t, "nil clip", func() { s.Play(own, nil) })
	mustPanic(t, "Fade is -1", func() { s.PlayWith(frontend.PlayOptions{Fade: -1}, own, clip) })
	mustPanic(t, "a speed is NaN", func() { s.Play(own, clip).SetSpeed(math.NaN()) })
}

func TestWeightsReachEveryMeshOfANode(t *testing.T) {
	s, clip := frontend.NewScene(), clipOf(model.WeightsTrack("face", []float64{0, 2}, nil, []float64{1, 0.5}))
	root := s.Instantiate(&model.Model{Roots: []*model.Node{{
		Name: "face", Drawables: []components.Drawable{deformable(t), deformable(t)}, Weights: []float32{0.125},
	}}})
	shared := components.Morph{Weights: []float32{7, 7, 7}}
	p, inCode := s.Play(root, clip), s.Spawn(shared, components.Name("face"))
	s.Play(inCode, clip)
	s.Update(time.Second)
	equal(t, "parts", all[components.Morph](s, root), []components.Morph{{Weights: []float32{0.5, 0.25}}, {Weights: []float32{0.5, 0.25}}})
	equal(t, "in code", all[components.Morph](s, inCode)[0].Weights, []float32{0.5, 0.25, 0})
	equal(t, "shared slice", shared.Weights, []float32{7, 7, 7})
	p.Stop(0)
	equal(t, "rest", all[components.Morph](s, root)[1].Weights, []float32{0.125, 0})
}

// skeleton returns a chain of bones, with two clips that turn each at random.
func skeleton(random *rand.Rand, bones int) *model.Model {
	m, tracks := &model.Model{}, [2][]model.Track{}
	for children := &m.Roots; bones > 0; bones-- {
		bone := &model.Node{Transform: new(components.At(0, 1, 0))}
		*children, children = []*model.Node{bone}, &bone.Children
		for i := range tracks {
			track := model.Track{Node: bone, Property: model.Rotation, Times: []float64{0, 0.3, 1}}
			for range 12 {
				track.Values = append(track.Values, random.NormFloat64())
			}
			tracks[i] = append(tracks[i], track)
		}
	}
	m.Clips = []*model.Clip{clipOf(tracks[0]...), clipOf(tracks[1]...)}
	return m
}

func TestRandomPlayingIsTheSameInParallelAndEndsAtRest(t *testing.T) {
	pool := jobs.NewPool(3)
	defer pool.Close()
	run := func(pool *jobs.Pool) []components.Transform {
		random, s := rand.New(rand.NewPCG(5, 6)), frontend.NewScene()
		arbiter.Inside(s).Engine.Jobs = pool
		m, crowd := skeleton(random, 3), s.Spawn()
		var roots []ecs.Entity
		for range 150 {
			roots = append(roots, s.Instantiate(m))
			s.SetParent(roots[len(roots)-1], crowd)
		}
		rest := all[components.Transform](s, crowd)
		var started []*frontend.Playback
		for i := range 3000 {
			options := frontend.PlayOptions{Loop: i%2 == 0, Mix: i%3 == 0, Speed: random.NormFloat64(), Fade: max(random.NormFloat64(), 0)}
			started = append(started, s.PlayWith(options, roots[random.IntN(len(roots))], m.Clips[random.IntN(2)]))
			switch p := started[random.IntN(len(started))]; i % 40 {
			case 0:
				s.Update(time.Duration(random.IntN(3e8)))
			case 1, 2, 3:
				p.SetWeight(2*random.Float64(), random.Float64())
			case 4, 5, 6:
				p.Seek(random.NormFloat64())
			case 7, 8, 9:
				p.Stop(random.Float64())
			}
		}
		moved := all[components.Transform](s, crowd)
		for _, p := range started {
			p.Stop(random.Float64())
		}
		s.Update(time.Minute)
		equal(t, "rest", all[components.Transform](s, crowd), rest)
		subject{Scene: s, t: t}.wantIdle()
		return moved
	}
	equal(t, "poses", run(pool), run(nil))
}

func TestPlayingDoesNotAllocate(t *testing.T) {
	s, m := frontend.NewScene(), skeleton(rand.New(rand.NewPCG(7, 8)), 4)
	idle := testing.AllocsPerRun(20, func() { s.Update(time.Second / 3) })
	for range 100 {
		root := s.Instantiate(m)
		s.PlayWith(frontend.PlayOptions{Loop: true, OnEnd: func() {}}, root, clipOf(model.WeightsTrack("", []float64{0, 1}, nil, []float64{1})))
		for _, clip := range m.Clips {
			s.PlayWith(frontend.PlayOptions{Loop: true, Mix: true, Fade: 99}, root, clip)
		}
	}
	s.Update(time.Second)
	equal(t, "allocations", testing.AllocsPerRun(20, func() { s.Update(time.Second / 3) }), idle)
}
