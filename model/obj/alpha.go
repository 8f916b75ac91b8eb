package obj

import (
	"image"
	"iter"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A texel is clear below the alpha faint, and partial from there to below solid.
const faint, solid = 16, 240

// tally counts texels by their alpha.
type tally struct {
	clear, shown int
	// partial are among those shown, and pane are those of them that lie in an even patch.
	partial, pane int
}

func (t *tally) add(img *image.NRGBA, x, y int) {
	const reach, even = 2, 4
	alpha := int(img.NRGBAAt(x, y).A)
	if alpha < faint {
		t.clear++
		return
	}
	if t.shown++; alpha >= solid {
		return
	}
	like := func(dx, dy int) bool {
		other := int(img.NRGBAAt(x+dx, y+dy).A)
		return max(other-alpha, alpha-other) <= even
	}
	if t.partial++; like(-reach, 0) && like(reach, 0) && like(0, -reach) && like(0, reach) {
		t.pane++
	}
}

// alphaModeOf prefers Mask, which needs no sorting, unless much is half clear, or some of it
// evenly so: that is a pane, and not the soft edge of a cut-out.
func alphaModeOf(img *image.NRGBA) asset.AlphaMode {
	if img.Opaque() {
		return asset.Opaque
	}
	var t tally
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			t.add(img, x, y)
		}
	}
	if 4*t.partial > t.shown || 100*t.pane > t.shown {
		return asset.Blend
	}
	return asset.Mask
}

// isCutOut reports whether a colour map's alpha plainly makes holes in a surface. It may hold gloss or junk
// instead, so the part that the surface uses must be clear in patches, and otherwise mostly solid.
func (l layer) isCutOut(on surface) bool {
	img, locate := l.Texture.Image(), l.locator()
	// A clear texel beside one that is shown may be the edge of an atlas's margin, unless the image is tiny.
	side := min(img.Rect.Dx(), img.Rect.Dy())
	reach := min(side/64, 1) + min(side/512, 1)
	var t tally
	holes := 0
	for at := range on.samples() {
		x, y := locate(at.Elem())
		if t.add(img, x, y); isClear(img, x, y, reach) {
			holes++
		}
	}
	all := t.clear + t.shown
	hasHoles := 200*holes > all && 8*holes > t.clear
	hasEdges := 2*t.partial < t.shown && 4*t.partial < all && 50*t.pane < t.shown
	return hasHoles && hasEdges
}

// isClear looks at a texel, and at eight around it.
func isClear(img *image.NRGBA, x, y, reach int) bool {
	for i := range 9 {
		if img.NRGBAAt(x+(i%3-1)*reach, y+(i/3-1)*reach).A >= faint {
			return false
		}
	}
	return true
}

// surface is the parts that have one material.
type surface []*asset.Geometry

// area returns the bounds of its texture coordinates, which are zero if there are none.
func (s surface) area() asset.Bounds {
	area := asset.EmptyBounds()
	for _, g := range s {
		for _, at := range g.UVs[0] {
			area.Extend(widen(at).Vec3(0))
		}
	}
	if area.Empty() {
		return asset.Bounds{}
	}
	return area
}

func widen(v mgl32.Vec2) mgl64.Vec2 { return mgl64.Vec2{float64(v[0]), float64(v[1])} }

// patch is a triangle of texture coordinates: a corner, and the edges from it.
type patch struct{ corner, a, b mgl64.Vec2 }

func (p patch) area() float64 { return math.Abs(p.a[0]*p.b[1]-p.a[1]*p.b[0]) / 2 }

func (s surface) patches(yield func(patch) bool) {
	for _, g := range s {
		if g.Topology != asset.Triangles || g.UVs[0] == nil {
			continue
		}
		for triangle := range slices.Chunk(g.Indices, 3) {
			corner := widen(g.UVs[0][triangle[0]])
			if !yield(patch{corner, widen(g.UVs[0][triangle[1]]).Sub(corner), widen(g.UVs[0][triangle[2]]).Sub(corner)}) {
				return
			}
		}
	}
}

// samples yields texture coordinates that lie evenly over those that the surface uses.
func (s surface) samples() iter.Seq[mgl64.Vec2] {
	const least, most, perTriangle = 1 << 10, 1 << 14, 16
	// Multiples of these, the inverse plastic number and its square, fill a square evenly.
	const stepA, stepB = 0.7548776662466927, 0.5698402909980532
	return func(yield func(mgl64.Vec2) bool) {
		total, count := 0.0, least
		for p := range s.patches {
			total, count = total+p.area(), min(count+perTriangle, most)
		}
		passed, taken := 0.0, 0.5
		for p := range s.patches {
			for passed += p.area(); taken < passed/total*float64(count); taken++ {
				_, a := math.Modf(taken * stepA)
				_, b := math.Modf(taken * stepB)
				if a+b > 1 {
					a, b = 1-a, 1-b
				}
				if !yield(p.corner.Add(p.a.Mul(a)).Add(p.b.Mul(b))) {
					return
				}
			}
		}
	}
}
