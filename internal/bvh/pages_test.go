package bvh

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// everySpot is a finder that wants them all.
type everySpot map[int]Spot

func (everySpot) Wants(_, _ mgl64.Vec2, _ float64) bool { return true }
func (e everySpot) Take(s Spot)                         { e[s.Index] = s }

// lensAt looks up +Z from the origin, with its near plane at 1, and 100 pixels to the metre there.
func lensAt(x, y float64) *Lens {
	return &Lens{X: mgl64.Vec4{100, 0, -x}, Y: mgl64.Vec4{0, 100, -y}, Z: mgl64.Vec4{0, 0, 1, -1}, W: mgl64.Vec4{0, 0, 1}, Far: 8, Radius: 5}
}

// scatter makes short lines, or points of which a few are not finite.
func scatter(random *rand.Rand, positions []mgl32.Vec3, corners int) {
	for i := range positions {
		positions[i] = mgl32.Vec3{8*random.Float32() - 4, 8*random.Float32() - 4, 12*random.Float32() - 1}
		if i%2 == 1 && corners == 2 {
			positions[i] = positions[i-1].Add(positions[i].Mul(0.05))
		} else if corners == 1 && i%100 == 0 {
			positions[i][i%3] = float32(math.Inf(1)) * float32(i%7)
		}
	}
}

func TestPagesFindWhatTryingEachWouldThroughEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, m := range []Marks{{Corners: 1}, {Corners: 2}, {Corners: 2, Indices: []uint32{}}} {
		var pages Pages
		found := 0
		for round := range 40 {
			if old := len(m.Positions); round%16 == 0 {
				m.Positions = append(m.Positions, make([]mgl32.Vec3, 14_000)...)
				scatter(random, m.Positions[old:], m.Corners)
				for i := old; m.Indices != nil && i < len(m.Positions); i++ {
					m.Indices = append(m.Indices, uint32(i^1))
				}
			} else if round%16 == 8 {
				scatter(random, m.Positions[old-2000:], m.Corners)
				pages.Forget((old-2000)/m.Corners, old/m.Corners)
			}
			lens, got, want := lensAt(60*random.Float64()-30, 60*random.Float64()-30), everySpot{}, everySpot{}
			pages.Search(m, lens, got)
			each := nearby{Lens: lens, finder: want, tree: m.part(0, m.len())}
			for mark := range m.len() {
				each.try(uint32(mark))
			}
			if found += len(want); !maps.Equal(got, want) {
				t.Fatalf("%d corners, round %d: found %d spots, want %d", m.Corners, round, len(got), len(want))
			}
		}
		if found < 500 || pages.pages[0].nodes == nil {
			t.Errorf("%d corners: found only %d spots, or built no tree", m.Corners, found)
		}
	}
}

func TestTheSpotOfALineIsOnThePartThatShows(t *testing.T) {
	for name, c := range map[string]struct {
		from, to mgl32.Vec3
		want     []Spot
	}{
		"across":               {mgl32.Vec3{-1, 0.04, 2}, mgl32.Vec3{3, 0.04, 2}, []Spot{{Share: 0.25, Y: 2, Depth: 1}}},
		"into the distance":    {mgl32.Vec3{-1, 0, 2}, mgl32.Vec3{1, 0, 8}, []Spot{{Share: 0.5, Depth: 4}}},
		"from behind the eye":  {mgl32.Vec3{-3, 0, -3}, mgl32.Vec3{1, 0, 5}, []Spot{{Share: 0.75, Depth: 2}}},
		"at the eye":           {mgl32.Vec3{0, 0, 5}, mgl32.Vec3{0, 0, -3}, []Spot{{Share: 0.5}}},
		"with no length":       {mgl32.Vec3{0, 0, 5}, mgl32.Vec3{0, 0, 5}, []Spot{{Depth: 4}}},
		"crossing too near":    {mgl32.Vec3{-1, 0, -1}, mgl32.Vec3{3, 0, 3}, nil},
		"beyond the far plane": {mgl32.Vec3{-1, 0, 10}, mgl32.Vec3{1, 0, 10}, nil},
	} {
		got := everySpot{}
		new(Pages).Search(Marks{Positions: []mgl32.Vec3{c.from, c.to}, Corners: 2}, lensAt(0, 0), got)
		vector := func(s Spot) mgl64.Vec4 { return mgl64.Vec4{s.Share, s.X, s.Y, s.Depth} }
		if len(got) != len(c.want) || len(got) > 0 && !(vector(got[0]).Sub(vector(c.want[0])).Len() < 1e-6) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
