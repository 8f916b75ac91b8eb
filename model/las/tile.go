package las

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// tileSide is the widest that a tile can be for float32 to hold its positions
	// to a quarter of a thousandth of a unit.
	tileSide = 16000
	// maxSplit bounds the tiles along one axis of a block.
	maxSplit = 16
)

// tile is points that are near enough to share an origin.
type tile struct {
	origin    mgl64.Vec3
	positions []mgl32.Vec3
	// colors hold a sample each until all tiles are read, which saves a third of the memory.
	colors []asset.Color
	noise  bool
	ranges
}

// sample is what was measured of a point. It is the size of a colour.
type sample struct {
	rgb       [3]uint16
	intensity uint16
	class     uint8
	_         [7]uint8
}

func (t *tile) samples() []sample { return arrays.Cast[sample](t.colors) }

// ranges is what some points hold, taken together.
type ranges struct {
	bounds    asset.Bounds
	brightest uint16
	classes   [256]bool
}

func countPoints(tiles []*tile) (count int) {
	for _, t := range tiles {
		count += len(t.positions)
	}
	return count
}

// withoutNoise returns the other tiles. In a file that holds nothing else, the noise is what is to be seen.
func withoutNoise(tiles []*tile) []*tile {
	if signal := slices.DeleteFunc(slices.Clone(tiles), func(t *tile) bool { return t.noise }); len(signal) > 0 {
		return signal
	}
	for _, t := range tiles {
		t.noise = false
	}
	return tiles
}

func survey(tiles []*tile) ranges {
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

func stored(record []byte) (x, y, z int32) {
	u32 := binary.LittleEndian.Uint32
	return int32(u32(record)), int32(u32(record[4:])), int32(u32(record[8:]))
}

func (h *header) along(axis int, stored int32) float64 {
	return float64(stored)*h.Scale[axis] + h.Offset[axis]
}

func (h *header) position(x, y, z int32) mgl64.Vec3 {
	return mgl64.Vec3{h.along(0, x), h.along(1, y), h.along(2, z)}
}

func (h *header) bounds(records []byte) asset.Bounds {
	lowX, lowY, lowZ := stored(records)
	highX, highY, highZ := lowX, lowY, lowZ
	for at := 0; at < len(records); at += int(h.RecordBytes) {
		x, y, z := stored(records[at:])
		lowX, lowY, lowZ, highX, highY, highZ = min(lowX, x), min(lowY, y), min(lowZ, z), max(highX, x), max(highY, y), max(highZ, z)
	}
	b := asset.EmptyBounds()
	b.Extend(h.position(lowX, lowY, lowZ))
	b.Extend(h.position(highX, highY, highZ))
	return b
}

// decode makes tiles of a block of records, which it overwrites. Withheld points count as deleted.
func (h *header) decode(records []byte) []*tile {
	const lowNoise, highNoise = 7, 18
	l, signal := layouts[h.Format], records[:0]
	var noise []byte
	for at, size := 0, int(h.RecordBytes); at < len(records); at += size {
		record := records[at:][:size]
		switch class := l.class(record); {
		case record[flagsAt]&l.withheld != 0:
		case class == lowNoise || class == highNoise:
			noise = append(noise, record...)
		case len(signal) == at: // None has been left out yet, so it is in place.
			signal = signal[:at+size]
		default:
			signal = append(signal, record...)
		}
	}
	tiles := h.grid(noise)
	for _, t := range tiles {
		t.noise = true
	}
	return append(h.grid(signal), tiles...)
}

// grid makes one tile of some records or, if they lie far apart, a grid of tiles.
func (h *header) grid(records []byte) (tiles []*tile) {
	if len(records) == 0 {
		return nil
	}
	b := h.bounds(records)
	size := b.Size()
	if max(size[0], size[1], size[2]) <= tileSide {
		return []*tile{h.tile(records, b)}
	}
	cells := make([][]byte, maxSplit*maxSplit*maxSplit)
	for record := range slices.Chunk(records, int(h.RecordBytes)) {
		cell := 0
		for axis, v := range h.position(stored(record)).Sub(b.Min) {
			cell = cell*maxSplit + min(int(v/max(tileSide, size[axis]/maxSplit)), maxSplit-1)
		}
		cells[cell] = append(cells[cell], record...)
	}
	for _, cell := range cells {
		if cell != nil {
			tiles = append(tiles, h.tile(cell, h.bounds(cell)))
		}
	}
	return tiles
}

func (h *header) tile(records []byte, bounds asset.Bounds) *tile {
	const intensityAt = 12
	l, size, u16 := layouts[h.Format], int(h.RecordBytes), binary.LittleEndian.Uint16
	count := len(records) / size
	t := &tile{origin: middle(bounds), ranges: ranges{bounds: bounds}}
	t.positions, t.colors = arrays.Resized(t.positions, count), arrays.Resized(t.colors, count)
	samples := t.samples()
	for i := range count {
		record, s, p := records[i*size:], &samples[i], &t.positions[i]
		x, y, z := stored(record)
		p[0], p[1], p[2] = float32(h.along(0, x)-t.origin[0]), float32(h.along(1, y)-t.origin[1]), float32(h.along(2, z)-t.origin[2])
		s.intensity, s.class = u16(record[intensityAt:]), l.class(record)
		t.classes[s.class] = true
		if l.colorAt != 0 {
			r, g, b := u16(record[l.colorAt:]), u16(record[l.colorAt+2:]), u16(record[l.colorAt+4:])
			s.rgb[0], s.rgb[1], s.rgb[2], t.brightest = r, g, b, max(t.brightest, r, g, b)
		}
	}
	return t
}
