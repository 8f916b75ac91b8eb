package gltf

import (
	"bufio"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/diorama3d/diorama/model"
)

// Save writes a model to a path that ends in .glb, for one file, or in .gltf, for JSON with its
// buffer and images beside it. The warnings are the model's own, and then one for each kind of
// thing that glTF cannot say. It gives up when the context ends.
//
// A file is replaced whole or not at all, and never if it is among the model's Files. The files
// beside a .gltf take names that are free, or that an earlier Save to that path took.
func Save(ctx context.Context, path string, m *model.Model) (warnings []string, err error) {
	if warnings, err = save(ctx, path, m); err != nil {
		return nil, fmt.Errorf("gltf: save %s: %w", path, err)
	}
	return warnings, nil
}

func save(ctx context.Context, path string, m *model.Model) ([]string, error) {
	ending := strings.ToLower(filepath.Ext(path))
	if ending != ".glb" && ending != ".gltf" {
		return nil, errors.New("the name must end in .glb or .gltf")
	}
	to, err := openDestination(path, m.Files)
	if err != nil {
		return nil, err
	}
	w, err := translate(ctx, m)
	if err != nil {
		return nil, err
	}
	var files []outputFile
	if ending == ".gltf" {
		files, err = w.separate(to)
	} else {
		files = []outputFile{{path: path}}
		files[0].pieces, err = w.binary()
	}
	if err != nil {
		return nil, err
	}
	return w.warnings, replaceAll(ctx, files)
}

// Write is [Save] for a .glb that goes to a writer.
func Write(ctx context.Context, to io.Writer, m *model.Model) (warnings []string, err error) {
	return write(ctx, to, m, (*writer).binary)
}

// WriteText is [Write] for a .gltf, which then holds its buffer and images as base64.
func WriteText(ctx context.Context, to io.Writer, m *model.Model) (warnings []string, err error) {
	return write(ctx, to, m, (*writer).selfContained)
}

func write(ctx context.Context, to io.Writer, m *model.Model, pack func(*writer) (pieces, error)) ([]string, error) {
	var file pieces
	w, err := translate(ctx, m)
	if err == nil {
		file, err = pack(w)
	}
	if err == nil {
		err = file.writeTo(ctx, to)
	}
	if err != nil {
		return nil, fmt.Errorf("gltf: write: %w", err)
	}
	return w.warnings, nil
}

// pieces are the bytes of a file, end to end. Most are the memory of meshes, which is not copied.
type pieces [][]byte

func (p pieces) size() (bytes int64) {
	for _, piece := range p {
		bytes += int64(len(piece))
	}
	return bytes
}

func (p pieces) writeTo(ctx context.Context, to io.Writer) error {
	buffered := bufio.NewWriterSize(to, 1<<16)
	for _, piece := range p {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := buffered.Write(piece); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

func (p pieces) dataURI() string {
	var uri strings.Builder
	uri.WriteString("data:application/octet-stream;base64,")
	uri.Grow(base64.StdEncoding.EncodedLen(int(p.size())))
	encoder := base64.NewEncoder(base64.StdEncoding, &uri)
	for _, piece := range p {
		_, _ = encoder.Write(piece) // A builder never fails.
	}
	_ = encoder.Close()
	return uri.String()
}
