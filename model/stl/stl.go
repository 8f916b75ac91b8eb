// Package stl reads STL files, as text or binary.
//
//   - A file on disk, embedded or archived: [Load].
//
// Each solid becomes a node. Triangles are shaded flat, have two sides and share
// no vertices; the file's normals are not used. A binary file's colours are read
// in both the VisCAM and the Magics convention. docs/formats.md gives the limits.
package stl

import (
	"context"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
)

// Load reads the STL file at path. It gives up when the context ends, and is safe
// to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return source.Load(ctx, "stl", path, options, func(s *source.Source) (*model.Model, error) {
		return mesh.WithOrigins(func(origin *mesh.Origin) (*model.Model, error) { return load(s, origin) })
	})
}

// load needs the origin for text alone, since a binary file holds float32.
func load(s *source.Source, origin *mesh.Origin) (*model.Model, error) {
	const sniffedBytes = 512
	head, err := s.Head(s.Name, sniffedBytes)
	if err != nil {
		return nil, err
	}
	f, err := s.Open(s.Name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	switch {
	case len(head) >= headerBytes && binaryBytes(head) == f.Size:
		return readBinary(f, head)
	case isText(head):
		return readText(f, origin)
	case len(head) < headerBytes:
		return nil, fmt.Errorf("is truncated: it ends at byte %d of a header of %d", len(head), headerBytes)
	}
	return readBinary(f, head)
}

// isText cannot go by the word "solid", with which many binary files begin. Their
// count of triangles has a control character for its last byte.
func isText(head []byte) bool {
	text, err := infile.UTF8(head)
	return err == nil && !slices.ContainsFunc(text, func(c byte) bool { return c < '\t' })
}
