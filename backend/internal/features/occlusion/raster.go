package occlusion

import (
	"image"
	"math"

	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// A cell is smallestCell pixels a side, or more if that would make over mostRows of them.
	smallestCell, mostRows = 4, 120
	// rounding is how many cells an outline may be from where the GPU puts it.
	rounding = 1.0 / 16
)

var (
	farthest = float32(math.Inf(-1))
	unset    = float32(math.Inf(1))
)

// raster is a coarse depth buffer that errs only towards showing. A cell takes an occluder only if
// that covers all of it, and at the farthest that it can be there.
//
// It holds nearness, which is linear across the picture: one over the depth, or in an orthographic
// view its negative.
type raster struct {
	camera *camera.Camera
	// size is in cells, of which a pixel is this fraction.
	size  image.Point
	pixel float64
	// scale is the cells to a unit of the camera's extent.
	scale mgl64.Vec2
	// nearness and by, an entity, are indexed by cell.
	nearness []float32
	by       []uint32

	// own is the nearness of the current occluder, and is unset outside the rectangle touched.
	own     []float32
	touched image.Rectangle
	// vertices are that occluder's, in the camera's space, and facing is 1 or -1 for each triangle by the side that it shows.
	vertices []mgl64.Vec3
	facing   []int8
}

// start empties the raster.
func (r *raster) start(c *camera.Camera, viewport image.Point) {
	cell := max(smallestCell, (max(viewport.Y, viewport.X/2)+mostRows-1)/mostRows)
	r.camera, r.pixel, r.size = c, 1/float64(cell), image.Pt((viewport.X+cell-1)/cell, (viewport.Y+cell-1)/cell)
	r.scale = mgl64.Vec2{float64(viewport.X) / (2 * c.HalfWidth), float64(viewport.Y) / (2 * c.HalfHeight)}.Mul(r.pixel)
	cells := r.size.X * r.size.Y
	r.nearness, r.by, r.own = arrays.Resized(r.nearness, cells), arrays.Resized(r.by, cells), arrays.Resized(r.own, cells)
	for i := range r.nearness {
		r.nearness[i], r.own[i] = farthest, unset
	}
}

func (r *raster) nearnessAt(depth float64) float64 {
	if r.camera.Orthographic {
		return -depth
	}
	return 1 / depth
}

// place returns where a point of the camera's space is, in cells from the bottom left.
func (r *raster) place(p mgl64.Vec3) mgl64.Vec2 {
	c := r.camera
	if !c.Orthographic {
		p[0], p[1] = p[0]/-p[2], p[1]/-p[2]
	}
	return mgl64.Vec2{(p[0] - c.ShiftX + c.HalfWidth) * r.scale[0], (p[1] - c.ShiftY + c.HalfHeight) * r.scale[1]}
}

// hides returns an entity in front of a sphere, if nothing within some pixels of that can be seen.
func (r *raster) hides(center mgl64.Vec3, radius, pixels float64) (by uint32, hidden bool) {
	// The GPU's depths are rounded too.
	const depthRounding = 1.0 / (1 << 12)
	c := r.camera
	local := c.ToLocal(center)
	depth := -local[2] - radius
	if depth -= depthRounding * (math.Abs(depth) + radius); c.Orthographic {
		depth -= (c.Far - c.Near) / (1 << 20)
	}
	if !(depth > c.Near) {
		return 0, false
	}
	// Most things show at their middle, which is quicker to find than their extent.
	nearness, middle := float32(r.nearnessAt(depth)), r.place(local)
	at := rendertree.CellAt(middle[1], r.size.Y)*r.size.X + rendertree.CellAt(middle[0], r.size.X)
	if r.nearness[at] <= nearness {
		return 0, false
	}
	low, high := c.Footprint(local, radius)
	margin := pixels * r.pixel
	left, right := rendertree.CellAt(low[0]*2*c.HalfWidth*r.scale[0]-margin, r.size.X), rendertree.CellAt(high[0]*2*c.HalfWidth*r.scale[0]+margin, r.size.X)
	for y, top := rendertree.CellAt(low[1]*2*c.HalfHeight*r.scale[1]-margin, r.size.Y), rendertree.CellAt(high[1]*2*c.HalfHeight*r.scale[1]+margin, r.size.Y); y <= top; y++ {
		for _, cell := range r.nearness[y*r.size.X:][left : right+1] {
			if cell <= nearness {
				return 0, false
			}
		}
	}
	return r.by[at], true
}

// occluder is a mesh as a view draws it.
type occluder struct {
	positions []mgl32.Vec3
	*surface
	world affine.Matrix
	// front and back say which sides of its triangles are drawn, once it is in the world.
	front, back bool
	entity      uint32
}

// draw adds an occluder. Its triangles that face one way cover a cell if one of them touches it, and their outline does not.
func (r *raster) draw(o *occluder) {
	r.vertices, r.facing = r.vertices[:0], r.facing[:0]
	for _, v := range o.vertices {
		x, y, z := o.world.Apply(affine.Widen(o.positions[v]).Elem())
		r.vertices = append(r.vertices, r.camera.ToLocal(mgl64.Vec3{x, y, z}))
	}
	for t := range o.triangles {
		_, offset, facing := r.plane(&o.triangles[t])
		if offset*0 != 0 {
			facing = 0
		}
		r.facing = append(r.facing, facing)
	}
	for side, drawn := range [...]bool{o.front, o.back} {
		r.touched = image.Rectangle{}
		for t := 0; drawn && t < len(o.triangles); t++ {
			if r.facing[t] == int8(1-2*side) {
				r.drawTriangle(&o.triangles[t], r.facing[t])
			}
		}
		r.merge(o.entity)
	}
}

