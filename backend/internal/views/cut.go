package views

import (
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/resources"
)

// Cut is how planes cut an object whose kind has [culling.Cut].
type Cut struct {
	// Planes is equal for objects that have the same ones. Version changes with what is left of the object.
	Planes, Version uint64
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

// Caps returns an item's. They fit all of its mesh, which must then not be simplified or drawn in parts.
func (v *RenderView) Caps(item *culling.Item) []Cap {
	if item.Kind&culling.Cut == 0 {
		return nil
	}
	return v.Cuts[item.Object].Caps
}

// addCutBatches is addBatches for a run of objects that are cut. Each one's caps are batches that follow its own.
func (v *RenderView) addCutBatches(items []culling.Item, sidesApart bool) {
	for len(items) > 0 {
		cut, run, first := v.Cuts[items[0].Object], 1, len(v.Batches)
		for ; run < len(items) && len(cut.Caps) == 0; run++ {
			if next := v.Cuts[items[run].Object]; next.Planes != cut.Planes || len(next.Caps) > 0 {
				break
			}
		}
		v.addBatches(items[:run], sidesApart)
		for i := range v.Batches[first:] {
			v.Batches[first+i].Entity = items[0].Entity
		}
		own := v.Batches[first]
		own.Kind, own.Objects = own.Kind.Unposed(), 0
		for i := range cut.Caps {
			own.Cap = &cut.Caps[i]
			v.Batches = append(v.Batches, own)
		}
		items = items[run:]
	}
}
