package gltf

import (
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/asset"
)

// imageKey is where an image's bytes are. Images with one key share a texture.
type imageKey struct {
	uri  string
	view whole
}

// texture reads an image's bytes, and returns the texture that they will fill.
// A broken buffer is an error, but a missing image file only a warning, later.
func (l *loader) texture(index whole) (*asset.Texture, error) {
	return l.images.Get(index, func() (*asset.Texture, error) {
		return follow("images", l.doc.Images, index, func(img *imageJSON) (*asset.Texture, error) {
			key := imageKey{img.URI, valueOr(img.BufferView, absent)}
			return l.textures.Get(key, func() (*asset.Texture, error) { return l.readImage(index, key) })
		})
	})
}

func (l *loader) readImage(index whole, key imageKey) (*asset.Texture, error) {
	label := fmt.Sprintf("images[%d]", index)
	switch {
	case key.view != absent:
		v, err := l.view(key.view)
		if err != nil {
			return nil, err
		}
		return l.pending.Add(label, v.data, nil), nil
	case key.uri != "":
		data, err := l.fetch(key.uri)
		return l.pending.Add(label, data, err), nil
	}
	return l.pending.Add(label, nil, errors.New("has neither a uri nor a bufferView")), nil
}

// finishTextures decodes the images, and takes those that fail out of the materials.
func (l *loader) finishTextures() error {
	warnings, err := l.pending.Decode(l.files)
	for _, warning := range warnings {
		l.warn(warning)
	}
	for _, material := range l.materials {
		dropEmptyMaps(material)
	}
	return err
}
