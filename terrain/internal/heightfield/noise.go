package heightfield

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// randomAt returns a number from -1 to 1 that depends on its arguments alone. tile.wgsl
// has its twin.
func randomAt(seed uint32, x, y, z int32) float32 {
	h := seed ^ uint32(x)*0x8da6b343 ^ uint32(y)*0xd8163841 ^ uint32(z)*0xcb1ab31f
	h = (h ^ h>>16) * 0x7feb352d
	h = (h ^ h>>15) * 0x846ca68b
	return float32((h^h>>16)>>8)/(1<<23) - 1
}

// LevelSeed gives each level its own noise.
func (l *Layout) LevelSeed(level int) uint32 { return l.Seed + uint32(level)*0x9e3779b9 }

// Highlands is how much height alone roughens a level. It raises mountains at the
// coarse levels, and leaves the fine ones to their slopes.
func (l *Layout) Highlands(level int) float32 {
	return float32(mgl64.Clamp(4*l.Spacing(level)/float64(l.Relief), 0, 1))
}

// roughen adds noise where the ground is high or steep, which keeps plains smooth, and
// sharpens ridges. Along a face's edge, only what both faces see alike counts.
func (l *Layout) roughen(p, parent *Patch) {
	most, seed, highlands := l.Noise[p.Level], l.LevelSeed(p.Level), l.Highlands(p.Level)
	perMetre, side, stride := float32(0.25/l.Spacing(p.Level)), p.Side(), parent.Side()
	left, top, shore, relief := p.X-Border, p.Y-Border, l.Shore, l.Relief
	// Only near an edge do the points not lie in straight rows on the cube.
	nearEdge := l.Planet() && (min(left, top) <= 0 || max(left, top)+side > l.FaceCells(p.Level))
	corner, across, down := wholeOf(l.Cube(p.Face, p.Level, float64(left), float64(top))), wholeOf(faces[p.Face].Across), wholeOf(faces[p.Face].Down)
	for row := range side {
		y, heights := top+row, p.Heights[row*side:][:side]
		h, line := parent.Heights, parent.index(left>>1, y>>1)
		cx, cy, cz := corner[0]+int32(row)*down[0], corner[1]+int32(row)*down[1], corner[2]+int32(row)*down[2]
		var slope, ridge float32
		for column, height := range heights {
			if column&1 == 0 || nearEdge {
				at := line + column>>1
				middle, west, east, north, south := h[at], h[at-1], h[at+1], h[at-stride], h[at+stride]
				dx, dy := east-west, south-north
				slope = float32(math.Sqrt(float64(dx*dx+dy*dy))) * perMetre
				ridge = ((middle - east) + (middle - west) + (middle - south) + (middle - north)) * perMetre
			}
			if nearEdge {
				cube := wholeOf(l.Cube(p.Face, p.Level, float64(left+column), float64(y)))
				if cx, cy, cz = cube[0], cube[1], cube[2]; l.onEdge(p.Level, left+column) || l.onEdge(p.Level, y) {
					slope, ridge = 0, 0
				}
			}
			high := mgl32.Clamp((height-shore)/relief*2, 0, 1)
			gain := mgl32.Clamp(0.05+high*highlands+slope+2*ridge, 0.05, 1)
			heights[column] = height + most*gain*randomAt(seed, cx, cy, cz)
			cx, cy, cz = cx+across[0], cy+across[1], cz+across[2]
		}
	}
}

func wholeOf(v mgl64.Vec3) [3]int32 { return [3]int32{int32(v[0]), int32(v[1]), int32(v[2])} }

// Generate returns a root made from the seed alone: continents on a planet, and ranges
// with valleys between on a flat terrain. Its land rises from zero to about relief.
func (l *Layout) Generate(face int, relief float64) *Patch {
	p, i := NewPatch(l.Root(face)), 0
	for y := -Border; y <= p.Cells+Border; y++ {
		for x := -Border; x <= p.Cells+Border; x, i = x+1, i+1 {
			at := l.Cube(face, 0, float64(x), float64(y))
			if l.Planet() {
				p.Heights[i] = float32(relief * l.continents(at.Normalize()))
			} else {
				p.Heights[i] = float32(relief * l.ranges(at.Mul(2/float64(p.Cells))))
			}
		}
	}
	return p
}

func (l *Layout) continents(at mgl64.Vec3) float64 {
	land := l.fractal(0, at.Mul(1.6), 0.55) - 0.07
	if land < 0 {
		return 2 * land
	}
	return land * (0.3 + 2.4*l.ridges(1, at.Mul(5), 5))
}

func (l *Layout) ranges(at mgl64.Vec3) float64 {
	// Bending the space hides the noise's own grid.
	at = at.Add(mgl64.Vec3{l.smooth(2, at.Mul(2.3)), 0, l.smooth(3, at.Mul(2.3))}.Mul(0.12))
	uplift := mgl64.Clamp(0.6+0.9*l.fractal(0, at.Mul(1.1), 0.4), 0.1, 1.1)
	return uplift * l.ridges(1, at.Mul(1.9), 1.9)
}

// octaves counts the doublings of a frequency that the root's samples can hold.
func (l *Layout) octaves(frequency float64) int {
	return max(1, int(math.Log2(float64(l.TileCells())/(2*frequency))))
}

// fractal sums octaves of noise, each weaker than the last by a share. It is around zero.
func (l *Layout) fractal(stream uint32, at mgl64.Vec3, share float64) (sum float64) {
	strength := 1 - share/2
	for range l.octaves(1.6) {
		sum += strength * l.smooth(stream, at)
		at, strength = nextOctave(at), strength*share
	}
	return sum
}

// ridges is from 0 to 1, with sharp crests, and rougher near them than in the valleys.
func (l *Layout) ridges(stream uint32, at mgl64.Vec3, frequency float64) (sum float64) {
	strength, weight := 0.55, 1.0
	for range l.octaves(frequency) {
		crest := max(0, 1-1.5*math.Abs(l.smooth(stream, at)))
		crest *= crest * weight
		sum += strength * crest
		at, strength, weight = nextOctave(at), strength*0.46, min(1, 0.15+1.7*crest)
	}
	return sum
}

// nextOctave turns as it doubles, so that no two octaves line up.
func nextOctave(at mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Mat3{0, 1.6, 1.2, -1.6, 0.72, -0.96, -1.2, -0.96, 1.28}.Mul3x1(at).Add(mgl64.Vec3{7.3, 1.9, 4.1})
}

// smooth is gradient noise, from about -1 to 1.
func (l *Layout) smooth(stream uint32, at mgl64.Vec3) (sum float64) {
	var cell [3]int32
	var within, ease mgl64.Vec3
	for axis, v := range at {
		floor := math.Floor(v + 0.37)
		t := v + 0.37 - floor
		cell[axis], within[axis], ease[axis] = int32(floor), t, t*t*t*(10+t*(6*t-15))
	}
	for corner := range 8 {
		c, weight, rise := cell, 1.0, 0.0
		for axis := range 3 {
			c[axis] += int32(corner >> axis & 1)
		}
		for axis := range 3 {
			far := float64(c[axis] - cell[axis])
			weight *= far*ease[axis] + (1-far)*(1-ease[axis])
			rise += (within[axis] - far) * float64(randomAt(l.LevelSeed(-1-int(stream)*3-axis), c[0], c[1], c[2]))
		}
		sum += weight * rise
	}
	return 1.6 * sum
}
