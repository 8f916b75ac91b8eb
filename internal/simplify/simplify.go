// Package simplify makes levels of detail for a mesh of triangles.
//
// A large mesh is cut into parts, which form a tree. A part's levels are made from the coarsest of
// its children, and never move a vertex that it shares with the rest of the mesh. So any choice of
// parts and levels that covers the mesh once has no cracks. The result depends on the geometry alone.
package simplify

import (
	"context"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

const (
	// PartTriangles is the most that a mesh has without being cut into parts.
	PartTriangles = 1 << 15
	// fewestTriangles ends a chain of levels, since a draw costs more than they do.
	fewestTriangles = 12
	// A level must have at most worthwhile times the triangles of the one before.
	worthwhile = 0.75
	// branches is how many children a part has, and so how many times its levels divide its triangles.
	branches = 4
)

// Hierarchy is a mesh's levels of detail.
type Hierarchy struct {
	Root Part
	// Indices are the mesh's own triangles, part after part. They are nil for a mesh of one part.
	Indices []uint32
}

// Part is a region of a mesh.
type Part struct {
	// The sphere holds the part, and every level of it and of its children. So does the box that reaches Half from Center.
	Center, Half mgl32.Vec3
	Radius       float32
	// First and Count are its run of the hierarchy's indices.
	First, Count int
	// Levels grow coarser, and their errors grow, starting above those of the children.
	Levels   []Level
	Children []Part
}

// Level is a part with fewer triangles.
type Level struct {
	asset.Geometry
	Error
}

// Error is how far a level departs from the mesh, in the mesh's metres.
type Error struct {
	// Shape counts the surface alone. Look also counts its normals, colours, texture and poses.
	Shape, Look float32
}

// plus adds up errors that are independent.
func (e Error) plus(other Error) Error {
	return Error{float32(math.Hypot(float64(e.Shape), float64(other.Shape))), float32(math.Hypot(float64(e.Look), float64(other.Look)))}
}

func (e Error) atLeast(other Error) Error {
	return Error{max(e.Shape, other.Shape), max(e.Look, other.Look)}
}

// Build simplifies valid geometry, of which it keeps nothing. It fails only if the context ends.
func Build(ctx context.Context, g *asset.Geometry, pool *jobs.Pool) (*Hierarchy, error) {
	b := builder{ctx: ctx, pool: pool}
	h := Hierarchy{Root: b.prepare(g)}
	if len(h.Root.Children) > 0 {
		h.Indices = b.indices
	}
	b.build(&h.Root, true)
	return &h, context.Cause(ctx)
}

type builder struct {
	ctx     context.Context
	pool    *jobs.Pool
	source  *source
	indices []uint32
}

// prepare cuts a mesh into parts.
func (b *builder) prepare(g *asset.Geometry) (root Part) {
	b.pool.For(2, 1, func(lo, hi int) {
		for job := lo; job < hi; job++ {
			if job == 0 {
				b.source = newSource(g)
			} else {
				b.indices, root = divide(g, b.pool)
			}
		}
	})
	if len(root.Children) > 0 {
		b.source.findUsers(b.indices)
	}
	return root
}

// gather returns a part's own triangles or, if it has children, what simplify makes of those.
func (b *builder) gather(part *Part, simplify func(child *Part) *patch) (p *patch) {
	if len(part.Children) == 0 {
		p = b.source.patch(b.indices[part.First:][:part.Count])
	} else {
		children := make([]*patch, len(part.Children))
		b.pool.For(len(children), 1, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				children[i] = simplify(&part.Children[i])
			}
		})
		p = b.source.join(children)
	}
	b.source.lock(p, part.First, part.First+part.Count)
	return p
}

// build gives a part its levels and its sphere, and returns its coarsest form.
func (b *builder) build(part *Part, root bool) *patch {
	if b.ctx.Err() != nil {
		return &patch{}
	}
	p := b.gather(part, func(child *Part) *patch { return b.build(child, false) })
	box, least := p.box(), fewestTriangles
	if !root {
		least = max(p.triangles()/branches, PartTriangles/branches/2) * 5 / 4
	}
	for c := newCollapser(p, b.source); p.triangles() > least && b.ctx.Err() == nil; {
		next := c.reduce(p.triangles() / 2)
		if !next.improves(p) {
			if next = thin(p); !next.improves(p) {
				break
			}
			c = newCollapser(next, b.source)
		}
		next.Error = next.atLeast(p.Error)
		p, part.Levels = next, append(part.Levels, Level{b.source.geometry(next), next.Error})
		box.Union(new(p.box()))
	}
	part.enclose(box)
	return p
}

// improves reports whether a patch is worth having as the level after another.
func (p *patch) improves(before *patch) bool {
	return p.triangles() > 0 && float64(p.triangles()) <= worthwhile*float64(before.triangles())
}

func (p *Part) enclose(box affine.Box) {
	p.Center, p.Radius = box.Min.Mul(0.5).Add(box.Max.Mul(0.5)), float32(box.Size().Len()/2)
	p.Half = affine.Narrow(box.Size().Mul(0.5))
	for i := range p.Children {
		child := &p.Children[i]
		p.Radius = max(p.Radius, float32(affine.Widen(child.Center.Sub(p.Center)).Len())+child.Radius)
		for axis, offset := range child.Center.Sub(p.Center) {
			p.Half[axis] = max(p.Half[axis], max(offset, -offset)+child.Half[axis])
		}
	}
}
