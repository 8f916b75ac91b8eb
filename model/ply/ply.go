// Package ply reads PLY files, as text or binary in either byte order.
//
//   - A mesh or a point cloud, on disk, embedded or archived: [Load].
//
// It reads positions, normals, colours and texture coordinates; faces, triangle
// strips and edges; and MeshLab's textures. A file with vertices alone is a point
// cloud. docs/formats.md lists the properties and the limits.
package ply

import (
	"context"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
)

// Load reads the PLY file at path, with the textures that it names. It gives up
// when the context ends, and is safe to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return source.Load(ctx, "ply", path, options, func(s *source.Source) (*model.Model, error) {
		return mesh.WithOrigins(func(origin *mesh.Origin) (*model.Model, error) { return load(s, origin) })
	})
}

func load(s *source.Source, origin *mesh.Origin) (*model.Model, error) {
	f, err := s.Open(s.Name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r := stream.NewText(f, f.Size)
	h, err := readHeader(r, f.Size)
	if err != nil {
		return nil, err
	}
	c, err := newContents(h, f.Size, origin)
	if err != nil {
		return nil, err
	}
	if h.format == ascii {
		err = readText(r, c)
	} else {
		err = readBinary(r, h, c)
	}
	if err != nil {
		return nil, err
	}
	for _, texture := range h.textures {
		s.Mention(s.Name, texture)
	}
	return c.model(s, h.textures)
}
