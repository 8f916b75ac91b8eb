package heightfield

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Random returns a number from -1 to 1 that depends on its arguments alone. tile.wgsl
// has its twin.
func Random(seed uint32, x, y, z int32) float32 {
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
	perMetre, stride, i := float32(0.25/l.Spacing(p.Level)), parent.Side(), 0
	for y := p.Y - Border; y <= p.Y+p.Cells+Border; y++ {
		for x := p.X - Border; x <= p.X+p.Cells+Border; x, i = x+1, i+1 {
			var slope, ridge float32
			if !l.onEdge(p.Level, x) && !l.onEdge(p.Level, y) {
				h, at := parent.Heights, parent.index(x>>1, y>>1)
				dx, dy := h[at+1]-h[at-1], h[at+stride]-h[at-stride]
				slope = float32(math.Sqrt(float64(dx*dx+dy*dy))) * perMetre
				ridge = ((h[at] - h[at+1]) + (h[at] - h[at-1]) + (h[at] - h[at+stride]) + (h[at] - h[at-stride])) * perMetre
			}
			high := mgl32.Clamp((p.Heights[i]-l.Shore)/l.Relief*2, 0, 1)
			gain := mgl32.Clamp(0.05+high*highlands+slope+2*ridge, 0.05, 1)
			cube := l.Cube(p.Face, p.Level, float64(x), float64(y))
			p.Heights[i] += most * gain * Random(seed, int32(cube[0]), int32(cube[1]), int32(cube[2]))
		}
	}
}
