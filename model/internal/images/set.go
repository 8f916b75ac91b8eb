// Package images turns a model's encoded images into textures, within limits.
package images

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/model/internal/source"
)

const (
	mebibyte = 1 << 20
	maxSide  = 16384
	// A model's textures may take freeBytes, and bytesPerInput for each byte read.
	// Exporters bake flat colours into 4096² maps, of 64 MiB here and a few KiB on disk.
	freeBytes, bytesPerInput = 512 * mebibyte, 256
	texelBytes               = 4
	// scanCost is what each encoded byte takes from that budget.
	scanCost = 4
	// maxDecoders bounds the images that are held twice, decoded and copied, at once.
	maxDecoders = 8
)

// Set is the images of one model. The zero value is empty.
type Set struct {
	pending []*pending
	files   map[string]*asset.Texture
}

// pending is an image on its way into a texture. Once err is set, it goes no further.
type pending struct {
	label   string
	texture *asset.Texture
	data    []byte
	format  format
	size    image.Point
	lazy    bool
	err     error
}

// Add returns the texture that Decode will fill from data. An image that could
// not be read is added with its error, which becomes a warning under the label.
func (s *Set) Add(label string, data []byte, err error) *asset.Texture {
	p := &pending{label: label, texture: &asset.Texture{}, data: data, err: err}
	s.pending = append(s.pending, p)
	return p.texture
}

// Decode fills the textures, several at a time, and returns a warning for each
// that stays empty. They are admitted in order, against a budget for what has
// been read, so that which ones fit never depends on timing. The only error
// is the context's.
func (s *Set) Decode(from *source.Source) (warnings []string, err error) {
	_, warnings, err = s.DecodeOnly(from, func(*asset.Texture) bool { return true })
	return warnings, err
}

// DecodeOnly is Decode for the textures that are wanted now. The others are admitted after
// those, so as not to crowd them out, and those that pass are postponed.
func (s *Set) DecodeOnly(from *source.Source, wanted func(*asset.Texture) bool) (later Postponed, warnings []string, err error) {
	var now, rest []*pending
	for _, p := range s.pending {
		if wanted(p.texture) {
			now = append(now, p)
		} else {
			rest = append(rest, p)
		}
	}
	room := from.Budget("textures", freeBytes, bytesPerInput)
	for _, p := range slices.Concat(now, rest) {
		if p.err == nil {
			p.lazy, p.err = from.LazyTextures, p.admit(room)
		}
	}
	later = Postponed{}
	for _, p := range rest {
		if p.err == nil {
			p.data, later[p.texture] = bytes.Clone(p.data), p // or it would keep its whole buffer alive
		}
	}
	err = decodeAll(from.Context, now)
	warnings, s.pending = warningsOf(s.pending), nil
	return later, warnings, err
}

func decodeAll(ctx context.Context, images []*pending) error {
	return parallel.For(ctx, len(images), min(runtime.GOMAXPROCS(0), maxDecoders), func(_ context.Context, i int) error {
		images[i].decode()
		return nil
	})
}

func warningsOf(images []*pending) (warnings []string) {
	for _, p := range images {
		if p.err != nil {
			warnings = append(warnings, fmt.Sprintf("%s is left out: %v", p.label, p.err))
		}
	}
	return warnings
}

// admit checks an image's header against the limits.
func (p *pending) admit(room *source.Budget) (err error) {
	if p.format, err = formatOf(p.data); err != nil {
		return err
	}
	// Images may overlap in a buffer, so even scanning them has to be paid for.
	if err := room.Spend(int64(len(p.data)), scanCost); err != nil {
		return err
	}
	size, err := p.format.config(p.data)
	if err != nil {
		return err
	}
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > maxSide {
		return fmt.Errorf("it is %d×%d pixels, outside the limit of 1 to %d a side", size.Width, size.Height, maxSide)
	}
	p.size = image.Pt(size.Width, size.Height)
	pixels := int64(size.Width * size.Height)
	if pixels > p.format.capacity(p.data) {
		return fmt.Errorf("its header says %d×%d pixels, which its %d bytes cannot hold", size.Width, size.Height, len(p.data))
	}
	if err := room.Spend(pixels, texelBytes); err != nil {
		return fmt.Errorf("at %d×%d pixels, %w", size.Width, size.Height, err)
	}
	return nil
}

// decode does nothing the second time.
func (p *pending) decode() {
	if p.err != nil || p.data == nil {
		return
	}
	data := p.data
	if p.data = nil; p.lazy && isWhole(data) {
		p.decodeLater(data)
		return
	}
	img, err := p.format.decode(data)
	if p.err = err; err == nil {
		p.fill(img, data)
	}
}

// AddFile is like Add, for the image that the file called from means by a path.
// Paths that lead to one file give one texture.
func (s *Set) AddFile(files *source.Source, from, path string) *asset.Texture {
	label := fmt.Sprintf("the texture %.200q", path)
	name, err := files.Find(from, path)
	if err != nil {
		return s.Add(label, nil, err)
	}
	if s.files == nil {
		s.files = map[string]*asset.Texture{}
	}
	if s.files[name] == nil {
		data, err := files.Read(name)
		s.files[name] = s.Add(label, data, err)
	}
	return s.files[name]
}
