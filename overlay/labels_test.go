package overlay_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/diorama3d/diorama/replay"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl64"
)

var redBox = overlay.Style{Color: asset.RGB(1, 0, 0), Background: asset.RGB(1, 0, 0)}

// slab is a box that cannot be told from the background.
func slab(width, height float32, o asset.MaterialOptions) components.Drawable {
	o.Shading, o.Color = asset.Unlit, asset.RGB(0, 0, 0).WithAlpha(0.6)
	return components.Drawable{Mesh: asset.Box(width, height, 4), Material: asset.NewMaterial(o)}
}

func hasRed(picture *image.NRGBA) bool { return !testkit.Extent(picture, testkit.Is(red)).Empty() }

func (s *stage) still() *image.NRGBA { return testkit.Must(s.engine.Image(s.t.Context())) }

func TestInstancesAreLabelledAsEntitiesAre(t *testing.T) {
	for seed := range uint64(4) {
		random, each, all := rand.New(rand.NewPCG(seed, 1)), newStage(t, nil), newStage(t, nil)
		place, in := components.At(9, -5, 0).Scaled(2, 1, 1), components.Instances{}
		place.RotateZ(0.3)
		labels := overlay.InstanceLabels{Offset: mgl64.Vec3{3, 4, 0}, Distance: 70, Priority: func(i int) int { return i % 3 }, Text: strconv.Itoa}
		parent := each.Spawn(place)
		for i := range 400 {
			at := mgl64.Vec3{random.NormFloat64() * 30, random.NormFloat64() * 30, random.NormFloat64() * 15}
			if in.Positions, in.Scales = append(in.Positions, at), append(in.Scales, mgl64.Vec3{float64(i % 9)}); i%9 != 0 {
				each.SpawnChild(parent, components.At(at.Elem()), overlay.Label{Text: labels.Text(i), Priority: i % 3, Offset: labels.Offset, Distance: 70})
			}
		}
		each.MaxLabels, all.MaxLabels = 400, 400
		fleet := all.Spawn(place, in, labels)
		if want := each.picture(); inked(want).Empty() || !slices.Equal(all.picture().Pix, want.Pix) {
			t.Errorf("seed %d: the pictures differ", seed)
		}
		for _, spoil := range []any{overlay.InstanceLabels{}, components.Instances{Positions: in.Positions, Scales: in.Scales[:1]}, components.Hidden{}} {
			all.World().Add(fleet, in, labels)
			if all.World().Add(fleet, spoil); !inked(all.picture()).Empty() {
				t.Errorf("with a %T that allows none, there are labels", spoil)
			}
		}
	}
}

// fleet spawns instances all over the picture.
func (s *stage) fleet(count int, labels overlay.InstanceLabels) {
	random, in := rand.New(rand.NewPCG(1, 1)), components.Instances{}
	for range count {
		in.Positions = append(in.Positions, mgl64.Vec3{320*random.Float64() - 160, 180*random.Float64() - 90, -40 * random.Float64()})
	}
	s.Spawn(components.Drawable{Mesh: asset.Box(0.1, 0.1, 0.1)}, in, labels)
}

func TestFewOfManyInstancesAreAskedForText(t *testing.T) {
	s, asked := newStage(t, &diorama.Options{Width: 1280, Height: 720, NoGPU: true}), 0
	s.fleet(50_000, overlay.InstanceLabels{Text: func(i int) string { asked++; return fmt.Sprint(i) }})
	if s.step(); asked < 100 || asked > 250 {
		t.Errorf("100 labels took %d strings", asked)
	}
}

func TestAnInstanceWithTextShowsAmongManyWithNone(t *testing.T) {
	s := newStage(t, nil)
	s.fleet(20_000, overlay.InstanceLabels{Style: redBox, Text: func(i int) string { return map[int]string{777: "A"}[i] }})
	if !hasRed(s.picture()) {
		t.Error("it has no label")
	}
}

