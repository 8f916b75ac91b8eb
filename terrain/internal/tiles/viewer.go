package tiles

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// usualPixels is the PixelsPerMetre at which quads split at Detail times their side:
	// that of 1,024 pixels across 80°.
	usualPixels = 610
	// leastSplit leaves room to morph, which takes split-1 sides.
	leastSplit = 1.5
	mostViews  = 64
	nearPlane  = 4
)

// viewer is a camera, and the quads that are chosen for it. Its views, such as its shadow
// maps, draw parts of the same surface.
type viewer struct {
	eye   extension.Eye
	views []view
	// whole is all that it sees, of which a crop has a part.
	whole view

	// origin is its position in the terrain's space, and foot the place under that.
	origin mgl64.Vec3
	foot   heightfield.Foot
	// lowered is how far under its place the terrain is drawn.
	lowered float64
	// Distances are the greatest along any axis of the cube, times weight, and at least
	// above. They are in the root's cells, from cube.
	cube, weight mgl64.Vec3
	above        float64
	// A quad splits within this many of its sides.
	split, fullSplit float64

	// nodes are the tree by levels, of which the one being chosen starts at next.
	nodes []node
	next  int
	// stalled has the points of the cube that touch a quad of the level before which could
	// not split, and stalling gathers them for the level after.
	stalled, stalling map[[3]int32]bool
}

// view is what an eye sees, in the terrain's space.
type view struct {
	extension.View
	planes [6]mgl64.Vec4
	// A planet's horizon is at an angle from toward, whose cosine and sine are in horizon.
	toward  mgl64.Vec3
	horizon [2]float64
	// texel is the size of those of a sun's shadow map, and otherwise zero.
	texel float64
	// The view draws count instances from first.
	first, count int
}

// gather groups the frame's views by their viewers, and reports whether those have changed.
func (g *ground) gather(views []extension.View) (changed bool) {
	before := len(g.viewers)
	g.viewers = g.viewers[:0]
	for _, given := range views {
		var v *viewer
		for i := range g.viewers {
			if other := &g.viewers[i]; other.eye == given.Viewer && len(other.views) < mostViews {
				v = other
			}
		}
		if v == nil {
			g.viewers = slices.Grow(g.viewers, 1)[:len(g.viewers)+1] // with the last frame's memory
			v = &g.viewers[len(g.viewers)-1]
			origin := mgl64.TransformCoordinate(given.Viewer.Position, g.local)
			changed = changed || v.eye != given.Viewer || v.origin != origin
			g.place(v, given.Viewer, origin)
		}
		v.views = append(v.views, g.viewOf(given, g.world, g.local))
	}
	return changed || before != len(g.viewers)
}

func (g *ground) place(v *viewer, eye extension.Eye, origin mgl64.Vec3) {
	if v.stalled == nil {
		v.stalled, v.stalling = map[[3]int32]bool{}, map[[3]int32]bool{}
	}
	v.eye, v.views, v.origin, v.foot, v.lowered = eye, v.views[:0], origin, g.FootOf(origin), 0
	v.whole = g.viewOf(extension.View{Eye: eye}, g.world, g.local)
	v.cube, v.weight = g.Cube(v.foot.Face, 0, v.foot.At.X(), v.foot.At.Y()), mgl64.Vec3{1, 1, 1}
	if !g.Planet() {
		v.weight = mgl64.Vec3{g.Step.X(), 0, g.Step.Y()}.Mul(1 / g.Spacing(0))
	}
	v.fullSplit = g.Detail * eye.PixelsPerMetre / usualPixels
	if eye.Orthographic {
		// All the ground is as far away as would make it this large in perspective.
		v.weight, v.fullSplit, v.above = mgl64.Vec3{}, g.Detail, usualPixels/(eye.PixelsPerMetre*mgl64.ExtractMaxScale(g.world))/g.Spacing(0)
	}
}

func (g *ground) viewOf(given extension.View, world, local mgl64.Mat4) view {
	v := view{View: given, horizon: [2]float64{-1, 0}}
	turn, shift := world.Mat3().Transpose(), world.Col(3).Vec3()
	for i, plane := range given.Eye.Planes {
		v.planes[i] = turn.Mul3x1(plane.Vec3()).Vec4(plane.Vec3().Dot(shift) + plane.W())
	}
	if given.Shadow && given.Eye.Orthographic {
		v.texel = 1 / (given.Eye.PixelsPerMetre * mgl64.ExtractMaxScale(world))
	}
	switch position := mgl64.TransformCoordinate(given.Eye.Position, local); {
	case !g.Planet() || given.Shadow:
	case given.Eye.Orthographic:
		v.toward, v.horizon = mgl64.TransformNormal(given.Eye.Planes[nearPlane].Vec3(), local).Normalize().Mul(-1), [2]float64{0, 1}
	case position.Len() > g.floor:
		cosine := g.floor / position.Len()
		v.toward, v.horizon = position.Normalize(), [2]float64{cosine, math.Sqrt(1 - cosine*cosine)}
	}
	return v
}

