// Package mesh holds what the formats of bare geometry share in making a drawable:
// an origin, triangles from polygons, normals, colours and a material.
package mesh

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/srgb"
	"github.com/go-gl/mathgl/mgl32"
)

// MaxCount bounds each kind of thing in a file: vertices, faces, points and the like.
const MaxCount = 500_000_000

// CheckCount says if there are too many of something.
func CheckCount(count uint64, plural string) error {
	if count > MaxCount {
		return fmt.Errorf("%d %s are over the limit of %d", count, plural, MaxCount)
	}
	return nil
}

// Matte returns the material of a surface of which a file says nothing. It has two
// sides, since these formats' writers take little care over winding.
func Matte(colored bool) asset.MaterialOptions {
	o := asset.MaterialOptions{Color: asset.RGB(0.8, 0.8, 0.8), Roughness: 1, DoubleSided: true}
	if colored {
		o.Color = asset.White()
	}
	return o
}

// Drawable takes over a geometry, and mends its normals.
func Drawable(g asset.Geometry, material *asset.Material) (components.Drawable, error) {
	mendNormals(&g)
	m, err := asset.AdoptMesh(g)
	return components.Drawable{Mesh: m, Material: material}, err
}

// mendNormals gives normals unit length. Those with no direction get that of the
// triangles around them, unless that is all of them.
func mendNormals(g *asset.Geometry) {
	lost := 0
	for i, n := range g.Normals {
		if g.Normals[i] = unit(n); g.Normals[i] == (mgl32.Vec3{}) {
			lost++
		}
	}
	if lost == len(g.Normals) {
		g.Normals = nil
	}
	if lost == 0 || g.Normals == nil || g.Topology != asset.Triangles {
		return
	}
	sums := make([]mgl32.Vec3, len(g.Normals))
	SumNormals(g, func(vertex uint32) *mgl32.Vec3 { return &sums[vertex] })
	for i, n := range g.Normals {
		if n == (mgl32.Vec3{}) {
			g.Normals[i] = unit(sums[i])
		}
	}
}

// SumNormals adds the normal of each indexed triangle to its vertices' sums,
// weighted by its angle there so that how a polygon was split does not show.
func SumNormals(g *asset.Geometry, sum func(vertex uint32) *mgl32.Vec3) {
	for triangle := range slices.Chunk(g.Indices, 3) {
		var edges [3]mgl32.Vec3
		for i := range edges {
			edges[i] = unit(g.Positions[triangle[(i+1)%3]].Sub(g.Positions[triangle[i]]))
		}
		normal := unit(edges[0].Cross(edges[1]))
		for i, vertex := range triangle {
			cos := mgl32.Clamp(-edges[i].Dot(edges[(i+2)%3]), -1, 1)
			total := sum(vertex)
			*total = total.Add(normal.Mul(float32(math.Acos(float64(cos)))))
		}
	}
}

func unit(v mgl32.Vec3) mgl32.Vec3 { return affine.Unit(affine.Widen(v)) }

// UV converts texture coordinates that start at an image's bottom left.
func UV(u, v float64) mgl32.Vec2 {
	if !(math.Abs(u)+math.Abs(v) <= math.MaxFloat32) {
		u, v = 0, 0
	}
	return mgl32.Vec2{float32(u), float32(1 - v)}
}

// linear decodes 16-bit sRGB, since a power for each channel of each vertex would
// take longer than parsing does.
var linear = sync.OnceValue(func() *[1 << 16]float32 {
	var table [1 << 16]float32
	for i := range table {
		table[i] = float32(srgb.Decode(float64(i) / math.MaxUint16))
	}
	return &table
})

// SRGB returns the opaque colour of sRGB values that run from 0 to full.
func SRGB(r, g, b, full float32) asset.Color {
	table, scale := linear(), math.MaxUint16/full
	decode := func(v float32) float32 {
		if !(v > 0) {
			return 0
		}
		return table[uint16(min(v*scale+0.5, math.MaxUint16))]
	}
	return asset.RGB(decode(r), decode(g), decode(b))
}

// Peak returns the highest finite value in any channel.
func Peak(colors []asset.Color) (peak float32) {
	for _, c := range colors {
		if v := max(c.R, c.G, c.B); v > peak && v <= math.MaxFloat32 {
			peak = v
		}
	}
	return peak
}

// WholeScale returns the value that means white among whole numbers up to a peak. It cannot
// go by their type, since writers put 8 bits in wider ones.
func WholeScale(peak float32) float32 {
	switch {
	case peak <= math.MaxUint8:
		return math.MaxUint8
	case peak <= math.MaxUint16:
		return math.MaxUint16
	}
	return math.MaxUint32
}

// RealScale is like WholeScale for numbers that may also run to 1. It allows for careless arithmetic.
func RealScale(peak float32) float32 {
	if peak < 2 {
		return 1
	}
	return WholeScale(peak / 2)
}

const pageBits = 14

// List grows a page at a time. A slice would leave behind four times its size
// for the collector, and so set the peak of a load's memory.
type List[T any] struct {
	pages [][]T
	count int
}

// Len returns the number of items.
func (l *List[T]) Len() int { return l.count }

// At returns the place of an item, which is good until the next is added.
func (l *List[T]) At(i int) *T { return &l.pages[i>>pageBits][i&(1<<pageBits-1)] }

// Add adds an item.
func (l *List[T]) Add(item T) {
	page := l.count >> pageBits
	if page == len(l.pages) {
		// The first page grows as a slice does, so that a short list is small.
		l.pages = append(l.pages, make([]T, 0, min(l.count, 1<<pageBits)))
	}
	l.pages[page] = append(l.pages[page], item)
	l.count++
}

// Append adds items.
func (l *List[T]) Append(items ...T) {
	for _, item := range items {
		l.Add(item)
	}
}

// Pad adds an item until there are count.
func (l *List[T]) Pad(count int, item T) {
	for l.count < count {
		l.Add(item)
	}
}

// Drain returns the items, and empties the list.
func (l *List[T]) Drain() []T {
	items := slices.Concat(l.pages...)
	*l = List[T]{}
	return items
}
