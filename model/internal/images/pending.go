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
	// spare is the picture's other form, which fills the texture if this one cannot.
	spare *pending
	// reserved is what the texture has taken from the budget.
	reserved int64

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
	return p.reserve(room, p.size, int64(p.size.X*p.size.Y)*texelBytes)
}

// admitSpare pays only for what it needs beyond the image that it would replace.
func (p *pending) admitSpare(room *source.Budget) {
	s := p.spare
	if s == nil {
		return
	}
	s.use, s.lazy, s.reserved = p.use, p.lazy, p.reserved
	// Many images may have one spare, and each would scan it.
	if room.Spend(int64(len(s.data)), scanCost) != nil || s.admit(room) != nil {
		p.spare = nil
	}
}

// reserve brings what the texture has taken up to some bytes.
func (p *pending) reserve(room *source.Budget, size image.Point, bytes int64) error {
	if err := checkSides(size); err != nil {
		return err
	}
	if err := room.Spend(max(bytes-p.reserved, 0), 1); err != nil {
		return fmt.Errorf("at %d×%d pixels, %w", size.X, size.Y, err)
	}
	p.reserved = max(bytes, p.reserved)
	return nil
}

// detach copies the image's bytes, which would keep their whole buffer alive.
func (p *pending) detach() {
	if p.spare != nil {
		p.spare.detach()
	}
	if p.err != nil {
		p.data, p.ktx2 = nil, nil
	} else if p.data = bytes.Clone(p.data); p.ktx2 != nil {
		p.ktx2, p.err = ktx2.Parse(p.data)
	}
}

// decode does nothing the second time.
func (p *pending) decode(ctx context.Context) {
	p.decodeOwn(ctx)
	spare := p.spare
	if p.spare = nil; p.err == nil || spare == nil || ctx.Err() != nil {
		return
	}
	if spare.decodeOwn(ctx); spare.err == nil {
		p.notes, p.err = append([]string{fmt.Sprintf("gives way to %s: %v", spare.label, p.err)}, spare.notes...), nil
	}
}

func (p *pending) decodeOwn(ctx context.Context) {
	if p.err != nil || p.data == nil {
		return
	}
	data := p.data
	switch p.data = nil; {
	case p.ktx2 != nil:
		p.err = p.decodeKTX2(ctx)
		p.ktx2 = nil
	case p.lazy && MediaType(data) != "":
		p.decodeLater(data)
	default:
		img, err := p.format.decode(data)
		if p.err = err; err == nil {
			p.fill(img, data)
		}
	}
}