// hover finds a viewer's height above the finest ground that is ready beneath it. One
// height for all quads keeps the distances of neighbours alike.
func (g *ground) hover(v *viewer) {
	if v.split = max(leastSplit, v.fullSplit*g.detail); v.eye.Orthographic {
		return
	}
	perMetre := 1 / g.Spacing(0)
	if g.Planet() {
		perMetre *= v.cube.Len() / float64(g.TileCells()/2)
	}
	for t := g.roots[v.foot.Face]; t.ready(); {
		x, y := g.Nearest(v.foot, t.Level)
		v.above = math.Abs(v.foot.Height-g.Surface(t.patch, x, y)) * perMetre
		q := t.quadrantAt(x, y)
		if v.sidesTo(t, q) >= v.split {
			return
		}
		t = t.children[q]
	}
}

func (t *tile) quadrantAt(x, y float64) int {
	half := t.Cells / 2
	return (int(x)-t.X)/half + (int(y)-t.Y)/half*2
}

// side returns that of the tile's quads, in the root's cells.
func (t *tile) side() float64 { return float64(t.Cells/2) / float64(int(1)<<t.Level) }

// sidesTo returns the distance to a quad, in its own sides.
func (v *viewer) sidesTo(t *tile, quadrant int) float64 {
	q, d := &t.quads[quadrant], v.above
	for axis, at := range v.cube {
		if low := (q.low[axis] - at) * v.weight[axis]; low > d {
			d = low
		} else if high := (at - q.high[axis]) * v.weight[axis]; high > d {
			d = high
		}
	}
	return d / t.side()
}

// pastHorizon reports whether the planet hides a box.
func (v *view) pastHorizon(b *bound) bool {
	return v.horizon[1] > 0 && v.toward.Dot(b.Axes[1]) < v.horizon[0]*b.lean[0]-v.horizon[1]*b.lean[1]
}

// frames reports whether a box may be within the view's planes, and whether all of it is.
func (v *view) frames(b *heightfield.Box) (some, all bool) {
	all = true
	for i := range v.planes {
		p := &v.planes[i]
		dot := func(d *mgl64.Vec3) float64 { return p[0]*d[0] + p[1]*d[1] + p[2]*d[2] }
		inside := dot(&b.Middle) + p[3]
		reach := math.Abs(dot(&b.Axes[0]))*b.Half[0] + math.Abs(dot(&b.Axes[1]))*b.Half[1] + math.Abs(dot(&b.Axes[2]))*b.Half[2]
		if inside < -reach {
			return false, false
		}
		all = all && inside > reach
	}
	return true, all
}

// underfoot returns how far a viewer is above its drawn ground, at least, and the leaf there.
func (g *ground) underfoot(v *viewer) (height float64, leaf *node) {
	for first := 4 * v.foot.Face; ; first = int(leaf.children) {
		t := v.nodes[first].tile
		x, y := g.Nearest(v.foot, t.Level)
		if leaf = &v.nodes[first+t.quadrantAt(x, y)]; leaf.children != 0 {
			continue
		}
		top := g.Surface(t.patch, x, y)
		if t.parent != nil {
			top = max(top, g.Surface(t.parent.patch, x/2, y/2))
		}
		return v.foot.Height - top, leaf
	}
}

// isOver reports whether a viewer is in perspective, and within the terrain's edges.
func (g *ground) isOver(v *viewer) bool {
	return !v.eye.Orthographic && (g.Planet() || min(v.foot.At.X(), v.foot.At.Y(), g.Extent.X()-v.foot.At.X(), g.Extent.Y()-v.foot.At.Y()) > 0)
}

// nearOf returns the distance to a viewer's near plane, in the terrain's metres.
func (g *ground) nearOf(v *viewer) float64 {
	return -v.eye.Planes[nearPlane].Dot(v.eye.Position.Vec4(1)) / mgl64.ExtractMaxScale(g.world)
}

// chooseUnder is like choose, and keeps the viewers over the ground. A coarse quad that
// stands in for a valley may lie above one that is in it, which would then see through
// the terrain from below. For that viewer, it is drawn lower until its tiles come.
func (g *ground) chooseUnder() {
	for i := range g.viewers {
		g.lower(&g.viewers[i], 0)
	}
	// Lowering changes what is in view, and so perhaps the quad.
	for range 3 {
		g.choose()
		lowered := false
		for i := range g.viewers {
			v := &g.viewers[i]
			height, leaf := g.underfoot(v)
			t := leaf.tile
			if by := 4*g.nearOf(v) + g.Spacing(t.Level)/256 - height; by > v.lowered && g.isOver(v) && t.Level < g.Finest && v.sidesTo(t, int(leaf.quadrant)) < v.split {
				g.lower(v, by)
				lowered = true
			}
		}
		if !lowered {
			return
		}
	}
}

func (g *ground) lower(v *viewer, by float64) {
	if by == v.lowered {
		return
	}
	v.lowered = by
	up := g.Up(v.origin).Mul(by)
	world, local := g.world.Mul4(mgl64.Translate3D(up.Mul(-1).Elem())), mgl64.Translate3D(up.Elem()).Mul4(g.local)
	for i := range v.views {
		v.views[i] = g.viewOf(v.views[i].View, world, local)
	}
}
