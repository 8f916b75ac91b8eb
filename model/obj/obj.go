// Package obj reads Wavefront OBJ files, with their MTL materials.
//
//   - A file on disk, embedded or archived, with its materials and textures: [Load].
//
// Each object becomes a node, with a child for each of its groups and a drawable
// for each material. It reads polygons, lines and points, with normals, smoothing
// groups, texture coordinates and vertex colours. A file with vertices alone is a
// point cloud. A material library or a texture that cannot be read is a warning.
// docs/formats.md lists the statements and the limits.
package obj

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
)

// Load reads the OBJ file at path, with the material libraries and textures that
// it names. It gives up when the context ends, and is safe to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return source.Load(ctx, "obj", path, options, func(s *source.Source) (*model.Model, error) {
		return mesh.WithOrigins(func(origin *mesh.Origin) (*model.Model, error) { return load(s, origin) })
	})
}

// read parses the file. Only its end shows whether an index that points ahead leads anywhere,
// so a file in which one does not is parsed again, knowing its totals.
func read(s *source.Source, origin *mesh.Origin, totals *[3]int) (*contents, error) {
	const leastVertexBytes = int64(len("vt 0\n"))
	f, err := s.Open(s.Name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	most := int(min(f.Size/leastVertexBytes, mesh.MaxCount))
	c := newContents(f.Size, origin, *cmp.Or(totals, &[3]int{most, most, most}))
	if err := stream.Run(stream.NewText(f, f.Size).Lines, parse, c.merge); err != nil {
		return nil, err
	}
	switch defined, ahead := c.defined(), c.ahead; {
	case ahead[position].index > defined[position]:
		return nil, fmt.Errorf("line %d: vertex %d does not exist: the file has %d", ahead[position].line, ahead[position].index, defined[position])
	case ahead[uv].index <= defined[uv] && ahead[normal].index <= defined[normal]:
		return c, nil
	case totals != nil:
		return nil, errors.New("changed while it was read")
	default:
		return read(s, origin, &defined)
	}
}

func load(s *source.Source, origin *mesh.Origin) (*model.Model, error) {
	c, err := read(s, origin, nil)
	if err != nil {
		return nil, err
	}
	for place, things := range [...]string{uv: "texture coordinates", normal: "normals"} {
		if c.lacks[place] {
			c.warnings.add("faces name %s that the file lacks, and are drawn without them", things)
		}
	}
	if c.positions.Len() == 0 {
		return nil, errors.New("has no vertices; it is empty, truncated or not an OBJ file")
	}
	if len(c.parts) == 0 && c.uvs.Len() > 0 {
		return nil, errors.New("is truncated: it has texture coordinates, but ends before any face")
	}
	if len(c.parts) == 0 {
		c.warnings.add("the file has no faces, so its vertices are drawn as points")
		c.addCloud()
	}
	geometries, err := c.geometries(s.Context)
	if err != nil {
		return nil, err
	}
	materials, err := readMaterials(s, c, geometries)
	if err != nil {
		return nil, err
	}
	for i, p := range c.parts {
		drawable, err := mesh.Drawable(geometries[i], materials.material(&geometries[i], p.material))
		if err != nil {
			return nil, err
		}
		p.node.Drawables = append(p.node.Drawables, drawable)
	}
	c.root.Transform = c.origin.Transform()
	return &model.Model{Roots: []*model.Node{c.root}, Warnings: slices.Concat(c.origin.Warnings(), c.splitter.Warnings(), c.warnings)}, nil
}

// warnings has each message once, and only so many.
type warnings []string

func (w *warnings) add(format string, args ...any) {
	const most = 100
	if len(*w) == most {
		*w = append(*w, "further warnings are left out")
	}
	if len(*w) > most {
		return
	}
	if message := fmt.Sprintf(format, args...); !slices.Contains(*w, message) {
		*w = append(*w, message)
	}
}
