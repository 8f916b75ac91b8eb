package images

import (
	"bytes"
	"context"
	"fmt"
	"image"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/codec/ktx2"
	"github.com/diorama3d/diorama/model/internal/source"
)

// pending is an image on its way into a texture. Once err is set, it goes no further.
type pending struct {
	label   string
	texture *asset.Texture
	data    []byte
	use     Use
	// An optional image is one of two forms of a picture, and is dropped unless it is used.
	optional, used bool
	lazy           bool

	// size is zero until the header is read. That gives a format, or else a KTX2 file.
	size       image.Point
	format     format
	ktx2       *ktx2.File
	firstLevel int

	// notes are warnings about an image that is shown all the same.
	notes []string
	err   error
}

// measure reads the header, the first time that it is called.
func (p *pending) measure(room *source.Budget) {
	if p.err == nil && p.size == (image.Point{}) {
		p.size, p.err = p.readHeader(room)
	}
}

func (p *pending) readHeader(room *source.Budget) (size image.Point, err error) {
	isKTX2 := bytes.HasPrefix(p.data, []byte(ktx2.Magic))
	if !isKTX2 {
		if p.format, err = formatOf(p.data); err != nil {
			return size, err
		}
	}
	// Images may overlap in a buffer, so even scanning them has to be paid for.
	if err := room.Spend(int64(len(p.data)), scanCost); err != nil {
		return size, err
	}
	if isKTX2 {
		if p.ktx2, err = ktx2.Parse(p.data); err != nil {
			return size, err
		}
		return p.ktx2.Size(0), nil
	}
	config, err := p.format.config(p.data)
	if err != nil {
		return size, err
	}
	found := image.Pt(config.Width, config.Height)
	if err := checkSides(found); err != nil {
		return size, err
	}
	if int64(found.X*found.Y) > p.format.capacity(p.data) {
		return size, fmt.Errorf("its header says %d×%d pixels, which its %d bytes cannot hold", found.X, found.Y, len(p.data))
	}
	return found, nil
}

func checkSides(size image.Point) error {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxSide {
		return fmt.Errorf("it is %d×%d pixels, outside the limit of 1 to %d a side", size.X, size.Y, maxSide)
	}
	return nil
}

// admit checks a measured image against the limits.
func (p *pending) admit(room *source.Budget) error {
	if p.ktx2 != nil {
		return p.admitKTX2(room)
	}
	return reserve(room, p.size)
}

func reserve(room *source.Budget, size image.Point) error {
	if err := checkSides(size); err != nil {
		return err
	}
	if err := room.Spend(int64(size.X*size.Y), texelBytes); err != nil {
		return fmt.Errorf("at %d×%d pixels, %w", size.X, size.Y, err)
	}
	return nil
}

// detach copies the image's bytes, which would keep their whole buffer alive.
func (p *pending) detach() {
	if p.data = bytes.Clone(p.data); p.ktx2 != nil {
		p.ktx2, p.err = ktx2.Parse(p.data)
	}
}

// decode does nothing the second time.
func (p *pending) decode(ctx context.Context) {
	if p.err != nil || p.data == nil {
		return
	}
	data := p.data
	switch p.data = nil; {
	case p.ktx2 != nil:
		p.err = p.decodeKTX2(ctx)
		p.ktx2 = nil
	case p.lazy && isWhole(data):
		p.decodeLater(data)
	default:
		img, err := p.format.decode(data)
		if p.err = err; err == nil {
			p.fill(img, data)
		}
	}
}
