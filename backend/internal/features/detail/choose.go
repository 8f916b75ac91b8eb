package detail

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/simplify"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// A mesh whose radius in pixels, squared, is over this for each triangle is drawn whole: its pixels
// then cost more than its triangles do. So a scene of simple shapes never makes levels.
const largeTriangles = 4

const (
	// A shadow map allows this many texels of error for each pixel that a view does. Its texels are mostly the larger.
	texelsPerPixel = 0.5
	// An object of under smallRadius, in pixels or texels, may have more error the smaller it is, up to these
	// factors. A shadow map's filter hides that, and so does a second sample.
	smallRadius, smallInShadows, smallInSamples = 40, 3, 1.75
)

// part is a [simplify.Part] whose levels are pieces of a mesh.
type part struct {
	center, half mgl64.Vec3
	radius       float64
	// errors has one for each level, whose pieces follow from firstLevel. Whole is the piece of all
	// its triangles, if it has no children.
	errors            []simplify.Error
	firstLevel, whole uint32
	children          []part
}

func newPart(from *simplify.Part, pieces *resources.Pieces, root bool) part {
	p := part{center: affine.Widen(from.Center), half: affine.Widen(from.Half), radius: float64(from.Radius)}
	piece := resources.Piece{Triangles: from.Count / 3, Partial: !root, Center: from.Center, Radius: from.Radius, First: from.First}
	for i := range from.Children {
		p.children = append(p.children, newPart(&from.Children[i], pieces, false))
	}
	if !root && p.children == nil {
		p.whole, pieces.List = uint32(len(pieces.List)), append(pieces.List, piece)
	}
	p.firstLevel = uint32(len(pieces.List))
	for i := range from.Levels {
		level := &from.Levels[i]
		piece.Geometry, piece.Triangles = &level.Geometry, level.Primitives()
		piece.Level = max(piece.Level+1, int(math.Round(math.Log2(float64(from.Count/3)/float64(max(piece.Triangles, 1))))))
		p.errors, pieces.List = append(p.errors, level.Error), append(pieces.List, piece)
	}
	return p
}

// chooser picks the pieces of one view.
type chooser struct {
	view *views.RenderView
	// wanted are the meshes whose levels it lacked, and done says that it lacked none.
	wanted []*resources.Mesh
	done   bool
	// sources is indexed by drawable. It has nil for those that can have no levels.
	sources []*source
	chosen  []culling.Item

	// eye is the camera whose pixels count. A metre from it, the error may be this many metres.
	// That of a small object may be up to leeway times as much.
	eye             *camera.Camera
	allowed, leeway float64

	// The rest describe the current object. It is rigid if its parts are where its matrix says.
	item                   culling.Item
	world                  affine.Matrix
	scale, distance, slack float64
	rigid, shapeOnly       bool
	// cut is nil unless a plane crosses it.
	cut *views.Cut
}

func (c *chooser) run(d *detail, v *views.RenderView) {
	if c.done || v.Step.Detail == 0 || !slices.ContainsFunc(v.Drawables, func(id arbiter.ID) bool { return resources.PartOf[*source](d.tree.Drawables[id].Mesh) != nil }) {
		return
	}
	c.view, c.eye, c.wanted, c.chosen = v, &v.Viewer, c.wanted[:0], c.chosen[:0]
	pixels := v.Viewer.PixelsPerMetre(v.ViewerHeight)
	switch c.allowed, c.leeway = v.Step.Detail/pixels, 1; {
	case v.Shadow:
		// A map's own texels count, so that it can be kept while the viewer moves.
		c.eye, pixels = &v.Camera, v.Camera.PixelsPerMetre(v.Viewport.Dy())
		c.allowed, c.leeway = v.Step.Detail*texelsPerPixel/pixels, smallInShadows
	case v.SecondSample:
		c.leeway = smallInSamples
	}
	c.sources = arrays.Resized(c.sources, len(d.tree.Drawables))
	for _, id := range v.Drawables {
		drawable := &d.tree.Drawables[id]
		// A shader that moves vertices may need every one of them.
		if s := resources.PartOf[*source](drawable.Mesh); s != nil && s.ordered != d.assets.FrameNumber && !d.assets.MovesVertices(drawable.Material) {
			c.sources[id] = s
		}
	}
	for _, c.item = range v.Items {
		if s := c.sources[c.item.Kind.Drawable()]; s == nil || c.item.Piece != 0 || !c.choose(d, s, pixels) {
			c.chosen = append(c.chosen, c.item)
		}
	}
	v.Items, c.chosen, c.done, v.HasPieces = c.chosen, v.Items, len(c.wanted) == 0, true
	clear(c.sources)
}

