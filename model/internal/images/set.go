// Package images turns a model's encoded images into textures, within limits.
package images

import (
	"context"
	"fmt"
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
	pending   []*pending
	byTexture map[*asset.Texture]*pending
	// room is nil until it is first needed.
	room  *source.Budget
	files map[string]*asset.Texture
}

// Use is how materials read a texture, besides as plain numbers. Only KTX2 images depend on it.
type Use uint8

// The uses, as bits.
const (
	Color Use = 1 << iota
	Normals
)

// Add returns the texture that Decode will fill from data. An image that could
// not be read is added with its error, which becomes a warning under the label.
func (s *Set) Add(label string, data []byte, err error) *asset.Texture {
	p := &pending{label: label, texture: &asset.Texture{}, data: data, err: err}
	if s.byTexture == nil {
		s.byTexture = map[*asset.Texture]*pending{}
	}
	s.pending, s.byTexture[p.texture] = append(s.pending, p), p
	return p.texture
}

// Use notes that a material reads one of the set's textures, and how.
func (s *Set) Use(texture *asset.Texture, use Use) {
	p := s.byTexture[texture]
	p.use, p.used = p.use|use, true
}

// Better returns one of two forms of a picture: the first, unless the second has more pixels or
// only its header can be read. If that one proves damaged or too large, the other fills its texture.
// From then on, neither is decoded or warned of without [Set.Use].
func (s *Set) Better(from *source.Source, first, second *asset.Texture) *asset.Texture {
	pixels := func(texture *asset.Texture) int {
		p := s.byTexture[texture]
		p.optional = true
		p.measure(s.budget(from))
		return p.size.X * p.size.Y
	}
	if pixels(first) < pixels(second) {
		first, second = second, first
	}
	if p, spare := s.byTexture[first], *s.byTexture[second]; first != second && p.spare == nil && spare.err == nil {
		spare.texture, spare.spare, p.spare = first, nil, &spare
	}
	return first
}

func (s *Set) budget(from *source.Source) *source.Budget {
	if s.room == nil {
		s.room = from.Budget("textures", freeBytes, bytesPerInput)
	}
	return s.room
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
	s.pending = slices.DeleteFunc(s.pending, func(p *pending) bool { return p.optional && !p.used })
	for _, p := range s.pending {
		if wanted(p.texture) {
			now = append(now, p)
		} else {
			rest = append(rest, p)
		}
	}
	for _, p := range slices.Concat(now, rest) {
		if p.measure(s.budget(from)); p.err == nil {
			p.lazy, p.err = from.LazyTextures, p.admit(s.room)
		}
	}
	for _, p := range slices.Concat(now, rest) { // last, so as not to crowd out any first choice
		p.admitSpare(s.room)
	}
	later = Postponed{}
	for _, p := range rest {
		if p.err == nil || p.spare != nil {
			p.detach()
			later[p.texture] = p
		}
	}
	err = decodeAll(from.Context, now)
	warnings, s.pending, s.byTexture = warningsOf(slices.DeleteFunc(s.pending, func(p *pending) bool { return p.err != nil && p.spare != nil })), nil, nil
	return later, warnings, err
}

func decodeAll(ctx context.Context, images []*pending) error {
	return parallel.For(ctx, len(images), min(runtime.GOMAXPROCS(0), maxDecoders), func(ctx context.Context, i int) error {
		images[i].decode(ctx)
		return nil
	})
}

func warningsOf(images []*pending) (warnings []string) {
	for _, p := range images {
		if p.err != nil {
			warnings = append(warnings, fmt.Sprintf("%s is left out: %v", p.label, p.err))
			continue
		}
		for _, note := range p.notes {
			warnings = append(warnings, p.label+" "+note)
		}
	}
	return warnings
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
