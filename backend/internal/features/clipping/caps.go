package clipping

import (
	"maps"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/features/clipping/section"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

// placed is a slice along one of an object's planes.
type placed struct {
	*slice
	plane int
}

// capper makes caps, and keeps them for as long as each frame uses them.
type capper struct {
	tree   *rendertree.Tree
	assets *resources.Assets
	solids *solids
	gpu    *frame.Builder
	report *report.Report

	slices map[sliceKey]*slice
	serial uint64
	// unmade are the slices that have been asked for, and have no faces yet.
	unmade []*slice
	// These are memory.
	meshes  []*resources.Mesh
	patches []patch
}

func newCapper(tree *rendertree.Tree, assets *resources.Assets, s *solids, gpu *frame.Builder, r *report.Report) *capper {
	return &capper{tree: tree, assets: assets, solids: s, gpu: gpu, report: r, slices: map[sliceKey]*slice{}}
}

// mayCap is false where the triangles that are drawn are not known.
func (c *capper) mayCap(i uint32, r *region) bool {
	d := c.tree.Drawable(i)
	return !r.open && hasTriangles(d.Mesh) && d.Material.Billboard == 0 && !c.assets.MovesVertices(d.Material)
}

// opened reports whether a cut shows the inside of an entity's surface, whose back must then be drawn or it
// would seem to be missing. If it may have caps, its mesh must have been studied.
func (c *capper) opened(i uint32, r *region) bool {
	d := c.tree.Drawable(i)
	if d.Mesh.Topology != asset.Triangles || d.Material.Traits.Blends() || d.Material.Billboard != 0 || c.mayCap(i, r) && !shapeOf(d.Mesh).open {
		return false
	}
	return bulges(d.Mesh)
}

// close gives objects their caps, or else their insides.
func (c *capper) close(objects []cutObject) {
	c.meshes = c.meshes[:0]
	for i := range objects {
		o := &objects[i]
		if o.capped = c.mayCap(o.Entity, o.region); o.capped {
			c.meshes = append(c.meshes, c.tree.Drawable(o.Entity).Mesh)
		}
	}
	study(c.meshes, c.tree.Pool)
	for i := range objects {
		o := &objects[i]
		if o.Opened = c.opened(o.Entity, o.region); o.capped {
			o.slices = c.slicesOf(o.Object, o.region)
		}
	}
	c.finish()
	c.patches = arrays.Emptied(c.patches)
	for i := range objects {
		c.addCaps(&objects[i])
	}
	rank(c.patches)
}

func (c *capper) addCaps(o *cutObject) {
	first := len(c.patches)
	for _, s := range o.slices {
		if s.intricate {
			c.report.Once(c.tree.Describe(c.tree.Entity(o.Entity)) + " lacks a cap, whose outline is too intricate; split its mesh, or set NoCaps")
		}
		o.Version = 31*o.Version + s.serial
		for i := range s.faces {
			f := &s.faces[i]
			o.Caps, c.patches = append(o.Caps, views.Cap{Mesh: f.upload(s.lastUsed, c.gpu), Plane: s.plane}), append(c.patches, patchOf(c.tree, o, s, f))
		}
	}
	for i := range o.Caps {
		c.patches[first+i].Cap, c.patches[first+i].number = &o.Caps[i], i
	}
}

// slicesOf returns one for each plane that crosses an object's bounds. Its mesh must have been studied. New ones wait for [capper.finish].
func (c *capper) slicesOf(o rendertree.Object, r *region) (all []placed) {
	key, d, b := sliceKey{}, c.tree.Drawable(o.Entity), boundsOf(c.tree, o)
	var sources []*resources.Collider
	// Where its siblings have moved apart, it still has the solids that it makes alone.
	for _, key.body = range [...]*body{c.solids.joined(o.Entity), shapeOf(d.Mesh).body} {
		if key.body != nil {
			if sources, key.posed = c.sourcesOf(o, key.body, &b.world); sources != nil {
				break
			}
		}
	}
	if sources == nil {
		return nil
	}
	key.valued = d.Mesh.ScalarsChanged
	key.TwoSided, key.InsideOut = d.Material.DoubleSided, (b.world.Determinant() < 0) != (*c.tree.Record(o)&rendertree.Mirrored != 0)
	if key.Slack = float32(rounding * (d.Bounds.Radius + d.Bounds.Center.Len())); key.posed != 0 {
		key.Slack = 0
	}
	for i := range r.planes {
		p := &r.planes[i]
		local := b.world.Along(p.normal, p.point)
		if length := local.Vec3().Len(); b.fate(p) == views.Crossed && length > 0 && math.Abs(local[3]/length) < math.MaxFloat32 {
			key.Plane = affine.Narrow(local.Vec3().Mul(1 / length)).Vec4(float32(local[3] / length))
			all = append(all, placed{c.find(key, sources, d.Mesh), i})
		}
	}
	return all
}

// sourcesOf returns the triangles of each share, or nil if they are not all in one space. It also
// returns the object's entity if any is posed.
func (c *capper) sourcesOf(o rendertree.Object, b *body, world *affine.Matrix) (sources []*resources.Collider, posed uint32) {
	for _, s := range b.shares {
		i := o.Entity
		if s.entity != 0 {
			if i = s.entity; !c.hasObjectAt(rendertree.Object{Entity: i, Instance: o.Instance}, world) {
				return nil, 0
			}
		}
		mesh := c.tree.Drawable(i).Mesh
		source := &mesh.Collider
		if pose := c.tree.Pose(i); pose != nil {
			source, posed = pose.Collider(mesh), o.Entity
		}
		sources = append(sources, source)
	}
	return sources, posed
}

func (c *capper) hasObjectAt(o rendertree.Object, world *affine.Matrix) bool {
	in := c.tree.Instances(o.Entity)
	if !c.tree.Index.Spheres[o.Entity].Present() || (in == nil) != (o.Instance == rendertree.None) || in != nil && int(o.Instance) >= len(in.Positions) {
		return false
	}
	var own affine.Matrix
	c.tree.Matrix(o, &own)
	return own == *world
}

func (c *capper) find(key sliceKey, sources []*resources.Collider, original *resources.Mesh) *slice {
	f := c.slices[key]
	if f == nil || !slices.Equal(f.sources, sources) {
		if c.serial++; f != nil {
			f.release(c.gpu)
		}
		f = &slice{key: key, sources: sources, original: original, serial: c.serial}
		c.slices[key], c.unmade = f, append(c.unmade, f)
	}
	f.lastUsed = c.assets.FrameNumber
	return f
}

// finish makes the slices that are waiting, in parallel.
func (c *capper) finish() {
	c.tree.Pool.For(len(c.unmade), 1+len(c.unmade)/64, func(lo, hi int) {
		var slicer section.Slicer
		for _, f := range c.unmade[lo:hi] {
			f.make(&slicer)
		}
	})
	c.unmade = nil
}

// trim releases the slices that this frame has not used.
func (c *capper) trim() {
	maps.DeleteFunc(c.slices, func(_ sliceKey, f *slice) bool {
		if f.lastUsed == c.assets.FrameNumber {
			return false
		}
		f.release(c.gpu)
		return true
	})
}
