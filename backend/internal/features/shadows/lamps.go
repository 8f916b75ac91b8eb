package shadows

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/diorama3d/diorama/backend/internal/features/lights"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// widestSpot is the largest angle from its axis that one map of a lamp covers. A wider lamp has
	// six, which look along +X, -X, +Y, -Y, +Z and -Z.
	widestSpot = math.Pi / 3
	// lampMargin is the texels around a lamp's map that only the filter reads.
	lampMargin = 4
)

// lampMaps is a lamp and its run of a set's maps.
type lampMaps struct {
	lamp, first, count int
	distance           float64
}

// lampRecord is a map of a lamp, in the lights' table.
type lampRecord struct {
	// mapFromLamp gives the layer's coordinates and depth.
	mapFromLamp mgl32.Mat4
	// texel is the size of one at a metre from the lamp.
	layer, texel float32
	// bulb is the lamp's radius, and widest the angle around a point in which casters are looked for.
	bulb, widest float32
}

// addLamps gives maps to the nearest lamps in view that cast shadows, and returns how many wanted them.
func (s *mapSet) addLamps(lamps []lights.Lamp) (wanting int) {
	frustum := s.viewer.Frustum()
	s.lamps = s.lamps[:0]
	for i := range lamps {
		if l := &lamps[i]; l.Shadows && l.Reaches(&frustum) {
			s.lamps = append(s.lamps, lampMaps{lamp: i, distance: l.Position.Sub(s.viewer.Position).Len()})
		}
	}
	slices.SortStableFunc(s.lamps, func(a, b lampMaps) int { return cmp.Compare(a.distance, b.distance) })
	wanting, s.lamps = len(s.lamps), s.lamps[:min(len(s.lamps), s.Lamps)]
	sunMaps := len(s.maps)
	for i := range s.lamps {
		own, l := &s.lamps[i], &lamps[s.lamps[i].lamp]
		if own.first, own.count = len(s.maps), 1; l.Outer <= widestSpot {
			s.addLampMap(l, l.Back, math.Tan(l.Outer), sunMaps)
			continue
		}
		own.count = 6
		for _, back := range [...]mgl64.Vec3{{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}} {
			s.addLampMap(l, back, 1, sunMaps)
		}
	}
	return wanting
}

func (s *mapSet) addLampMap(l *lights.Lamp, back mgl64.Vec3, half float64, sunMaps int) {
	side, across, tile := float64(s.LampSize), s.Size/s.LampSize, len(s.maps)-sunMaps
	c := camera.Facing(back)
	widest, margin := lampPenumbra(l, half)
	half += margin
	half *= side / (side - 2*lampMargin)
	c.Position, c.HalfWidth, c.HalfHeight, c.Near, c.Far = l.Position, half, half, min(l.Range/1000, 0.01), l.Range
	x, y, share := tile%across, tile/across%across, 0.5/float64(across)
	m := shadowMap{camera: c, layer: sunMaps + tile/(across*across), viewport: image.Rectangle{image.Pt(x, y).Mul(s.LampSize), image.Pt(x+1, y+1).Mul(s.LampSize)}}
	place := mgl64.Translate3D(share*float64(2*x+1), share*float64(2*y+1), 0).Mul4(mgl64.Scale3D(share, -share, 1))
	for i, value := range place.Mul4(c.ClipFromEye()) {
		m.record.mapFromLamp[i] = float32(value)
	}
	m.record.layer, m.record.texel = float32(m.layer), float32(2*half/side)
	m.record.bulb, m.record.widest = float32(l.Bulb), float32(widest)
	s.add(m)
}

func (s *shadows) appendLampMaps(to []uint32, name string, lamp int) ([]uint32, int) {
	set := s.find(name)
	for i := 0; set != nil && i < len(set.lamps); i++ {
		if own := set.lamps[i]; own.lamp == lamp {
			for n := range own.count {
				to = append(to, arrays.Words(&set.maps[own.first+n].record)...)
			}
			return to, own.count
		}
	}
	return to, 0
}
