// Package occlusion is the feature that drops what is wholly behind other things. Each view draws its
// largest solid objects into a coarse depth buffer, on the CPU and in the same frame, and tests the
// rest against that. It changes no pixel.
package occlusion

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// An occluder's radius is at least this share of the viewport's height.
	leastSize = 1.0 / 16
	// A view's occluders may have freeTriangles, and one more for each drawnPerTriangle that it would draw, up to mostTriangles.
	freeTriangles, drawnPerTriangle, mostTriangles = 512, 64, 1 << 15
	// Past fewTriangles, an occluder's radius in pixels, squared, is at least leastWorth for each of them.
	fewTriangles, leastWorth = 128, 8
	mostOccluders            = 128
)

type occlusion struct {
	tree     *rendertree.Tree
	assets   *resources.Assets
	surfaces surfaces
	views    []*views.RenderView
	// cullers is indexed by view.
	cullers []culler
}

// New returns the feature.
func New(tree *rendertree.Tree, assets *resources.Assets) feature.Feature {
	o := &occlusion{tree: tree, assets: assets, surfaces: surfaces{all: map[surfaceKey]*surface{}}}
	cull := func(v *views.RenderView) { o.cullers[v.Index].run(o, v) }
	return feature.Feature{Select: func(all []*views.RenderView) {
		o.views, o.cullers = all, arrays.Lengthened(o.cullers, len(all))
		views.Each(tree.Pool, all, cull)
		o.surfaces.trim(assets.FrameNumber)
	}}
}

// role is what a view may do with a drawable.
type role struct {
	// known says that the rest is filled in.
	known bool
	// hideable says that it has no effect when it is behind something.
	hideable bool
	// front and back say which sides of its triangles hide what is behind them.
	front, back bool
}

// culler holds the memory for one view.
type culler struct {
	*occlusion
	raster raster
	// roles is indexed by drawable.
	roles      []role
	candidates []candidate
}

type candidate struct {
	culling.Item
	triangles int
	// worth is the pixels that it may cover for each triangle.
	worth, distance float64
}

// run culls a view of what is opaque, and the view of what blends that follows it.
func (c *culler) run(o *occlusion, v *views.RenderView) {
	if c.occlusion = o; v.Step.Action != plan.DrawOpaque || !suits(v) {
		return
	}
	blended := c.blendedAfter(v)
	if len(v.Items) < 2 && blended == nil || !c.findOccluders(v) || !c.keepsDepth(v) {
		return
	}
	c.raster.start(&v.Camera, v.Viewport.Size())
	for i := range c.candidates {
		c.draw(v, &c.candidates[i].Item)
	}
	if c.dropHidden(v); blended != nil && suits(blended) && c.keepsDepth(blended) {
		c.dropHidden(blended)
	}
}

func suits(v *views.RenderView) bool {
	return v.Step.Occlusion && v.HasDepth && !v.Shadow && !v.Unculled && !v.Camera.Surround && len(v.Items) > 0
}

// keepsDepth reports whether depth in a view only ever comes nearer, and decides what shows.
// It reads every material, so it is asked last.
func (c *culler) keepsDepth(v *views.RenderView) bool {
	return !slices.ContainsFunc(v.Drawables, func(id arbiter.ID) bool {
		for _, s := range c.tree.Drawables[id].Material.Passes(v.Step, shader.ForMeshes) {
			if s.Stencil != (asset.Stencil{}) || s.DepthWrite == asset.On && !views.TestsDepth(&s) {
				return true
			}
		}
		return false
	})
}

// blendedAfter returns the view that draws what blends over the same depths, or nil.
func (c *culler) blendedAfter(v *views.RenderView) *views.RenderView {
	for _, next := range c.views[v.Index+1:] {
		switch step := next.Step; {
		case step.Sky && step.State.DepthWrite != asset.On:
		case step.Action == plan.DrawBlended && !next.Idle && next.Visible == v.Visible && step.Target == v.Step.Target &&
			next.Layer == v.Layer && next.Viewport == v.Viewport && len(next.ExtensionDraws) == 0:
			return next
		default:
			return nil
		}
	}
	return nil
}

// forgetRoles drops those of the last view.
func (c *culler) forgetRoles(v *views.RenderView) {
	c.roles = arrays.Lengthened(c.roles, len(c.tree.Drawables))
	for _, id := range v.Drawables {
		c.roles[id] = role{}
	}
}

func (c *culler) roleOf(v *views.RenderView, id arbiter.ID) *role {
	r := &c.roles[id]
	if r.known {
		return r
	}
	mesh, m := c.tree.Drawables[id].Mesh, c.tree.Drawables[id].Material
	mentions := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return c.assets.Mentions(m, name) })
	}
	// Clouds share a budget of points, so one that is dropped would change the others.
	r.known, r.hideable = true, mesh.Topology != asset.Points && !mentions("frag_depth", "read_write") && !m.LeavesBounds
	solid := r.hideable && mesh.Topology == asset.Triangles && len(mesh.Geometry.Positions) > 0 && mesh.Pages == nil &&
		m.AlphaMode == asset.Opaque && m.Billboard == 0 && v.Plain(m) && !mentions("displace", "discard", "sample_mask")
	for _, s := range m.Passes(v.Step, shader.ForMeshes) {
		r.hideable = r.hideable && views.TestsDepth(&s) && s.DepthBias == 0
		r.front, r.back = r.front || s.Cull != asset.CullFront, r.back || s.Cull != asset.CullBack
	}
	r.front, r.back = r.front && solid && r.hideable, r.back && solid && r.hideable
	return r
}

