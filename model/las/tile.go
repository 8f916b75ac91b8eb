package las

import (
	"encoding/binary"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/cloud"
	"github.com/go-gl/mathgl/mgl64"
)

func stored(record []byte) (x, y, z int32) {
	le := binary.LittleEndian
	return int32(le.Uint32(record)), int32(le.Uint32(record[4:])), int32(le.Uint32(record[8:]))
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
func (h *header) decode(records []byte) []*cloud.Tile {
	l, signal := layouts[h.Format], records[:0]
	var noise []byte
	for at, size := 0, int(h.RecordBytes); at < len(records); at += size {
		record := records[at:][:size]
		switch class := l.class(record); {
		case record[flagsAt]&l.withheld != 0:
		case cloud.IsNoise(class):
			noise = append(noise, record...)
		case len(signal) == at: // None has been left out yet, so it is in place.
			signal = signal[:at+size]
		default:
			signal = append(signal, record...)
		}
	}
	tiles := h.grid(noise)
	for _, t := range tiles {
		t.Noise = true
	}
	return append(h.grid(signal), tiles...)
}

// grid makes one tile of some records or, if they lie far apart, a grid of tiles.
func (h *header) grid(records []byte) []*cloud.Tile {
	return cloud.Grid(records, int(h.RecordBytes), h.bounds, h.tile)
}

func (h *header) tile(records []byte, bounds asset.Bounds) *cloud.Tile {
	const intensityAt = 12
	l, size, le := layouts[h.Format], int(h.RecordBytes), binary.LittleEndian
	t := cloud.NewTile(len(records)/size, bounds)
	samples := t.Samples()
	for i := range samples {
		record, s, p := records[i*size:], &samples[i], &t.Positions[i]
		x, y, z := stored(record)
		p[0], p[1], p[2] = float32(h.along(0, x)-t.Origin[0]), float32(h.along(1, y)-t.Origin[1]), float32(h.along(2, z)-t.Origin[2])
		s.Intensity, s.Class = float32(le.Uint16(record[intensityAt:])), l.class(record)
		if l.colorAt != 0 {
			s.RGB[0], s.RGB[1], s.RGB[2] = le.Uint16(record[l.colorAt:]), le.Uint16(record[l.colorAt+2:]), le.Uint16(record[l.colorAt+4:])
		}
		t.Note(s)
	}
	return t
}
