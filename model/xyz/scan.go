package xyz

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model/internal/cloud"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/x448/float16"
)

// batch is how many points become one mesh.
const batch = 1 << 18

// point has its colours as float16, since their scale is known only at the end.
type point struct {
	position mgl64.Vec3
	cloud.Sample
}

// scan gathers the rows of a file into tiles.
type scan struct {
	tiles                        []*cloud.Tile
	signal, noise                []point
	count, lost, announced, wide int
	peak                         float32
}

func (s *scan) add(r *rows) error {
	s.count, s.lost, s.announced, s.peak = s.count+len(r.signal)+len(r.noise), s.lost+r.lost, s.announced+r.announced, max(s.peak, r.peak)
	s.wide += r.wide
	s.signal, s.noise = append(s.signal, r.signal...), append(s.noise, r.noise...)
	if len(s.signal)+len(s.noise) >= batch {
		s.flush()
	}
	return mesh.CheckCount(uint64(s.count), "points")
}

func (s *scan) flush() {
	s.tiles = append(s.tiles, cloud.Grid(s.signal, 1, bounds, tile)...)
	for _, t := range cloud.Grid(s.noise, 1, bounds, tile) {
		t.Noise, s.tiles = true, append(s.tiles, t)
	}
	s.signal, s.noise = s.signal[:0], s.noise[:0]
}

func bounds(points []point) asset.Bounds {
	b := asset.Bounds{Min: points[0].position, Max: points[0].position}
	for i := range points {
		for axis, v := range &points[i].position {
			if v < b.Min[axis] {
				b.Min[axis] = v
			} else if v > b.Max[axis] {
				b.Max[axis] = v
			}
		}
	}
	return b
}

func tile(points []point, b asset.Bounds) *cloud.Tile {
	t := cloud.NewTile(len(points), b)
	samples := t.Samples()
	for i := range points {
		t.Positions[i], samples[i] = affine.Narrow(points[i].position.Sub(t.Origin)), points[i].Sample
	}
	return t
}

// finish returns the tiles, with colours of 16 bits. Guessed says that no header named those.
func (s *scan) finish(guessed bool) []*cloud.Tile {
	s.flush()
	full := mesh.RealScale(s.peak)
	if s.peak >= 2 {
		full = mesh.WholeScale(s.peak)
	}
	if stray := s.wide < s.count/1000; stray { // A few slips do not make all the rest black.
		full = min(full, math.MaxUint8)
	}
	scale := math.MaxUint16 / min(full, math.MaxUint16)
	if guessed && s.peak >= 2 && s.peak <= smallCode {
		scale = 0
	}
	for _, t := range s.tiles {
		samples := t.Samples()
		for i := range samples {
			for c := 0; c < 3 && s.peak > 0; c++ {
				samples[i].RGB[c] = uint16(min(float16.Frombits(samples[i].RGB[c]).Float32()*scale+0.5, math.MaxUint16))
			}
			t.Note(&samples[i])
		}
	}
	return s.tiles
}
