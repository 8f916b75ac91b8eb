package transparency

import (
	"cmp"
	"image"
	"slices"

	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
)

const (
	// mostPairs is how many pairs of objects are tried. Any more are taken to be out of order.
	mostPairs = 1 << 20
	// fewObjects have their layers counted place by place.
	fewObjects = 256
	// ranks is how many objects can lie one on another, and still be peeled.
	ranks = 8
	// mostCounted is the most triangles of a view whose overlap is worked out.
	mostCounted = 1 << 14
)

// tangle finds the objects of a view that sorting may have left out of order at some pixel.
type tangle struct {
	tree   *rendertree.Tree
	assets *resources.Assets

	// within has those, and all that they overlap, by rank. The view's other items come before or after them.
	within        [ranks][]culling.Item
	before, after []culling.Item
	// layers is the most surfaces that those can put over one pixel, and pixels hold them all.
	layers int
	pixels image.Rectangle

	objects []object
	taken   []*object
	flat    []flatObject
	overlap overlap
}

// object is what is known of an item.
type object struct {
	traits
	pixels image.Rectangle
	taken  bool
	// rank is how many objects it lies on. It is drawn that much nearer.
	rank int
	// box is measured only when it is needed.
	box      views.Box
	measured bool
}

type flatObject struct {
	plane float64
	*object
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
	} else {
		t.keepPlanes(v)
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
		if o.knotted || o.glass {
			pixels = pixels.Union(o.pixels)
		}
		for j := 0; j < len(t.objects) && o.layers > 0 && !o.sprite; j++ {
			if other := &t.objects[j]; other.layers > 0 && (j > i || other.sprite) && o.pixels.Overlaps(other.pixels) && !t.inOrder(v, min(i, j), max(i, j)) {
				pixels = pixels.Union(o.pixels.Intersect(other.pixels))
			}
		}
	}
	return pixels
}

// inOrder reports whether sorting is enough for two objects. Where one lies on the other, rounding would
// decide between them at each pixel, so the second gets a higher rank.
func (t *tangle) inOrder(v *views.RenderView, i, j int) bool {
	first, second := t.measure(v, i), t.measure(v, j)
	if under, over := &t.objects[i], &t.objects[j]; (first.LiesOn(second) || second.LiesOn(first)) && !under.biased && !over.biased {
		over.rank = max(over.rank, under.rank+1)
		over.peels = over.peels && over.rank < ranks
	}
	return first.InPlaneWith(second) && second.InPlaneWith(first) || first.IsBehind(second, &v.Camera)
}

// keepPlanes stands in for ranks where the pairs are too many to try. Flat objects that share a plane keep the sorted order.
func (t *tangle) keepPlanes(v *views.RenderView) {
	t.flat = t.flat[:0]
	for i := range t.objects {
		if o := &t.objects[i]; o.peels && !o.sprite && !o.glass && isFlat(v.Drawable(&v.Items[i]).Mesh) {
			if plane, ok := t.measure(v, i).Plane(&v.Camera); ok {
				t.flat = append(t.flat, flatObject{plane, o})
			}
		}
	}
	slices.SortFunc(t.flat, func(a, b flatObject) int { return cmp.Compare(a.plane, b.plane) })
	for i := 1; i < len(t.flat); i++ {
		if a, b := t.flat[i-1], t.flat[i]; a.box.InPlaneWith(&b.box) {
			a.peels, b.peels = false, false
		}
	}
}

func (t *tangle) measure(v *views.RenderView, i int) *views.Box {
	o := &t.objects[i]
	if !o.measured {
		o.box, o.measured = v.Box(&v.Items[i]), true
	}
	return &o.box
}

// gather takes the objects that touch some pixels, then those that touch them, and so on. It reports whether there is anything to order.
func (t *tangle) gather(v *views.RenderView, pixels image.Rectangle) bool {
	const mostRounds = 4
	t.pixels = image.Rectangle{}
	for round, grown := 1, true; grown; round++ {
		if grown = false; round == mostRounds {
			pixels = v.Viewport
		}
		for i := range t.objects {
			if o := &t.objects[i]; o.peels && !o.taken && o.pixels.Overlaps(pixels) {
				o.taken, grown, pixels = true, true, pixels.Union(o.pixels)
				t.pixels = t.pixels.Union(o.pixels)
			}
		}
	}
	// The others keep their order among themselves, but for a ground, which is under everything.
	first, last := slices.IndexFunc(t.objects, func(o object) bool { return o.taken }), len(t.objects)-1
	for last > first && !t.objects[last].taken {
		last--
	}
	t.before, t.after, t.layers = t.before[:0], t.after[:0], t.countLayers()
	for rank := range t.within {
		t.within[rank] = t.within[rank][:0]
	}
	for i, item := range v.Items {
		switch o := &t.objects[i]; {
		case o.taken:
			t.within[o.rank] = append(t.within[o.rank], item)
		case o.ground || i < (first+last+1)/2 && o.rank == 0:
			t.before = append(t.before, item)
		default:
			t.after = append(t.after, item)
		}
	}
	return t.layers > 1
}

// countLayers returns the most that the taken objects can put over one pixel.
func (t *tangle) countLayers() (most int) {
	t.taken = t.taken[:0]
	sum, glass := 0, 0
	for i := range t.objects {
		if o := &t.objects[i]; o.taken {
			if t.taken, sum = append(t.taken, o), sum+o.layers; o.glass {
				glass = 1 // The nearest is drawn afterwards.
			}
		}
	}
	if len(t.taken) > fewObjects {
		return sum - glass
	}
	for _, o := range t.taken {
		sum = 0
		for _, other := range t.taken {
			if other.pixels.Overlaps(o.pixels) {
				sum += other.layers
			}
		}
		most = max(most, sum)
	}
	return most - glass
}