func TestWhatHidesALabelInTheFirstPicture(t *testing.T) {
	wall, near := slab(40, 40, asset.MaterialOptions{}), components.At(0, 0, 20)
	cases := map[string]struct {
		shown bool
		add   func(s *stage, labelled ecs.Entity)
	}{
		"a wall":                 {false, func(s *stage, _ ecs.Entity) { s.Spawn(wall, near) }},
		"an unpickable wall":     {false, func(s *stage, _ ecs.Entity) { s.Spawn(wall, near, frontend.Unpickable{}) }},
		"its parent":             {false, func(s *stage, e ecs.Entity) { s.SetParent(e, s.Spawn(wall)) }},
		"a wall behind its own":  {false, func(s *stage, e ecs.Entity) { s.SpawnChild(e, wall, components.At(0, 0, 30)); s.Spawn(wall, near) }},
		"itself and its child":   {true, func(s *stage, e ecs.Entity) { s.World().Add(e, wall); s.SpawnChild(e, wall, near) }},
		"a wall that it is on":   {true, func(s *stage, _ ecs.Entity) { s.Spawn(wall, components.At(0, 0, -1.99)) }},
		"a wall beside it":       {true, func(s *stage, _ ecs.Entity) { s.Spawn(wall, components.At(23, 0, 20)) }},
		"a wall behind the eye":  {true, func(s *stage, _ ecs.Entity) { s.Spawn(wall, components.At(0, 0, 60)) }},
		"a hidden wall":          {true, func(s *stage, _ ecs.Entity) { s.Spawn(wall, near, components.Hidden{}) }},
		"a wall on other layers": {true, func(s *stage, _ ecs.Entity) { s.Spawn(wall, near, components.Layers(2)) }},
		"particles":              {true, func(s *stage, _ ecs.Entity) { s.Spawn(wall, near, components.Emitter{Count: 9, Start: -0.1}) }},
		"a veil": {true, func(s *stage, _ ecs.Entity) {
			s.Spawn(slab(40, 40, asset.MaterialOptions{AlphaMode: asset.Blend}), near)
		}},
	}
	for name, c := range cases {
		for _, lens := range []components.Camera{{}, {Orthographic: true, Height: 180}} {
			s := newStage(t, nil)
			s.setGraph(framegraph.Layers(framegraph.LayerFilter{Any: components.DefaultLayer}, framegraph.Forward()))
			s.World().Add(s.camera, lens)
			labelled := s.Spawn(overlay.Label{Text: "A", Style: redBox, Occluded: true})
			if c.add(s, labelled); hasRed(s.still()) != c.shown {
				t.Errorf("with %s and %+v, shown is %v", name, lens, !c.shown)
			}
			if ecs.Mut[overlay.Label](s.World(), labelled).Occluded = false; !hasRed(s.still()) {
				t.Errorf("%s hides a label that did not ask for it", name)
			}
		}
	}
}

func TestAHillHidesALabel(t *testing.T) {
	land := testkit.Must(terrain.New(t.Context(), terrain.Options{Seed: 1, Size: 3000, Relief: 300}))
	ground := testkit.Must(land.Ground(t.Context(), mgl64.Vec3{})).Point
	for depth, shown := range map[float64]bool{0: true, 60: false} {
		s := newStage(t, &diorama.Options{Width: 320, Height: 180, NoGPU: true})
		s.World().Add(s.camera, components.Camera{}, components.LookAt(ground.Add(mgl64.Vec3{0, 900, 300}), ground))
		land.Spawn(s.Scene)
		asked := false
		s.Spawn(components.Instances{Positions: []mgl64.Vec3{ground.Sub(mgl64.Vec3{0, depth, 0})}}, overlay.InstanceLabels{Occluded: true, Text: func(int) string { asked = true; return "A" }})
		if s.step(); asked != shown {
			t.Errorf("at a depth of %v, shown is %v", depth, asked)
		}
	}
}

func TestHiddenLabelsGiveTheirRoomToOthers(t *testing.T) {
	s, shown := newStage(t, nil), map[int]bool{}
	// All are at one pixel, and the farther have the higher priority.
	in := components.Instances{Positions: []mgl64.Vec3{{0, 0, -30}, {0, 0, -20}, {0, 0, -10}, {0, 0, 0}, {0, 0, 10}}}
	s.Spawn(slab(4, 4, asset.MaterialOptions{}), in, overlay.InstanceLabels{
		Occluded: true, Style: redBox, Priority: func(i int) int { return -i }, Text: func(i int) string { shown[i] = true; return "A" },
	})
	if !hasRed(s.still()) || len(shown) != 1 || !shown[4] {
		t.Errorf("the instances %v were asked for, want only the nearest", shown)
	}
}

// fence has a red label, and a post that is in front of it in the frames that have a #.
func fence(t *testing.T, options *diorama.Options, covered string) *stage {
	s := newStage(t, options)
	s.Spawn(overlay.Label{Text: "A", Style: redBox, Occluded: true})
	post, frame := s.Spawn(slab(4, 40, asset.MaterialOptions{}), components.At(0, 0, 20)), 0
	s.draw = func() {
		ecs.Mut[components.Transform](s.World(), post).Position[0] = map[byte]float64{'.': 9}[covered[min(frame, len(covered)-1)]]
		frame++
	}
	return s
}

func TestEachFrameOfAVideoHidesWhatAStillWould(t *testing.T) {
	const covered = "##.#...#.##"
	var got []byte
	for picture, err := range fence(t, nil, covered).engine.Frames(t.Context(), len(covered), time.Second/60) {
		testkit.OK(t, err)
		got = append(got, map[bool]byte{true: '.', false: '#'}[hasRed(picture)])
	}
	if string(got) != covered {
		t.Errorf("it was hidden in\n%s, want\n%s", got, covered)
	}
}

