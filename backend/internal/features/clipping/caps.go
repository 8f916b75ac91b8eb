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
	"github.com/diorama3d/diorama/internal/frame"
)

// faceKey is all that decides a face, but for poses. It is in the mesh's space, so an object
// keeps its faces while it moves along with its planes, and objects that are cut alike share them.
type faceKey struct {
	*body
	section.Cut
	// posed is the entity, if any share has a pose.
	posed uint32
}

// face is a slice through a body.
type face struct {
	key faceKey
	// sources are the triangles of the body's shares, and original is the mesh of the first.
	sources  []*resources.Collider
	original *resources.Mesh
	section.Face
	box       affine.Box
	intricate bool
	// mesh has no vertices until a view draws it.
	mesh             resources.Mesh
	serial, lastUsed uint64
}

// placed is a face on one of an object's planes.
type placed struct {
	*face
	plane int
}

// capper makes caps, and keeps them for as long as each frame uses them.
type capper struct {
	tree   *rendertree.Tree
	assets *resources.Assets
	solids *solids
	gpu    *frame.Builder
	report *report.Report

	faces  map[faceKey]*face
	serial uint64
	// unmade are the faces that have been asked for, and are yet to be sliced.
	unmade   []*face
	saidLazy bool
}

func newCapper(tree *rendertree.Tree, assets *resources.Assets, s *solids, gpu *frame.Builder, r *report.Report) *capper {
	return &capper{tree: tree, assets: assets, solids: s, gpu: gpu, report: r, faces: map[faceKey]*face{}}
}

// mayCap is false where the triangles that are drawn are not known.
func (c *capper) mayCap(i uint32, r *region) bool {
	d := c.tree.Drawable(i)
	return !r.open && hasTriangles(d.Mesh) && d.Material.Billboard == 0 && !c.assets.MovesVertices(d.Material)
}

// close gives objects their caps.
func (c *capper) close(objects []cutObject) {
	var meshes []*resources.Mesh
	var capped []*cutObject
	for i := range objects {
		o := &objects[i]
		if m := c.tree.Drawable(o.Entity).Mesh; c.mayCap(o.Entity, o.region) {
			meshes, capped = append(meshes, m), append(capped, o)
		} else if !o.open && m.Topology == asset.Triangles && m.Collider.Boxed && !c.saidLazy {
			c.saidLazy = true
			c.report.Warn("%s is cut with no caps, since the engine keeps no copy of a lazy mesh", c.tree.Describe(c.tree.Entity(o.Entity)))
		}
	}
	c.solids.study(meshes)
	faces := make([][]placed, len(capped))
	for i, o := range capped {
		faces[i] = c.facesOf(o.Object, o.region)
	}
	c.slice()
	var all []patch
	for i, o := range capped {
		o.Caps = make([]views.Cap, 0, len(faces[i]))
		for _, f := range faces[i] {
			if f.intricate {
				c.report.Once(c.tree.Describe(c.tree.Entity(o.Entity)) + " lacks a cap, whose outline is too intricate; split its mesh, or set NoCaps")
			}
			if len(f.Indices) > 0 {
				o.Caps, o.Version = append(o.Caps, views.Cap{Mesh: f.upload(c.gpu), Plane: f.plane}), 31*o.Version+f.serial
				all = append(all, patchOf(c.tree, o, f))
			}
		}
	}
	rank(all)
}

// facesOf returns one for each plane that crosses an object's bounds. New ones wait for [capper.slice].
func (c *capper) facesOf(o rendertree.Object, r *region) (faces []placed) {
	key, d, b := faceKey{body: c.solids.bodyOf(o.Entity)}, c.tree.Drawable(o.Entity), boundsOf(c.tree, o)
	if key.body == nil {
		return nil
	}
	var sources []*resources.Collider
	if sources, key.posed = c.sourcesOf(o, key.body, &b.world); sources == nil {
		return nil
	}
	key.TwoSided, key.InsideOut = d.Material.DoubleSided, (b.world.Determinant() < 0) != (*c.tree.Record(o)&rendertree.Mirrored != 0)
	if key.Slack = float32(rounding * (d.Bounds.Radius + d.Bounds.Center.Len())); key.posed != 0 {
		key.Slack = 0
	}
	for i := range r.planes {
		p := &r.planes[i]
		local := along(p.normal, p.point, &b.world)
		if length := local.Vec3().Len(); b.fate(p) == crossed && length > 0 && math.Abs(local[3]/length) < math.MaxFloat32 {
			key.Plane = affine.Narrow(local.Vec3().Mul(1 / length)).Vec4(float32(local[3] / length))
			faces = append(faces, placed{c.find(key, sources, d.Mesh), i})
		}
	}
	return faces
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

func (c *capper) find(key faceKey, sources []*resources.Collider, original *resources.Mesh) *face {
	f := c.faces[key]
	if f == nil || !slices.Equal(f.sources, sources) {
		if c.serial++; f != nil {
			f.release(c.gpu)
		}
		f = &face{key: key, sources: sources, original: original, serial: c.serial}
		c.faces[key], c.unmade = f, append(c.unmade, f)
	}
	f.lastUsed = c.assets.FrameNumber
	return f
}

// slice makes the faces that are waiting, in parallel.
func (c *capper) slice() {
	c.tree.Pool.For(len(c.unmade), 1+len(c.unmade)/64, func(lo, hi int) {
		for _, f := range c.unmade[lo:hi] {
			f.slice()
		}
	})
	c.unmade = nil
}

func (f *face) slice() {
	parts := make([]section.Part, len(f.sources))
	for i, source := range f.sources {
		share := &f.key.shares[i]
		parts[i] = section.Part{Triangles: section.Triangles{Positions: source.Positions, Indices: source.Indices}, Shells: share.shells, Solids: share.solids, Posed: f.key.posed != 0}
	}
	parts[0].Colors = f.original.Geometry.Colors
	var ok bool
	f.Face, ok = section.Slice(parts, f.key.Cut)
	f.intricate, f.box, f.mesh.Collider = !ok, affine.BoxOf(f.Positions), resources.Collider{Positions: f.Positions, Indices: f.Indices}.ShortLived()
	// A surface's numbers say nothing of what is inside it.
	if len(f.original.Geometry.Scalars) > 0 {
		f.Scalars = slices.Repeat([]float32{float32(math.NaN())}, len(f.Positions))
	}
}

func (f *face) upload(gpu *frame.Builder) *resources.Mesh {
	if f.mesh.Vertices.Buffer == 0 {
		f.mesh.Geometry, f.mesh.Changed, f.mesh.Vertices = f.Geometry, f.lastUsed, new(resources.Pack(f.Geometry, false)).Upload(false, gpu)
	}
	return &f.mesh
}

// release also tells the features that have made something of its mesh.
func (f *face) release(gpu *frame.Builder) {
	f.mesh.Vertices.Release(gpu)
	f.mesh.Changed = 0
}

// trim releases the faces that this frame has not used.
func (c *capper) trim() {
	maps.DeleteFunc(c.faces, func(_ faceKey, f *face) bool {
		if f.lastUsed == c.assets.FrameNumber {
			return false
		}
		f.release(c.gpu)
		return true
	})
}
