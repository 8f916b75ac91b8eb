// Package fitting measures how far a scene's objects are from a camera, to fit its near and far
// planes and its shadow cascades. Answers are rounded to powers of two, so that they change seldom.
// They depend on nothing but the scene and the camera, so a snapshot and every screen of a wall agree.
package fitting

import (
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// unknownReach is how far from the camera an extension that states no extent is taken to draw.
const unknownReach = 100

// Fitter runs one search at a time.
type Fitter struct {
	tree    *rendertree.Tree
	extents rendertree.Sparse[components.Extent]

	// These belong to the current search. It passes each body to visit, which may set done.
	camera camera.Camera
	body   body
	visit  func(*Fitter, *body)
	done   bool
	// matters is false for a shell around the camera whose bodies cannot change the answer.
	matters func(*Fitter, spatial.Shell) bool
	reach   float64

	// Each array has an item for entities, and one for the instances of an entity.
	culler    spatial.Culler
	ids       [2][]uint32
	searchers [2]spatial.Searcher
	// These are methods, bound once so that no frame allocates.
	visitors     [2]func(uint32)
	shellMatters func(spatial.Shell) bool

	survey Survey
	planes planes
	// inside is the argument of [Fitter.SeesBetween].
	inside float64
}

// New returns a fitter of a tree's objects.
func New(tree *rendertree.Tree) *Fitter {
	f := &Fitter{tree: tree, planes: planes{index: map[uint64]int{}}}
	f.visitors, f.shellMatters = [2]func(uint32){f.searchEntity, f.visitInstance}, func(s spatial.Shell) bool { return f.matters(f, s) }
	return f
}

// Apply starts a frame.
func (f *Fitter) Apply(b *arbiter.Batch) {
	f.extents.Apply(arbiter.Extents.In(b))
	f.planes.fits = f.planes.fits[:0]
	clear(f.planes.index)
}

// HasExtent reports whether an entity says where its extension draws.
func (f *Fitter) HasExtent(i uint32) bool { return f.extents.Of(f.tree.Entity(i)) != nil }

// inView visits the bodies that f's camera may see, and those of extensions.
func (f *Fitter) inView(visit func(*Fitter, *body)) {
	frustum := f.camera.Frustum()
	f.visit, f.done = visit, false
	f.ids[0] = f.culler.Cull(&f.tree.Index, frustum, f.tree.Pool, f.ids[0][:0])
	for _, i := range f.ids[0] {
		if in := f.enter(i); in != nil {
			f.ids[1] = f.culler.Cull(&in.Index, frustum, f.tree.Pool, f.ids[1][:0])
			for n := 0; n < len(f.ids[1]) && !f.done; n++ {
				f.visitInstance(f.ids[1][n])
			}
		}
		if f.done {
			return
		}
	}
	f.visitExtents()
}

// around visits the bodies that matter within reach of f's camera, and those of extensions.
func (f *Fitter) around(reach float64, matters func(*Fitter, spatial.Shell) bool, visit func(*Fitter, *body)) {
	f.reach, f.matters, f.visit = reach, matters, visit
	f.visitExtents()
	f.searchers[0].Search(&f.tree.Index, f.camera.Position, reach, f.tree.Pool, f.shellMatters, f.visitors[0])
}

func (f *Fitter) searchEntity(i uint32) {
	if in := f.enter(i); in != nil {
		f.searchers[1].Search(&in.Index, f.camera.Position, f.reach, f.tree.Pool, f.shellMatters, f.visitors[1])
	}
}

// enter visits an entity that is drawn once, and returns the instances of any other.
func (f *Fitter) enter(i uint32) *rendertree.Instances {
	f.body.Object, f.body.extent = rendertree.EntityObject(i), nil
	in := f.tree.Instances(i)
	if in == nil {
		f.visitSphere(&f.tree.Index.Spheres[i])
	}
	return in
}

func (f *Fitter) visitInstance(n uint32) {
	f.body.Instance = n
	f.visitSphere(&f.tree.Instances(f.body.Entity).Index.Spheres[n])
}

func (f *Fitter) visitSphere(s *spatial.Sphere) {
	b := &f.body
	b.center, b.radius = centerOf(s), float64(s.Radius)
	// Far from the origin, a small thing's sphere is mostly the padding for float32's rounding.
	if b.radius < 64*spatial.Slack*(math.Abs(b.center[0])+math.Abs(b.center[1])+math.Abs(b.center[2])) {
		exact := b.box(f.tree)
		b.center, b.radius = exact.center, exact.half.Len()
		b.shrinkInto(s)
	}
	if b.Instance != rendertree.None {
		b.shrinkInto(&f.tree.Index.Spheres[b.Entity])
	}
	if b.radius > 0 {
		f.visit(f, b)
	}
}

// visitExtents visits where extensions say that they draw, and guesses for those that do not say.
func (f *Fitter) visitExtents() {
	for e, extent := range f.extents.Shown(f.tree) {
		f.visitExtent(e.Index(), extent)
	}
	f.ids[0] = f.tree.AppendMeshless(f.ids[0][:0])
	for _, i := range f.ids[0] {
		if !f.HasExtent(i) && !f.tree.Hidden(i) {
			f.visitExtent(i, f.guessExtent(i))
		}
	}
}

// guessExtent returns a box around the camera or, for an orthographic one, around where its axis
// meets the entity's XZ plane.
func (f *Fitter) guessExtent(i uint32) *components.Extent {
	var world affine.Matrix
	f.tree.WorldMatrix(i, &world)
	c, local, from, half := &f.camera, world.Inverse(), f.camera.Position, mgl64.Vec3{unknownReach, unknownReach, unknownReach}
	_, height, _ := local.Apply(from.Elem())
	if depth := height / mgl64.Vec3(local[4:]).Dot(c.Back); c.Orthographic && depth > 0 && depth < spatial.MaxRadius {
		from = from.Sub(c.Back.Mul(depth))
	}
	from[0], from[1], from[2] = local.Apply(from.Elem())
	f.body.guess = components.Extent{Bounds: asset.Bounds{Min: from.Sub(half), Max: from.Add(half)}}
	return &f.body.guess
}

func (f *Fitter) visitExtent(i uint32, extent *components.Extent) {
	if f.tree.DrawableID(i) == 0 || *extent == (components.Extent{}) {
		return
	}
	b := &f.body
	b.Object, b.extent = rendertree.EntityObject(i), extent
	box := b.box(f.tree)
	if b.center, b.radius = box.center, box.half.Len(); box.core > 0 {
		b.radius = box.half[0]
	}
	if b.radius > 0 && b.radius+b.center.Len() < spatial.MaxRadius {
		f.visit(f, b)
	}
}