// findLarge lists the items whose objects look large enough to be occluders. Most views have many
// items and few of those, so this loop makes no call, and its cache misses overlap.
func (c *culler) findLarge(v *views.RenderView) {
	eye := &v.Camera
	// An object that is just large enough is this many radii deep. In an orthographic view all are at 1.
	radii, back, start := float32(1/(2*eye.HalfHeight*leastSize)), affine.Narrow(eye.Back), float32(eye.Back.Dot(eye.Position))
	if eye.Orthographic {
		back, start = mgl32.Vec3{}, 1
	}
	c.candidates = c.candidates[:0]
	for i, x, y, z := 0, back[0], back[1], back[2]; i < len(v.Items); i++ {
		if s := c.tree.RoughSphere(v.Items[i].Object); s.Radius*radii >= start-x*s.X-y*s.Y-z*s.Z {
			c.candidates = append(c.candidates, candidate{Item: v.Items[i]})
		}
	}
}

func (c *culler) trianglesOf(item *culling.Item) int {
	mesh := c.tree.Drawables[item.Kind.Drawable()].Mesh
	if item.Piece != 0 {
		return mesh.Piece(item.Piece).Triangles
	}
	return int(mesh.Vertices.Count / 3)
}

// findOccluders picks those that hide the most for their triangles, nearest first, and reports whether there are any.
func (c *culler) findOccluders(v *views.RenderView) bool {
	c.findLarge(v)
	c.forgetRoles(v)
	c.candidates = slices.DeleteFunc(c.candidates, func(o candidate) bool {
		r := c.roleOf(v, o.Kind.Drawable())
		return !r.front && !r.back || o.Kind.Pose() != 0 || o.Kind&culling.Cut != 0
	})
	if len(c.candidates) == 0 {
		return false
	}
	for i := range c.candidates {
		o := &c.candidates[i]
		x, y, z, size := v.Sphere(&o.Item)
		if o.triangles, o.distance = c.trianglesOf(&o.Item), -v.Camera.ToLocal(mgl64.Vec3{x, y, z})[2]; !v.Camera.Orthographic {
			size /= max(o.distance, size/v.Camera.HalfDiagonal())
		}
		size *= v.Camera.PixelsPerMetre(v.Viewport.Dy())
		o.worth = size * size / float64(o.triangles)
	}
	c.candidates = slices.DeleteFunc(c.candidates, func(o candidate) bool { return o.triangles > fewTriangles && o.worth < leastWorth })
	drawn := 0
	for i := range v.Items {
		drawn += c.trianglesOf(&v.Items[i])
	}
	slices.SortStableFunc(c.candidates, func(a, b candidate) int { return cmp.Compare(b.worth, a.worth) })
	budget, count := min(freeTriangles+drawn/drawnPerTriangle, mostTriangles), 0
	c.candidates = slices.DeleteFunc(c.candidates, func(o candidate) bool {
		if o.triangles > budget || count == mostOccluders {
			return true
		}
		budget, count = budget-o.triangles, count+1
		return false
	})
	slices.SortStableFunc(c.candidates, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	return len(c.candidates) > 0
}

func (c *culler) draw(v *views.RenderView, item *culling.Item) {
	x, y, z, radius := v.Sphere(item)
	if _, hidden := c.raster.hides(mgl64.Vec3{x, y, z}, radius, 0); hidden {
		return
	}
	mesh, r := c.tree.Drawables[item.Kind.Drawable()].Mesh, c.roleOf(v, item.Kind.Drawable())
	o := occluder{surface: c.surfaces.get(mesh, item.Piece, c.assets.FrameNumber), front: r.front, back: r.back, entity: item.Entity}
	if item.Kind&rendertree.Mirrored != 0 {
		o.front, o.back = o.back, o.front
	}
	o.positions, _ = mesh.Triangles(item.Piece)
	c.tree.Matrix(item.Object, &o.world)
	c.raster.draw(&o)
}

func (c *culler) dropHidden(v *views.RenderView) {
	c.forgetRoles(v)
	v.Counts.Hidden = v.Drop(func(item *culling.Item) bool {
		x, y, z, radius := v.Sphere(item)
		by, hidden := c.raster.hides(mgl64.Vec3{x, y, z}, radius, math.Max(float64(v.Margin), 1))
		if hidden = hidden && c.roleOf(v, item.Kind.Drawable()).hideable && (v.Marked == nil || !v.Marked(item)); hidden {
			v.Hidden = append(v.Hidden, views.Hidden{Object: item.Object, By: by})
		}
		return hidden
	})
}
