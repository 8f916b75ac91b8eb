package heightfield

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func rough(radius float64, finest int) *Layout {
	l := &Layout{Grid: 2, Radius: radius, Finest: finest, Seed: 7, Sea: NoSea, Relief: 900, Noise: make([]float32, finest+1)}
	if radius == 0 {
		l.Step, l.Extent = mgl64.Vec2{300, 500}, mgl64.Vec2{16, 10.5}
	}
	for level := 1; level <= finest; level++ {
		l.Noise[level] = float32(min(l.Spacing(level)/4, 200))
	}
	return l
}

// levels returns every tile, by level.
func levels(l *Layout) [][]*Patch {
	all := make([][]*Patch, l.Finest+1)
	for face := range l.Faces() {
		all[0] = append(all[0], l.Generate(face, float64(l.Relief)))
	}
	for level := 1; level <= l.Finest; level++ {
		for _, parent := range all[level-1] {
			for q := range 4 {
				if r := parent.Quadrant(q); l.Holds(r) {
					all[level] = append(all[level], l.Refine(parent, r.Finer()))
				}
			}
		}
	}
	return all
}

func eachSample(r Region, border int, visit func(x, y int)) {
	for y := r.Y - border; y <= r.Y+r.Cells+border; y++ {
		for x := r.X - border; x <= r.X+r.Cells+border; x++ {
			visit(x, y)
		}
	}
}

func TestRefiningKeepsSamplesAndCubics(t *testing.T) {
	l := rough(0, 2)
	clear(l.Noise)
	cubic := func(x, y float64) float64 { return 0.01*x*x*x - 0.2*x*y + 0.003*x*x*y*y*y/16 - y + 5 }
	p := NewPatch(l.Root(0))
	eachSample(p.Region, Border, func(x, y int) { p.Heights[p.index(x, y)] = float32(cubic(float64(x), float64(y))) })
	for _, q := range []int{3, 1} {
		parent := p
		p = l.Refine(parent, parent.Quadrant(q).Finer())
		eachSample(p.Region, Border, func(x, y int) {
			if x%2 == 0 && y%2 == 0 && p.At(x, y) != parent.At(x/2, y/2) {
				t.Fatalf("%d, %d of level %d is %v, and its parent's %v", x, y, p.Level, p.At(x, y), parent.At(x/2, y/2))
			}
			if want := cubic(math.Ldexp(float64(x), -p.Level), math.Ldexp(float64(y), -p.Level)); math.Abs(float64(p.At(x, y))-want) > 1e-4 {
				t.Fatalf("%d, %d of level %d is %v, want %v", x, y, p.Level, p.At(x, y), want)
			}
		})
	}
}

func TestSharedSamplesAreIdentical(t *testing.T) {
	for _, l := range []*Layout{rough(0, 3), rough(20_000, 3)} {
		for level, patches := range levels(l) {
			heights, shared := map[mgl64.Vec3]float32{}, 0
			for _, p := range patches {
				eachSample(p.Region, 0, func(x, y int) {
					at := l.Cube(p.Face, level, float64(x), float64(y))
					if other, ok := heights[at]; ok {
						if shared++; other != p.At(x, y) {
							t.Fatalf("%v of level %d is both %v and %v", at, level, other, p.At(x, y))
						}
					}
					heights[at] = p.At(x, y)
				})
			}
			if shared == 0 && len(patches) > 1 {
				t.Errorf("the tiles of level %d share no sample", level)
			}
		}
	}
}

func TestASmallRegionHasItsTilesHeights(t *testing.T) {
	l, random := rough(20_000, 3), rand.New(rand.NewPCG(1, 2))
	all, cells := levels(l), l.NewCells()
	for range 200 {
		tile := all[3][random.IntN(len(all[3]))]
		x, y, p := tile.X+random.IntN(tile.Cells), tile.Y+random.IntN(tile.Cells), all[0][tile.Face]
		for level := 1; level <= 3; level++ {
			p = l.Refine(p, Region{tile.Face, level, x >> (3 - level) &^ 3, y >> (3 - level) &^ 3, Stride})
		}
		if !slices.Equal(p.Heights, tile.Crop(p.Region).Heights) {
			t.Fatalf("%+v differs from its tile", p.Region)
		}
		var kept Cell
		if cell := cells.Refine(all[0][tile.Face], p.Region); !slices.Equal(cell.heights[:], p.Heights) || !cells.Find(p.Region, &kept) || kept != cell {
			t.Fatalf("%+v differs as a cell, or is not kept", p.Region)
		}
	}
}

func TestForeseenBoxesHoldEveryFinerLevel(t *testing.T) {
	for _, l := range []*Layout{rough(0, 3), rough(20_000, 3)} {
		all := levels(l)
		for _, coarse := range slices.Concat(all[:2]...) {
			for q := range 4 {
				if r := coarse.Quadrant(q); l.Holds(r) {
					checkBox(t, l, r, l.BoxOf(r, l.DeepRange(coarse, q)), slices.Concat(all[r.Level+1:]...))
				}
			}
		}
	}
}

func checkBox(t *testing.T, l *Layout, r Region, box Box, finer []*Patch) {
	t.Helper()
	for _, p := range finer {
		shift, last := p.Level-r.Level, l.Last(p.Level)
		if p.Face != r.Face || p.X>>shift/r.Cells != r.X/r.Cells || p.Y>>shift/r.Cells != r.Y/r.Cells {
			continue
		}
		eachSample(p.Region, 0, func(x, y int) {
			at := l.Position(p.Face, p.Level, min(float64(x), last.X()), min(float64(y), last.Y()), float64(p.At(x, y)))
			if _, inside := box.Enter(at, mgl64.Vec3{}, 0); !inside {
				t.Fatalf("%d, %d of %+v is outside the box of %+v", x, y, p.Region, r)
			}
		})
	}
}

func TestFootOfUndoesPosition(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, l := range []*Layout{rough(0, 0), rough(6e6, 0)} {
		for range 200 {
			want := Foot{random.IntN(l.Faces()), mgl64.Vec2{16 * random.Float64(), 16 * random.Float64()}, 1000 * random.NormFloat64()}
			got := l.FootOf(l.Position(want.Face, 0, want.At.X(), want.At.Y(), want.Height))
			if got.Face != want.Face || got.At.Sub(want.At).Len() > 1e-9 || math.Abs(got.Height-want.Height) > 1e-6 {
				t.Fatalf("got %+v, want %+v", got, want)
			}
		}
	}
}
