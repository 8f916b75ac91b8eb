// Package drc reads Draco's own files. Package gltf reads the Draco that is inside a glTF file.
//
//   - A mesh or a point cloud, on disk, embedded or archived: [Load].
//
// It reads the first attribute of each kind: positions, normals, colours and texture
// coordinates. docs/formats.md gives the limits.
package drc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/codec/draco"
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
		decoding, room := mesh.DracoBudgets(s)
		decoded, err := draco.Decode(ctx, data, decoding.Spend)
		if err != nil {
			return nil, err
		}
		const vertexBytes = 48
		if err := cmp.Or(room.Spend(int64(decoded.Points), vertexBytes), room.Spend(int64(len(decoded.Indices)/3), mesh.DracoTriangleBytes)); err != nil {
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
	// lost marks the points to leave out, or is nil.
	lost     []bool
	warnings []string
}

func (b *builder) model(origin *mesh.Origin) (*model.Model, error) {
	places := b.attribute(draco.Position, 3)
	if places == nil {
		return nil, errors.New("it has no positions in three dimensions")
	}
	positions, err := b.positions(places, origin)
	if err != nil || len(positions) == 0 {
		return &model.Model{Warnings: b.warnings}, err
	}
	g := asset.Geometry{Topology: asset.Points, Positions: positions}
	g.Normals = arrays.Cast[mgl32.Vec3](b.numbers(b.attribute(draco.Normal, 3), 3))
	if len(b.Indices) > 0 {
		g.Topology, g.Indices, g.UVs[0] = asset.Triangles, b.Indices, b.uvs()
	}
	if g.Colors, err = b.colors(); err != nil {
		return nil, err
	}
	root := &model.Node{Transform: origin.Transform()}
	for _, part := range mesh.PartByAlpha(g) {
		options := mesh.Matte(part.Colors != nil)
		options.AlphaMode = mesh.AlphaMode(part.Colors)
		drawable, err := mesh.Drawable(part, asset.NewMaterial(options))
		if err != nil {
			return nil, err
		}
		root.Drawables = append(root.Drawables, drawable)
	}
	return &model.Model{Roots: []*model.Node{root}, Warnings: append(b.warnings, origin.Warnings()...)}, nil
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
		return mgl64.Vec3{a.Number(point * a.Components), a.Number(point*a.Components + 1), a.Number(point*a.Components + 2)}
	}
	var some []mgl64.Vec3
	for point := 0; point < b.Points; point += b.Points/samples + 1 {
		some = append(some, at(point))
	}
	if origin.Choose(some); origin.Transform() == nil && a.Type == draco.Float32 {
		// Most files hold just what is wanted.
		if numbers := b.numbers(a, 3); !slices.ContainsFunc(numbers, func(n float32) bool { return !(n*n <= math.MaxFloat32) }) {
			return arrays.Cast[mgl32.Vec3](numbers), nil
		}
	}
	positions := make([]mgl32.Vec3, 0, b.Points)
	lost := make([]bool, b.Points)
	for point := range lost {
		if p := at(point); mesh.Finite(p) {
			positions = append(positions, origin.Offset(p))
		} else if lost[point] = true; len(b.Indices) > 0 {
			return nil, fmt.Errorf("vertex %d: its position is not finite as a float32", point)
		}
	}
	if count := b.Points - len(positions); count > 0 {
		b.lost, b.warnings = lost, append(b.warnings, fmt.Sprintf("points that are not finite are left out: %d of them", count))
	}
	return positions, nil
}

// numbers returns the first components of each point that is kept, or nil for no attribute.
func (b *builder) numbers(a *draco.Attribute, width int) (kept []float32) {
	if a == nil {
		return nil
	}
	all := a.Floats()
	if b.lost == nil && a.Components == width {
		return all
	}
	kept = make([]float32, 0, b.Points*width)
	for point := range b.Points {
		if b.lost == nil || !b.lost[point] {
			kept = append(kept, all[point*a.Components:][:width]...)
		}
	}
	return kept
}

func (b *builder) uvs() []mgl32.Vec2 {
	a, scale := b.attribute(draco.TexCoord, 2), 1.0
	if a == nil {
		return nil
	}
	if a.Normalized {
		scale /= a.Type.Full()
	}
	uvs := make([]mgl32.Vec2, b.Points)
	for i, uv := range arrays.Cast[mgl32.Vec2](b.numbers(a, 2)) {
		uvs[i] = mesh.UV(float64(uv[0])*scale, float64(uv[1])*scale)
	}
	return uvs
}

// colors finds their scale from the values, as for PLY, which is what most were made from.
func (b *builder) colors() ([]asset.Color, error) {
	a := b.attribute(draco.Color, 3)
	if a == nil {
		return nil, nil
	}
	width := min(a.Components, 4)
	stored := b.numbers(a, width)
	colors := make([]asset.Color, len(stored)/width)
	for i := range colors {
		c := stored[i*width:][:width]
		colors[i] = asset.Color{R: c[0], G: c[1], B: c[2], A: c[width-1]}
	}
	scale := mesh.WholeScale
	if a.Type == draco.Float32 || a.Type == draco.Float64 {
		scale = mesh.RealScale
	}
	full := scale(mesh.Peak(colors))
	if width == 3 {
		scale = nil
	}
	return colors, mesh.DecodeColors(b.ctx, colors, full, scale)
}