// plane returns a triangle's, and the side that it shows.
func (r *raster) plane(t *triangle) (normal mgl64.Vec3, offset float64, facing int8) {
	a := r.vertices[t.corners[0]]
	normal = r.vertices[t.corners[1]].Sub(a).Cross(r.vertices[t.corners[2]].Sub(a))
	offset = normal.Dot(a)
	toward := -offset
	if r.camera.Orthographic {
		toward = normal[2]
	}
	switch {
	case toward > 0:
		facing = 1
	case toward < 0:
		facing = -1
	}
	return normal, offset, facing
}

func (r *raster) drawTriangle(t *triangle, facing int8) {
	// What is left in front of the near plane has up to four corners. Outline is for the edge from each.
	var (
		corners [4]mgl64.Vec2
		outline [4]bool
		count   int
	)
	c, least := r.camera, math.Inf(1)
	near := c.Near + math.Abs(c.Near)/1024
	add := func(p mgl64.Vec3, onOutline bool) {
		corners[count], outline[count], least = r.place(p), onOutline, min(least, r.nearnessAt(-p[2]))
		count++
	}
	for i, corner := range t.corners {
		a, b, open := r.vertices[corner], r.vertices[t.corners[(i+1)%3]], t.neighbours[i] < 0 || r.facing[t.neighbours[i]] != facing
		if -a[2] >= near {
			add(a, open)
		}
		if -a[2] >= near != (-b[2] >= near) {
			cut := a.Add(b.Sub(a).Mul((near + a[2]) / (a[2] - b[2])))
			cut[2] = -near
			add(cut, open || -a[2] >= near)
		}
	}
	if count == 0 {
		return
	}

	// Nearness is slope·place + start.
	normal, offset, _ := r.plane(t)
	slope, start := mgl64.Vec2{normal[0] / offset, normal[1] / offset}, -normal[2]/offset
	if c.Orthographic {
		slope, start = mgl64.Vec2{-normal[0] / normal[2], -normal[1] / normal[2]}, offset/normal[2]
	}
	start += slope.Dot(mgl64.Vec2{c.ShiftX - c.HalfWidth, c.ShiftY - c.HalfHeight})
	slope = mgl64.Vec2{slope[0] / r.scale[0], slope[1] / r.scale[1]}
	start += min(slope[0], 0) + min(slope[1], 0) - rounding*(math.Abs(slope[0])+math.Abs(slope[1]))
	r.cover(corners[:count], 0, slope, start, least)
	for i := range count {
		if outline[i] {
			r.cover([]mgl64.Vec2{corners[i], corners[(i+1)%count]}, rounding, mgl64.Vec2{}, math.Inf(-1), math.Inf(-1))
		}
	}
}

// cover lowers own in each cell that comes within a margin of a convex polygon: to the plane at the
// cell's corner, but no further than to least.
func (r *raster) cover(corners []mgl64.Vec2, margin float64, slope mgl64.Vec2, start, least float64) {
	bottom, top := math.Inf(1), math.Inf(-1)
	for _, p := range corners {
		bottom, top = min(bottom, p[1]-margin), max(top, p[1]+margin)
	}
	if !(top >= 0 && bottom < float64(r.size.Y)) {
		return
	}
	for y, last := rendertree.CellAt(bottom, r.size.Y), rendertree.CellAt(top, r.size.Y); y <= last; y++ {
		left, right := extent(corners, float64(y)-margin, float64(y+1)+margin)
		if left, right = left-margin, right+margin; !(right >= 0 && left < float64(r.size.X)) {
			continue
		}
		first, end := rendertree.CellAt(left, r.size.X), rendertree.CellAt(right, r.size.X)+1
		r.touched = r.touched.Union(image.Rect(first, y, end, y+1))
		row, nearness := r.own[y*r.size.X:][first:end], start+slope[0]*float64(first)+slope[1]*float64(y)
		for x := range row {
			if value := float32(rendertree.Larger(nearness+slope[0]*float64(x), least)); value < row[x] {
				row[x] = value
			}
		}
	}
}

// extent returns how far left and right a convex polygon reaches between two heights.
func extent(corners []mgl64.Vec2, bottom, top float64) (left, right float64) {
	left, right = math.Inf(1), math.Inf(-1)
	for i := range corners {
		a, b := &corners[i], &corners[(i+1)%len(corners)]
		if a[1] > b[1] {
			a, b = b, a
		}
		if b[1] < bottom || a[1] > top {
			continue
		}
		from, to := a[0], b[0]
		if a[1] < bottom {
			from += (b[0] - a[0]) * (bottom - a[1]) / (b[1] - a[1])
		}
		if b[1] > top {
			to -= (b[0] - a[0]) * (b[1] - top) / (b[1] - a[1])
		}
		left, right = min(left, from, to), max(right, from, to)
	}
	return left, right
}

// merge takes in the current occluder.
func (r *raster) merge(entity uint32) {
	for y := r.touched.Min.Y; y < r.touched.Max.Y; y++ {
		for i, end := y*r.size.X+r.touched.Min.X, y*r.size.X+r.touched.Max.X; i < end; i++ {
			if own := r.own[i]; own > r.nearness[i] && own != unset {
				r.nearness[i], r.by[i] = own, entity
			}
			r.own[i] = unset
		}
	}
}
