// Package drc reads Draco's own files. Package gltf reads the Draco that is inside a glTF file.
//
//   - A mesh or a point cloud, on disk, embedded or archived: [Load].
//
// It reads the first attribute of each kind: positions, normals, colours and texture
// coordinates. docs/formats.md gives the limits.
package drc

import (
	"context"
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/codec/draco"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Load reads the .drc file at path. It gives up when the context ends, and is safe
// to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return source.Load(ctx, "drc", path, options, func(s *source.Source) (*model.Model, error) {
		data, err := s.Read(s.Name)
		if err != nil {
			return nil, err
		}
		room := s.Budget("decoding", draco.FreeBytes, draco.BytesPerByte)
		decoded, err := draco.Decode(ctx, data, room.Spend)
		if err != nil {
			return nil, err
		}
		const vertexBytes = 48
		if err := room.Spend(int64(decoded.Points), vertexBytes); err != nil {
			return nil, err
		}
		return mesh.WithOrigins(func(origin *mesh.Origin) (*model.Model, error) {
			return (&builder{Geometry: decoded, ctx: ctx}).model(origin)
		})
	})
}

type builder struct {
	*draco.Geometry
	ctx context.Context
	// kept are the points to draw, or nil for all.
	kept     []int
	warnings []string
}

func (b *builder) model(origin *mesh.Origin) (*model.Model, error) {
	places := b.attribute(draco.Position, 2)
	if places == nil {
		return nil, errors.New("it has no positions")
	}
	positions, err := b.positions(places, origin)
	if err != nil || len(positions) == 0 {
		return &model.Model{Warnings: b.warnings}, err
	}
	g := asset.Geometry{Topology: asset.Points, Positions: positions, Colors: b.colors()}
	g.Normals = convert(b, b.attribute(draco.Normal, 3), func(v [4]float64) mgl32.Vec3 {
		return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
	})
	if len(b.Indices) > 0 {
		g.Topology, g.Indices, g.UVs[0] = asset.Triangles, b.Indices, b.uvs()
	}
	if err := b.ctx.Err(); err != nil {
		return nil, err
	}
	drawable, err := mesh.Drawable(g, asset.NewMaterial(mesh.Matte(g.Colors != nil)))
	root := &model.Node{Transform: origin.Transform(), Drawables: []components.Drawable{drawable}}
	return &model.Model{Roots: []*model.Node{root}, Warnings: append(b.warnings, origin.Warnings()...)}, err
}

// attribute returns the first of a kind, if it has enough components.
func (b *builder) attribute(kind draco.Kind, least int) *draco.Attribute {
	a := b.ByKind(kind)
	if a != nil && a.Components < least {
		b.warnings = append(b.warnings, fmt.Sprintf("its %v attribute is left out: it has %d components, and needs %d", kind, a.Components, least))
		return nil
	}
	return a
}

// positions also picks the points to keep.
func (b *builder) positions(a *draco.Attribute, origin *mesh.Origin) ([]mgl32.Vec3, error) {
	const samples = 256
	at := func(point int) mgl64.Vec3 {
		v := a.Value(point)
		return mgl64.Vec3(v[:3])
	}
	var some []mgl64.Vec3
	for point := 0; point < b.Points; point += b.Points/samples + 1 {
		some = append(some, at(point))
	}
	origin.Choose(some)
	positions := arrays.Resized[mgl32.Vec3](nil, b.Points)[:0]
	for point := range b.Points {
		if p := at(point); mesh.Finite(p) {
			positions = append(positions, origin.Offset(p))
		} else if len(b.Indices) > 0 {
			return nil, fmt.Errorf("vertex %d: its position is not finite as a float32", point)
		}
	}
	if lost := b.Points - len(positions); lost > 0 {
		b.warnings = append(b.warnings, fmt.Sprintf("points that are not finite are left out: %d of them", lost))
		for point := range b.Points {
			if mesh.Finite(at(point)) {
				b.kept = append(b.kept, point)
			}
		}
	}
	return positions, nil
}

func (b *builder) uvs() []mgl32.Vec2 {
	a, full := b.attribute(draco.TexCoord, 2), 1.0
	if a != nil && a.Normalized {
		full = a.Type.Full()
	}
	return convert(b, a, func(v [4]float64) mgl32.Vec2 { return mesh.UV(v[0]/full, v[1]/full) })
}

// colors finds their scale from the values, as for PLY, which is what most were made from.
func (b *builder) colors() []asset.Color {
	a := b.attribute(draco.Color, 3)
	colors := convert(b, a, func(v [4]float64) asset.Color { return asset.RGB(float32(v[0]), float32(v[1]), float32(v[2])) })
	if len(colors) == 0 {
		return nil
	}
	for point := 1; a.Components > 3 && point < b.Points; point++ {
		if a.Number(point*a.Components+3) != a.Number(3) {
			b.warnings = append(b.warnings, "its colours' alpha is not read, so it is opaque")
			break
		}
	}
	full := mesh.WholeScale(mesh.Peak(colors))
	if a.Type == draco.Float32 || a.Type == draco.Float64 {
		full = mesh.RealScale(mesh.Peak(colors))
	}
	b.each(len(colors), func(i int) { colors[i] = mesh.SRGB(colors[i].R, colors[i].G, colors[i].B, full) })
	return colors
}

// convert returns an item for each point that is kept, or nil for no attribute.
func convert[T any](b *builder, a *draco.Attribute, item func([4]float64) T) []T {
	if a == nil {
		return nil
	}
	count, point := b.Points, func(i int) int { return i }
	if b.kept != nil {
		count, point = len(b.kept), func(i int) int { return b.kept[i] }
	}
	out := arrays.Resized[T](nil, count)
	b.each(count, func(i int) { out[i] = item(a.Value(point(i))) })
	return out
}

// each works on every core, and stops early if the context ends.
func (b *builder) each(n int, do func(i int)) {
	const grain = 1 << 16
	_ = parallel.Runs(b.ctx, n, grain, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			do(i)
		}
		return nil
	})
}
