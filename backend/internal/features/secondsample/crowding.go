package secondsample

import (
	"image"
	"math"

	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/tiles"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// A tile is crowded by this many pixels of edges, seen or hidden. Of a surface's, only those
	// count that are beyond sparse for each of its pixels, or layer upon layer of plain shapes would add up.
	crowded, sparse = 24, 0.1
	// tileSide is in pixels. A crop's margin must hold a tile, and two pixels more.
	tileSide = 8
	// A cut-out that fills a tile takes this many away. It costs the most to draw, since it hides
	// nothing early, and it already spreads its coverage over the pixels.
	cutOutRelief = 2 * crowded
	// A tile's sum counts lengths in 1/unit of a pixel, and at most crowded for each object.
	unit = 64
	// veto, which is negative, outweighs any number of objects.
	veto = 1<<64 - 1<<40
	// An object of more pixels in radius than patchedSize adds its edges patch by patch.
	patchedSize = 48
)

// grid divides part of a target into tiles, which start at the target's own corner in every crop.
type grid struct {
	// origin is the grid's first pixel in the target, and size is in tiles.
	origin, size image.Point
}

func gridOver(pixels image.Rectangle) grid {
	origin := pixels.Min.Div(tileSide).Mul(tileSide)
	return grid{origin, pixels.Max.Sub(origin).Add(image.Pt(tileSide-1, tileSide-1)).Div(tileSide)}
}

// touched returns the tiles that have any of some pixels of the target.
func (g grid) touched(pixels image.Rectangle) tiles.Rect {
	r := pixels.Sub(g.origin).Intersect(image.Rectangle{Max: g.size.Mul(tileSide)})
	return tiles.Rect{X0: uint16(r.Min.X / tileSide), Y0: uint16(r.Min.Y / tileSide), X1: uint16((r.Max.X + tileSide - 1) / tileSide), Y1: uint16((r.Max.Y + tileSide - 1) / tileSide)}
}

// lens finds the tiles in which a view shows things. It has the whole picture's camera, so every crop finds the same.
type lens struct {
	grid
	camera.Camera
	viewport image.Rectangle
}

// footprint returns the pixels of the target that a sphere may cover, which may be far outside it.
func (l *lens) footprint(center mgl64.Vec3, radius, margin float64) image.Rectangle {
	return views.Footprint(&l.Camera, l.viewport, center, radius, margin)
}

// reached returns the tiles in whose pixels, or at whose corners, an item may show.
func (l *lens) reached(v *views.RenderView, item *culling.Item) tiles.Rect {
	x, y, z, radius := v.Sphere(item)
	return l.touched(l.footprint(mgl64.Vec3{x, y, z}, radius, float64(v.Margin)/2+1).Intersect(l.viewport))
}

// radiusOf returns that of a sphere in pixels, which is infinite if it is around the eye.
func (l *lens) radiusOf(center mgl64.Vec3, radius float64) float64 {
	if radius *= l.PixelsPerMetre(l.viewport.Dy()); l.Orthographic {
		return radius
	}
	return radius / rendertree.Larger(-l.ToLocal(center)[2], 0)
}

// spread adds edges, which are measured in units of scale, evenly over the tiles of a sphere. A cut-out takes some away.
func (l *lens) spread(sums *tiles.Sums, center mgl64.Vec3, radius, scale float64, e extent, cutOut bool) {
	size := l.radiusOf(center, scale)
	area := float64(e.area) * size * size
	amount, most := float64(e.length)*size-sparse*area, float64(crowded)
	if cutOut {
		amount, most = area/(tileSide*tileSide), 1
	}
	if !(amount > 0 && amount < math.MaxFloat64) {
		return
	}
	pixels := l.footprint(center, radius, 0)
	each := min(amount/(tilesOver(pixels.Min.X, pixels.Max.X)*tilesOver(pixels.Min.Y, pixels.Max.Y)), most)
	if cutOut {
		each *= -cutOutRelief
	}
	sums.Add(l.touched(pixels.Intersect(l.viewport)), uint64(int64(each*unit)))
}

func tilesOver(from, to int) float64 {
	return math.Ceil(float64(to)/tileSide) - math.Floor(float64(from)/tileSide)
}

// addEdges adds those of an object.
func (l *lens) addEdges(sums *tiles.Sums, t *rendertree.Tree, object rendertree.Object, o *outline, cutOut bool) {
	var world affine.Matrix
	center, radius, fine := t.RoughSphere(object).Unpadded()
	if !fine {
		center, radius = t.Sphere(object, &world)
	}
	if o.patches == nil || l.radiusOf(center, radius) <= patchedSize {
		l.spread(sums, center, radius, radius, o.extent, cutOut)
		return
	}
	t.Matrix(object, &world)
	origin, scale := world.Column(3), radius/world.Stretch()
	for _, p := range o.patches {
		x, y, z := world.Apply(affine.Widen(p.at).Elem())
		l.spread(sums, mgl64.Vec3{x, y, z}.Sub(origin).Mul(scale).Add(center), radius*patchRadius, radius, p.extent, cutOut)
	}
}
