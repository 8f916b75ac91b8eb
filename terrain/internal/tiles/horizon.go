package tiles

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const horizonColumns = 1024

// skyline hides what lies behind the nearer ground of a flat terrain. For each direction
// around an eye, it holds the slope below which a ray has certainly met the ground.
type skyline struct {
	eye    mgl64.Vec3
	slopes [horizonColumns]float64
}

func (s *skyline) reset(eye mgl64.Vec3) {
	s.eye = eye
	for i := range s.slopes {
		s.slopes[i] = math.Inf(-1)
	}
}

// bearing grows with the angle of a direction, by horizonColumns for each turn.
func bearing(x, z float64) float64 {
	along := z / (math.Abs(x) + math.Abs(z))
	if x < 0 {
		along = 2 - along
	}
	return (along + 1) * horizonColumns / 4
}

// hides reports whether a quad is behind those given before, and adds it to them. They must
// come nearest first.
func (s *skyline) hides(b *bound) bool {
	at := b.Middle.Sub(s.eye)
	gapX, gapZ := math.Abs(at[0])-b.Half[0], math.Abs(at[2])-b.Half[2]
	if gapX <= 0 && gapZ <= 0 {
		return false
	}
	near, far := math.Hypot(max(gapX, 0), max(gapZ, 0)), math.Hypot(math.Abs(at[0])+b.Half[0], math.Abs(at[2])+b.Half[2])
	middle := bearing(at[0], at[2]) + horizonColumns
	from, to := middle, middle
	for corner := range 4 {
		angle := bearing(at[0]+b.Half[0]*float64(corner&1*2-1), at[2]+b.Half[2]*float64(corner&2-1))
		angle += horizonColumns * math.Round((middle-angle)/horizonColumns)
		from, to = min(from, angle), max(to, angle)
	}
	top, bottom := at[1]+b.Half[1], at[1]-b.Half[1]
	top, bottom = max(top/near, top/far), min(bottom/near, bottom/far)

	hidden := true
	for column := int(from); column <= int(to) && hidden; column++ {
		hidden = top < s.slopes[column%horizonColumns]
	}
	for column := int(from) + 1; column < int(to) && !hidden; column++ {
		if slope := &s.slopes[column%horizonColumns]; bottom > *slope {
			*slope = bottom
		}
	}
	return hidden
}

// standsClear reports whether a view is from above a flat terrain's drawn ground, and so
// far above that its near plane cuts none away. Only then does the ground hide anything.
func (g *ground) standsClear(v *viewer, view *view) bool {
	if g.Planet() || view.Shadow || view.Eye.Position != v.eye.Position || !g.isOver(v) {
		return false
	}
	height, leaf := g.underfoot(v)
	return height > 8*g.nearOf(v)+g.Spacing(leaf.tile.Level)
}
