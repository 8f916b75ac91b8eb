package rendertree

import (
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/camera"
)

// lods are the LOD components, each of which holds for its entity's whole subtree.
type lods struct {
	*Scope
	ranges []components.LOD
}

// HasLODs reports whether any entity has one.
func (t *Tree) HasLODs() bool { return t.lods.count > 0 }

// OutOfRange returns the entity whose LOD keeps entity i from a viewer, or 0.
func (t *Tree) OutOfRange(i uint32, viewer *camera.Camera) uint32 {
	if !t.lods.Has(i) {
		i = t.lods.Above(i)
	}
	for ; i != 0; i = t.lods.Above(i) {
		if lod, distance := t.LOD(i, viewer); distance < lod.From || lod.To != 0 && distance >= lod.To {
			break
		}
	}
	return i
}

// LOD returns an entity's own component, and the distance that is compared with it.
func (t *Tree) LOD(i uint32, viewer *camera.Camera) (lod *components.LOD, distance float64) {
	p := &t.local(i).Position
	x, y, z := t.parentOf(i).world.Apply(p[0], p[1], p[2])
	lod, distance = &t.lods.ranges[i], viewer.Position.Sub([3]float64{x, y, z}).Len()
	switch {
	case !lod.BySize:
		return lod, distance
	case viewer.Orthographic:
		return lod, viewer.HalfHeight / camera.HalfHeightAt45
	}
	return lod, distance * viewer.HalfHeight / camera.HalfHeightAt45
}
