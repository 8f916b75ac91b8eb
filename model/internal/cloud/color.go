package cloud

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/model/internal/mesh"
)

// Coloring is a las.Coloring, which documents these.
type Coloring uint8

// The colorings.
const (
	Best Coloring = iota
	RGB
	Class
	Intensity
	Height
)

// Checked panics unless it is one of the constants.
func (by Coloring) Checked() Coloring {
	if by > Height {
		panic(fmt.Sprintf("las: there is no coloring %d; use the named constants", by))
	}
	return by
}

// painter returns the colour of a point that is at height z.
type painter func(s *Sample, z float64) asset.Color

func (all *ranges) painter(by Coloring, tiles []*Tile) painter {
	faint, strong := percentiles(tiles, func(t *Tile, i int) float64 { return float64(t.Samples()[i].Intensity) })
	// The classes 0 and 1 both mean that a point has none.
	classes := append([]bool{all.classes[0] || all.classes[1]}, all.classes[2:]...)
	switch best := by == Best; {
	case by == RGB || best && all.brightest > 0:
		full := mesh.WholeScale(float32(all.brightest))
		return func(s *Sample, _ float64) asset.Color {
			return mesh.SRGB(float32(s.RGB[0]), float32(s.RGB[1]), float32(s.RGB[2]), full)
		}
	case by == Class || best && slices.Contains(classes[slices.Index(classes, true)+1:], true):
		colors := classColors()
		return func(s *Sample, _ float64) asset.Color { return colors[s.Class] }
	case by == Intensity || best && faint < strong:
		color := ramp(faint, strong, [3]float32{30, 30, 30}, [3]float32{255, 255, 255})
		return func(s *Sample, _ float64) asset.Color { return color(float64(s.Intensity)) }
	}
	low, high := percentiles(tiles, (*Tile).height)
	color := ramp(low, high, [3]float32{50, 70, 190}, [3]float32{50, 180, 130}, [3]float32{250, 230, 70})
	return func(_ *Sample, z float64) asset.Color { return color(z) }
}

func (t *Tile) height(point int) float64 { return t.Origin[2] + float64(t.Positions[point][2]) }

// percentiles returns the 2nd and the 98th of some of the points' values, so that
// a few stray returns do not use up a ramp.
func percentiles(tiles []*Tile, value func(t *Tile, point int) float64) (low, high float64) {
	const enough = 10_000
	count := Count(tiles)
	var values []float64
	for _, t := range tiles {
		for i := 0; i < len(t.Positions); i += count/enough + 1 {
			values = append(values, value(t, i))
		}
	}
	slices.Sort(values)
	margin := len(values) / 50
	return values[margin], values[len(values)-1-margin]
}

// ramp spreads some sRGB colours evenly from low to high.
func ramp(low, high float64, stops ...[3]float32) func(float64) asset.Color {
	last := len(stops) - 1
	return func(v float64) asset.Color {
		along := float32(last)
		if low < high {
			along *= float32(min(max((v-low)/(high-low), 0), 1))
		}
		i := min(int(along), last-1)
		mix := func(channel int) float32 {
			return stops[i][channel] + (along-float32(i))*(stops[i+1][channel]-stops[i][channel])
		}
		return mesh.SRGB(mix(0), mix(1), mix(2), math.MaxUint8)
	}
}

func classColors() *[256]asset.Color {
	standard := [...][3]uint8{
		{190, 190, 190}, {190, 190, 190}, // never classified, unclassified
		{165, 120, 70},                                // ground
		{160, 210, 110}, {80, 175, 80}, {30, 120, 50}, // low, medium and high vegetation
		{220, 80, 60},                  // building
		{240, 60, 220}, {240, 220, 90}, // low noise, model key point
		{60, 130, 230},               // water
		{130, 90, 130}, {70, 70, 75}, // rail, road
		{215, 215, 160},                                                 // overlap
		{250, 200, 40}, {250, 170, 30}, {230, 130, 30}, {250, 230, 150}, // guard wire, conductor, tower, connector
		{150, 130, 220}, {240, 60, 220}, // bridge deck, high noise
	}
	var colors [256]asset.Color
	for class := range colors {
		// The steps only set neighbouring numbers well apart.
		c := [3]uint8{uint8(70 + class*67%180), uint8(70 + class*113%180), uint8(70 + class*41%180)}
		if class < len(standard) {
			c = standard[class]
		}
		colors[class] = asset.SRGB(c[0], c[1], c[2])
	}
	return &colors
}

// paint colours several tiles at a time.
func paint(ctx context.Context, tiles []*Tile, color painter) error {
	return parallel.For(ctx, len(tiles), runtime.GOMAXPROCS(0), func(_ context.Context, i int) error {
		t := tiles[i]
		samples := t.Samples()
		for point := range t.colors {
			t.colors[point] = color(&samples[point], t.height(point))
		}
		return nil
	})
}
