// Package cloud makes a model of a scan's points, in tiles that have an origin each, and colours it.
package cloud

import (
	"context"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// tileSide is the widest that a tile can be for float32 to hold its positions
	// to a quarter of a thousandth of a unit.
	tileSide = 16000
	// maxSplit bounds the tiles along one axis of a grid.
	maxSplit = 16
)

// PointBytes is what a point takes in a model: a position and a colour.
const PointBytes = 28

// InDegrees is the warning for a scan in longitude and latitude.
const InDegrees = "X and Y are degrees, and are drawn as lengths; reproject the file to see its shape"

// Tile is points that are near enough to share an origin.
type Tile struct {
	Origin    mgl64.Vec3
	Positions []mgl32.Vec3
	Noise     bool
	// colors hold a sample each until all tiles are read, which saves a third of the memory.
	colors []asset.Color
	ranges
}

// Sample is what was measured of a point. It is the size of a colour.
type Sample struct {
	Intensity float32
	RGB       [3]uint16
	Class     uint8
	_         [5]uint8
}

// NewTile returns one whose positions and samples are yet to be filled.
func NewTile(count int, bounds asset.Bounds) *Tile {
	t := &Tile{Origin: middle(bounds), ranges: ranges{bounds: bounds}}
	t.Positions, t.colors = arrays.Resized(t.Positions, count), arrays.Resized(t.colors, count)
	return t
}

// Samples returns those of its points.
func (t *Tile) Samples() []Sample { return arrays.Cast[Sample](t.colors) }

// Note must be told of each sample once that is filled.
func (t *Tile) Note(s *Sample) {
	t.classes[s.Class], t.brightest = true, max(t.brightest, s.RGB[0], s.RGB[1], s.RGB[2])
}

// IsNoise reports whether one of LAS's classes is for stray returns.
func IsNoise(class uint8) bool {
	const lowNoise, highNoise = 7, 18
	return class == lowNoise || class == highNoise
}

// Grid makes one tile of some points or, if they lie far apart, a grid of tiles. Each
// point is a record of size items.
func Grid[T any](records []T, size int, bounds func([]T) asset.Bounds, tile func([]T, asset.Bounds) *Tile) (tiles []*Tile) {
	if len(records) == 0 {
		return nil
	}
	b := bounds(records)
	sides := b.Size()
	if max(sides[0], sides[1], sides[2]) <= tileSide {
		return []*Tile{tile(records, b)}
	}
	cells := make([][]T, maxSplit*maxSplit*maxSplit)
	for record := range slices.Chunk(records, size) {
		cell := 0
		for axis, v := range bounds(record).Min.Sub(b.Min) {
			cell = cell*maxSplit + min(int(v/max(tileSide, sides[axis]/maxSplit)), maxSplit-1)
		}
		cells[cell] = append(cells[cell], record...)
	}
	for _, cell := range cells {
		if cell != nil {
			tiles = append(tiles, tile(cell, bounds(cell)))
		}
	}
	return tiles
}

// Count returns the number of points in some tiles.
func Count(tiles []*Tile) (count int) {
	for _, t := range tiles {
		count += len(t.Positions)
	}
	return count
}

// Assemble colours the tiles, and puts them in a model under one root at its survey's origin.
func Assemble(ctx context.Context, m *model.Model, tiles []*Tile, by Coloring) error {
	if len(tiles) == 0 {
		return nil
	}
	signal := withoutNoise(tiles)
	all := join(signal)
	if by == RGB && all.brightest == 0 {
		m.Warnings = append(m.Warnings, "the points have no colours, and are coloured by what they do have")
		by = Best
	}
	if err := paint(ctx, tiles, all.painter(by, signal)); err != nil {
		return err
	}
	m.Survey.Origin = middle(all.bounds)
	root := &model.Node{Transform: new(components.At(m.Survey.Origin.Elem()))}
	material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit})
	for _, t := range tiles {
		drawable, err := mesh.Drawable(asset.Geometry{Topology: asset.Points, Positions: t.Positions, Colors: t.colors}, material)
		if err != nil {
			return err
		}
		root.Children = append(root.Children, &model.Node{
			Transform: new(components.At(t.Origin.Sub(m.Survey.Origin).Elem())),
			Drawables: []components.Drawable{drawable},
			Noise:     t.Noise,
		})
	}
	m.Roots = []*model.Node{root}
	return nil
}

// withoutNoise returns the other tiles. In a file that holds nothing else, the noise is what is to be seen.
func withoutNoise(tiles []*Tile) []*Tile {
	if signal := slices.DeleteFunc(slices.Clone(tiles), func(t *Tile) bool { return t.Noise }); len(signal) > 0 {
		return signal
	}
	for _, t := range tiles {
		t.Noise = false
	}
	return tiles
}

// ranges is what some points hold, taken together.
type ranges struct {
	bounds    asset.Bounds
	brightest uint16
	classes   [256]bool
}

func join(tiles []*Tile) ranges {
	all := ranges{bounds: asset.EmptyBounds()}
	for _, t := range tiles {
		all.bounds.Extend(t.bounds.Min)
		all.bounds.Extend(t.bounds.Max)
		all.brightest = max(all.brightest, t.brightest)
		for class, present := range t.classes {
			all.classes[class] = all.classes[class] || present
		}
	}
	return all
}

// middle returns a point in whole units, which adds to others exactly.
func middle(b asset.Bounds) mgl64.Vec3 {
	c := b.Center()
	return mgl64.Vec3{math.Round(c[0]), math.Round(c[1]), math.Round(c[2])}
}