// choose adds the pieces of the current object, unless it must be drawn whole.
func (c *chooser) choose(d *detail, s *source, pixels float64) bool {
	t, o := d.tree, c.item.Object
	drawable := &t.Drawables[c.item.Kind.Drawable()]
	posed, capped := c.item.Kind.Pose() != 0, len(c.view.Caps(&c.item)) > 0
	if capped && (posed || s.triangles <= simplify.PartTriangles) || d.sparing && drawable.Users() < fewUses && o.Instance == rendertree.None {
		return false
	}
	center, radius, fine := t.RoughSphere(o).Unpadded()
	if !fine || s.triangles > simplify.PartTriangles {
		center, radius = t.Sphere(o, &c.world)
	}
	c.scale, c.distance = radius/drawable.Bounds.Radius, c.distanceTo(center, radius)
	size := radius * pixels / c.distance
	if c.slack = min(max(smallRadius/size, 1), c.leeway); s.triangles <= simplify.PartTriangles && size*size > float64(largeTriangles*s.triangles) {
		return false
	}
	if s.root == nil {
		if last := len(c.wanted) - 1; last < 0 || c.wanted[last] != drawable.Mesh {
			c.wanted = append(c.wanted, drawable.Mesh)
		}
		return false
	}
	c.rigid, c.shapeOnly = !posed && drawable.Material.Billboard == 0, c.view.Shadow && !posed && drawable.Material.AlphaMode != asset.Mask
	if c.cut = nil; capped && s.root.children == nil {
		return false
	}
	if c.item.Kind&culling.Cut != 0 {
		c.cut = c.view.Cuts[o]
	}
	if capped {
		c.item.Piece = s.empty
		c.chosen = append(c.chosen, c.item)
	}
	c.add(s.root, c.distance, c.cut != nil)
	return true
}

// distanceTo returns how many times smaller than at a metre the nearest of a sphere looks.
func (c *chooser) distanceTo(center mgl64.Vec3, radius float64) float64 {
	if c.eye.Orthographic {
		return 1
	}
	return rendertree.Larger(c.eye.Distance(center[0], center[1], center[2])-radius, 0)
}

// add adds the coarsest level of a part that will do, or else its children. Where a plane crosses it, caps need all its triangles.
func (c *chooser) add(p *part, distance float64, crossed bool) {
	allowed := float32(c.allowed * c.slack * distance / c.scale)
	if c.item.Kind &^= culling.Cut; crossed || c.cut != nil && c.cut.Opened {
		c.item.Kind |= culling.Cut
	}
	// A sun's map has both sides of every triangle, so no light gets through a gap beside a cap.
	if crossed && len(c.cut.Caps) > 0 && (!c.view.Shadow || !c.eye.Orthographic) {
		allowed = -1
	}
	c.item.Piece = p.whole
	for i, e := range slices.Backward(p.errors) {
		if e.Look <= allowed || c.shapeOnly && e.Shape <= allowed {
			c.item.Piece = p.firstLevel + uint32(i)
			break
		}
	}
	if c.item.Piece != 0 || p.children == nil {
		c.chosen = append(c.chosen, c.item)
		return
	}
	c.view.HasParts = true
	for i := range p.children {
		child := &p.children[i]
		if !c.rigid {
			c.add(child, distance, crossed)
			continue
		}
		x, y, z := c.world.Apply(child.center.Elem())
		center, radius, fate := mgl64.Vec3{x, y, z}, child.radius*c.scale, views.Whole
		if crossed {
			fate = c.view.OfBox(c.item.Entity, &c.world, child.center, child.half)
		}
		if sphere, _ := spatial.Enclose(x, y, z, radius); fate != views.Gone && c.view.Visible.Holds(&sphere) {
			c.add(child, c.distanceTo(center, radius), fate == views.Crossed)
		}
	}
}