func TestALabelIsSteadyBehindAFenceInRealTime(t *testing.T) {
	const covered, want = "######.#.#..............#.##..#.###############", "----------------++++++++++++++++++++++------------"
	s := fence(t, nil, covered)
	// The steps are even, but the labels take them for a running engine's.
	s.AddSystemWith(frontend.SystemOptions{Order: -1}, func(frontend.Tick) { arbiter.Inside(s.Scene).Engine.Live = true })
	var got []byte
	for picture, err := range s.engine.Frames(t.Context(), len(want), time.Second/35) {
		testkit.OK(t, err)
		got = append(got, map[bool]byte{true: '+', false: '-'}[hasRed(picture)])
	}
	if string(got) != want {
		t.Errorf("it showed\n%s, want\n%s", got, want)
	}
}

func TestARunningEngineSettlesItsLabelsAndThenSleeps(t *testing.T) {
	s, shown := newStage(t, &diorama.Options{Width: 1280, Height: 720, NoGPU: true}), 0
	s.fleet(9000, overlay.InstanceLabels{Occluded: true, Text: func(int) string { shown++; return "A" }})
	wall := s.Spawn(slab(320, 180, asset.MaterialOptions{}), components.At(0, 0, 20))
	ctx, stop := testkit.Context(t)
	defer stop()
	// The wall is moved each time that the labels have come to rest.
	var counts []int
	s.draw = func() { shown = 0 }
	ports := arbiter.Inside(s.Scene)
	s.AddSystemWith(frontend.SystemOptions{Passive: true, Order: -1}, func(tick frontend.Tick) {
		if ports.Scene.Active || tick.Drawn+3 > tick.Frame {
			s.Post(func() {})
			return
		}
		if counts = append(counts, shown); len(counts) == 3 {
			stop()
		}
		ecs.Set(s.World(), wall, components.At(0, 0, 20-80*float64(len(counts)%2)))
	})
	testkit.OK(t, s.engine.Run(ctx))
	if len(counts) != 3 || counts[0] != 0 || counts[1] < 100 || counts[2] != 0 {
		t.Errorf("behind a wall, in front and behind again, %v labels were asked for", counts)
	}
}

func TestARecordingHasOneFrameForEachWithItsLabels(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.rec")
	s := newStage(t, &diorama.Options{Width: 320, Height: 180, Record: path})
	s.Spawn(overlay.Label{Text: "A", Style: redBox, Occluded: true})
	wall := s.Spawn(slab(40, 40, asset.MaterialOptions{}), components.At(0, 0, 20))
	for i := range 3 {
		s.SetHidden(wall, i == 1)
		testkit.OK(t, s.engine.Step(t.Context(), time.Second))
	}
	testkit.OK(t, s.engine.Close())
	r := testkit.Must(replay.Open(path, nil))
	defer func() { testkit.OK(t, r.Close()) }()
	for _, frame := range []int{3, 1, 2} {
		if got := hasRed(testkit.Must(r.Image(t.Context(), frame, 320, 180))); got != (frame == 2) || r.Len() != 3 || r.Time(frame) != time.Duration(frame)*time.Second {
			t.Errorf("in frame %d of %d, at %v, shown is %v", frame, r.Len(), r.Time(frame), got)
		}
	}
}

func BenchmarkInstanceLabels(b *testing.B) {
	for _, kind := range []string{"plain", "occluded", "all-hidden"} {
		for _, count := range []int{50_000, 500_000} {
			b.Run(fmt.Sprintf("%s/instances=%d", kind, count), func(b *testing.B) {
				s := newStage(b, &diorama.Options{Width: 1280, Height: 720, NoGPU: true})
				s.fleet(count, overlay.InstanceLabels{Occluded: kind != "plain", Text: func(i int) string { return fmt.Sprint("vehicle ", i) }})
				if s.Spawn(slab(160, 90, asset.MaterialOptions{}), components.At(0, 0, 20)); kind == "all-hidden" {
					s.Spawn(slab(320, 180, asset.MaterialOptions{}), components.At(0, 0, 10))
				}
				s.step()
				for s.step(); b.Loop(); {
					s.Update(time.Second / 60)
				}
			})
		}
	}
}

// BenchmarkLabelledStill draws a picture after each change, which for labels that hide takes a sync.
func BenchmarkLabelledStill(b *testing.B) {
	for _, occluded := range []bool{false, true} {
		b.Run(fmt.Sprint("occluded=", occluded), func(b *testing.B) {
			s := newStage(b, &diorama.Options{Width: 640, Height: 360})
			testkit.OK(b, s.SetFrameGraph(framegraph.Default()))
			s.fleet(5000, overlay.InstanceLabels{Occluded: occluded, Text: strconv.Itoa})
			wall := s.Spawn(slab(160, 90, asset.MaterialOptions{}), components.At(0, 0, 20))
			for s.still(); b.Loop(); s.still() {
				ecs.Mut[components.Transform](s.World(), wall).RotateZ(0.1)
			}
		})
	}
}
