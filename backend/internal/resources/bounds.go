package resources

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Bounds are a sphere and a box around a mesh, in its own space.
type Bounds struct {
	Center mgl64.Vec3
	Radius float64
	// Solid is false when there is nothing to draw. OffCenter says that Center is not zero.
	Solid, OffCenter bool
	// Half is the size of the box, from Center.
	Half mgl32.Vec3
}

// Enclose returns the bounds of the points that are finite.
func Enclose(positions []mgl32.Vec3) Bounds {
	b, _ := enclose(positions)
	return b
}

// enclose also counts the others.
func enclose(positions []mgl32.Vec3) (_ Bounds, gaps int) {
	box, count := affine.FiniteBoxOf(positions)
	if count == 0 {
		return Bounds{}, len(positions)
	}
	b, farthest := boundsOf(box), 0.0
	for i := range positions {
		p := &positions[i]
		x, y, z := float64(p[0])-b.Center[0], float64(p[1])-b.Center[1], float64(p[2])-b.Center[2]
		if squared := x*x + y*y + z*z; squared > farthest && affine.Finite(p) {
			farthest = squared
		}
	}
	b.Radius = math.Sqrt(farthest)
	return b, len(positions) - count
}

// Widen returns a box in float64.
func Widen(box affine.Box) asset.Bounds {
	return asset.Bounds{Min: affine.Widen(box.Min), Max: affine.Widen(box.Max)}
}

func boundsOf(box affine.Box) Bounds {
	wide := Widen(box)
	return Bounds{wide.Center(), wide.Size().Len() / 2, true, wide.Center() != mgl64.Vec3{}, affine.Narrow(wide.Size().Mul(0.5))}
}

// Drawn returns the bounds of a mesh as a material draws it: displaced, or turned any way.
func Drawn(mesh *Mesh, material *Material) Bounds {
	b := mesh.Bounds
	if mesh.Room != nil && b.Solid {
		box := affine.Box{Min: affine.Narrow(b.Center).Sub(b.Half), Max: affine.Narrow(b.Center).Add(b.Half)}
		box.Union(mesh.Room)
		b = boundsOf(box)
	}
	if reach := material.Displacement; reach > 0 {
		b.Radius, b.Half = b.Radius+float64(reach), b.Half.Add(mgl32.Vec3{reach, reach, reach})
	}
	if material.Billboard != 0 {
		radius := b.Radius + b.Center.Len()
		b = Bounds{Radius: radius, Solid: b.Solid, Half: mgl32.Vec3{1, 1, 1}.Mul(float32(radius))}
	}
	return b
}

// CenterIn returns where Center is in the world, under a parent's matrix and a transform.
func (b *Bounds) CenterIn(parent *affine.Matrix, local *components.Transform) (x, y, z float64) {
	x, y, z = local.Position[0], local.Position[1], local.Position[2]
	if b.OffCenter {
		var m affine.Matrix
		m.Compose(&local.Position, &local.Rotation, &local.Scale)
		x, y, z = m.Apply(b.Center[0], b.Center[1], b.Center[2])
	}
	return parent.Apply(x, y, z)
}

// PageSize is the most vertices in a page.
const PageSize = 1 << 14

// Page is a run of a mesh's vertices with their box. An edit bounds only the pages that it touches.
type Page struct {
	affine.Box
	// Count leaves out those that are not finite, as the box does.
	First, Count uint32
}

func pageAt(positions []mgl32.Vec3, first int) Page {
	box, count := affine.FiniteBoxOf(positions[first:min(first+PageSize, len(positions))])
	return Page{box, uint32(first), uint32(count)}
}

// PagesOf cuts vertices into pages, in their order.
func PagesOf(positions []mgl32.Vec3) (pages []Page) {
	for first := 0; first < len(positions); first += PageSize {
		pages = append(pages, pageAt(positions, first))
	}
	return pages
}

// enclosePages also returns how many of some vertices the pages leave out.
func enclosePages(pages []Page, vertices int) (_ Bounds, gaps int) {
	whole, count := affine.EmptyBox(), 0
	for i := range pages {
		whole.Union(&pages[i].Box)
		count += int(pages[i].Count)
	}
	if count == 0 {
		return Bounds{}, vertices
	}
	return boundsOf(whole), max(vertices-count, 0)
}

// updatePages returns the indices of those that an edit changed.
func (m *Mesh) updatePages(edit *MeshEdit) (changed []int) {
	positions := m.Geometry.Positions
	if m.Pages == nil {
		m.Pages = PagesOf(positions)
	}
	if len(positions) != edit.OldCount {
		changed = append(changed, (len(positions)-1)/PageSize)
	}
	for _, p := range edit.Patches {
		for n := p.FirstVertex / PageSize; len(p.Positions) > 0 && n*PageSize < p.FirstVertex+len(p.Positions); n++ {
			changed = append(changed, n)
		}
	}
	slices.Sort(changed)
	changed, m.Pages = slices.Compact(changed), arrays.Resized(m.Pages, (len(positions)+PageSize-1)/PageSize)
	for _, n := range changed {
		m.Pages[n] = pageAt(positions, n*PageSize)
	}
	return changed
}
