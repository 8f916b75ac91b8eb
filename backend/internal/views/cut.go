package views

import (
	"slices"

	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// Fate is what planes do to something.
type Fate uint8

// The fates. One that is Crossed may yet lose nothing, or everything.
const (
	Whole Fate = iota
	Crossed
	Gone
)

// Cutter is what a view knows of planes. It is zero in a scene that has none.
type Cutter struct {
	// Cuts has those of the items that planes go through.
	Cuts map[rendertree.Object]*Cut
	// Any goroutine may call these.
	OfObject func(rendertree.Object) Fate
	OfSphere func(entity uint32, center mgl64.Vec3, radius float64) Fate
	// OfBox takes one in the space of a matrix, and is set wherever objects are cut.
	OfBox func(entity uint32, world *affine.Matrix, center, half mgl64.Vec3) Fate
}

// CutsAway reports whether views drop an object.
func (c *Cutter) CutsAway(o rendertree.Object) bool {
	return c.OfObject != nil && c.OfObject(o) == Gone
}

// FateOf returns that of a part of an entity, which is in a sphere of the world.
func (c *Cutter) FateOf(entity uint32, center mgl64.Vec3, radius float64) Fate {
	if c.OfSphere == nil {
		return Whole
	}
	return c.OfSphere(entity, center, radius)
}

// Cut is how planes cut an object whose kind has [culling.Cut].
type Cut struct {
	// Planes is equal for objects that have the same ones, and the same colour of caps. Version changes with what is left of the object.
	Planes, Version uint64
	// Opened says that its inside shows, so that the backs of its triangles are drawn.
	Opened bool
	// Caps are drawn wherever the object is, with its record and its material.
	Caps []Cap
}

// Cap closes a solid where one plane has opened it.
type Cap struct {
	// Mesh has only its geometry and its vertices, in the space of the object's matrix.
	Mesh *resources.Mesh
	// Plane is which of the object's it lies on, and Rank how many others it lies over.
	Plane, Rank int
}

// Caps returns an item's. They fit the mesh's own triangles, so what a plane crosses must not be simplified.
// Of an object that is drawn in parts, they go with a piece that has no triangles.
func (v *RenderView) Caps(item *culling.Item) []Cap {
	if item.Kind&culling.Cut == 0 || item.Piece != 0 && v.Drawable(item).Mesh.Piece(item.Piece).Triangles > 0 {
		return nil
	}
	return v.Cuts[item.Object].Caps
}

// Cutting is what a batch or a draw has to do with planes. It is zero for most.
type Cutting struct {
	// Entity is that of the first item if that is cut, or of an extension's draw.
	Entity uint32
	Opened bool
	// Cap, unless nil, takes the place of the mesh.
	Cap *Cap
}

// addCutBatches is addBatches for a run of objects that are cut. Their caps are batches that follow
// theirs: after each object where order matters, and otherwise after all that have the same planes.
func (v *RenderView) addCutBatches(items []culling.Item, sidesApart bool) {
	plain := !sidesApart && v.Plain(v.Drawable(&items[0]).Material)
	for len(items) > 0 {
		cut, run, first := v.Cuts[items[0].Object], 1, len(v.Batches)
		for ; run < len(items); run++ {
			if next := v.Cuts[items[run].Object]; next.Planes != cut.Planes || next.Opened != cut.Opened || !plain && len(cut.Caps)+len(next.Caps) > 0 {
				break
			}
		}
		v.addBatches(items[:run], sidesApart)
		for i := range v.Batches[first:] {
			v.Batches[first+i].Cutting = Cutting{Entity: items[0].Entity, Opened: cut.Opened}
		}
		v.addCapBatches(items[:run], v.Batches[first].FirstSlot, 1+shader.Flag(sidesApart))
		items = items[run:]
	}
}

// addCapBatches takes items whose slots, so many for each, start at first. Neighbours with the same caps share batches.
func (v *RenderView) addCapBatches(items []culling.Item, first, each uint32) {
	for len(items) > 0 {
		caps, run := v.Caps(&items[0]), uint32(1)
		for int(run) < len(items) && slices.Equal(v.Caps(&items[run]), caps) {
			run++
		}
		for i := range caps {
			v.Batches = append(v.Batches, DrawBatch{Kind: items[0].Kind.Unposed(), FirstSlot: first, Slots: run * each, Cutting: Cutting{Entity: items[0].Entity, Cap: &caps[i]}})
		}
		items, first = items[run:], first+run*each
	}
}
