package transparency

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/plan"
)

const (
	// mostPairs is how many pairs of objects are tried. Any more are taken to be out of order.
	mostPairs = 1 << 20
	// mostLoose is the most vertices of lines or points that are worth drawing for each layer.
	mostLoose = 1 << 16
	// mostCounted is the most triangles of a view whose overlap is worked out.
	mostCounted = 1 << 14
)

// tangle finds the objects of a view that sorting may have left out of order at some pixel.
type tangle struct {
	tree   *rendertree.Tree
	assets *resources.Assets

	// within has those, and all that they overlap. The view's other items come before or after them.
	before, within, after []culling.Item
	// layers is the most surfaces that those can put over one pixel, and pixels hold them all.
	layers int
	pixels image.Rectangle

	objects []object
	overlap overlap
}

// object is what is known of an item.
type object struct {
	traits
	pixels image.Rectangle
	taken  bool
	// box is measured only when it is needed.
	box      box
	measured bool
}

type traits struct {
	// peels says that it can be drawn layer by layer, and layers is how many it has at most.
	peels  bool
	layers int
	// knotted says that it may be out of order by itself. Sprites are in order among themselves, or too thin to matter.
	knotted, sprite bool
	ground          bool
	// passes is zero unless its overlap can be worked out. Culled says that they all drop back faces.
	passes int
	culled bool
}

func (t *tangle) traitsOf(v *views.RenderView, item *culling.Item) traits {
	d := v.Drawable(item)
	m := d.Material
	if m.Shading == asset.ShadowOnly {
		return traits{ground: true}
	}
	if t.assets.HasEffects(m) || t.assets.Mentions(m, "frag_depth") || d.Mesh.Topology != asset.Triangles && max(int(d.Mesh.Vertices.Count), len(d.Mesh.Pages)*resources.PageSize) > mostLoose {
		return traits{}
	}
	own := traits{peels: true, culled: true}
	for _, s := range m.Passes(v.Step, shader.ForMeshes) {
		if !views.TestsDepth(&s) || s.DepthWrite == asset.On {
			return traits{}
		}
		own.layers, own.culled = own.layers+1, own.culled && s.Cull == asset.CullBack
		own.knotted = own.knotted || s.Cull == asset.CullNone && !m.DoubleSided
	}
	flat, rigid := isFlat(d.Mesh), item.Kind.Pose() == 0 && !t.assets.MovesVertices(m)
	switch convex := flat && rigid || t.assets.Convex(d.Mesh, m, item.Kind.Pose() != 0); {
	case d.Mesh.Topology != asset.Triangles:
		own.layers, own.sprite, own.knotted = plan.MaxBlendLayers, true, false
	case !convex:
		if rigid && m.Billboard == 0 && len(d.Mesh.Geometry.Positions) > 0 {
			own.passes = own.layers
		}
		own.layers, own.knotted = own.layers*int(d.Mesh.Vertices.Count/3), true
	case flat:
		own.sprite, own.knotted = m.Billboard != 0, false
	case own.knotted || m.DoubleSided:
		own.layers *= 2
	}
	return own
}

// find reports whether any of a view's items need peeling.
func (t *tangle) find(v *views.RenderView) bool {
	t.objects = arrays.Resized(t.objects, len(v.Items))
	surfaces := 0
	for i := range v.Items {
		if item := &v.Items[i]; i > 0 && item.Kind == v.Items[i-1].Kind {
			t.objects[i] = object{traits: t.objects[i-1].traits}
		} else {
			t.objects[i] = object{traits: t.traitsOf(v, item)}
		}
		if o := &t.objects[i]; o.peels && !o.sprite {
			surfaces++
		}
	}
	if surfaces == 0 {
		return false
	}
	t.place(v)
	pixels := v.Viewport
	if surfaces*len(v.Items) <= mostPairs {
		pixels = t.outOfOrder(v)
	}
	return !pixels.Empty() && t.gather(v, pixels)
}

// place gives the objects their pixels. The first few small ones get a tighter count of their layers.
func (t *tangle) place(v *views.RenderView) {
	room := mostCounted
	for i := range v.Items {
		item, o := &v.Items[i], &t.objects[i]
		o.pixels = v.Footprint(item)
		mesh := v.Drawable(item).Mesh
		if o.passes == 0 || mesh.Geometry.Primitives() > room {
			continue
		}
		room -= mesh.Geometry.Primitives()
		var world affine.Matrix
		t.tree.Matrix(item.Object, &world)
		side := 0
		if o.culled {
			side = cmp.Compare(world.Determinant(), 0)
		}
		if most, ok := t.overlap.most(mesh, &world, &v.Camera, side); ok {
			o.layers, o.knotted = min(o.layers, o.passes*max(most, 1)), most > 1
		}
	}
}

// outOfOrder returns pixels that hold all those whose order may be wrong.
func (t *tangle) outOfOrder(v *views.RenderView) (pixels image.Rectangle) {
	for i := range t.objects {
		o := &t.objects[i]
		if o.knotted {
			pixels = pixels.Union(o.pixels)
		}
		for j := 0; j < len(t.objects) && o.layers > 0 && !o.sprite; j++ {
			other := &t.objects[j]
			if other.layers == 0 || j <= i && !other.sprite || !o.pixels.Overlaps(other.pixels) {
				continue
			}
			switch first, second := t.measure(v, min(i, j)), t.measure(v, max(i, j)); {
			case first.inPlaneWith(second):
				// Rounding would decide between them at each pixel, so two that overlap keep the sorted order.
				if first.overlaps(second) {
					o.peels, other.peels = false, false
				}
			case !first.isBehind(second, &v.Camera):
				pixels = pixels.Union(o.pixels.Intersect(other.pixels))
			}
		}
	}
	return pixels
}

func (t *tangle) measure(v *views.RenderView, i int) *box {
	o := &t.objects[i]
	if !o.measured {
		o.box, o.measured = boxOf(t.tree, v, &v.Items[i]), true
	}
	return &o.box
}

// gather takes the objects that touch some pixels, then those that touch them, and so on. It reports whether there is anything to order.
func (t *tangle) gather(v *views.RenderView, pixels image.Rectangle) bool {
	const mostRounds = 4
	t.layers, t.pixels = 0, image.Rectangle{}
	for round, grown := 1, true; grown; round++ {
		if grown = false; round == mostRounds {
			pixels = v.Viewport
		}
		for i := range t.objects {
			if o := &t.objects[i]; o.peels && !o.taken && o.pixels.Overlaps(pixels) {
				o.taken, grown, pixels = true, true, pixels.Union(o.pixels)
				t.pixels, t.layers = t.pixels.Union(o.pixels), min(t.layers+o.layers, math.MaxInt32)
			}
		}
	}
	// The others keep their order among themselves, but for a ground, which is under everything.
	first, last := slices.IndexFunc(t.objects, func(o object) bool { return o.taken }), len(t.objects)-1
	for last > first && !t.objects[last].taken {
		last--
	}
	t.before, t.within, t.after = t.before[:0], t.within[:0], t.after[:0]
	for i, item := range v.Items {
		switch o := &t.objects[i]; {
		case o.taken:
			t.within = append(t.within, item)
		case o.ground || i < (first+last+1)/2:
			t.before = append(t.before, item)
		default:
			t.after = append(t.after, item)
		}
	}
	return t.layers > 1
}
