package master

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/internal/wire"
)

func checkPiece(p *link.Piece) error {
	const longest, largest = 1 << 17, 1 << 30
	if p.Image == nil {
		return nil
	}
	if err := wire.CheckImage(p.Image); err != nil {
		return err
	}
	if max(p.Whole.X, p.Whole.Y) > longest || p.Whole.X*p.Whole.Y > largest || p.Rect().Empty() || !p.Rect().In(image.Rectangle{Max: p.Whole}) {
		return fmt.Errorf("its pixels %v are not within a picture of %v", p.Rect(), p.Whole)
	}
	for i := range p.Sensed {
		if err := p.Sensed[i].Check(p.Whole); err != nil {
			return err
		}
	}
	return nil
}

// gather gives an outcome what the nodes made of the last frame, with this part of its picture.
func (m *Master) gather(o *replica.Outcome, crop image.Rectangle) error {
	var pieces []link.Piece
	var missing *peer
	// The master's own backend has no GPU, and sees more at once than any screen.
	if slices.ContainsFunc(m.peers, func(p *peer) bool { return p.state == InStep }) {
		o.Problems = nil
	}
	for _, p := range m.peers {
		for _, problem := range p.problems {
			o.AddProblem(problem)
		}
		if pieces, p.pieces = append(pieces, p.pieces...), nil; p.state != InStep || p.next <= m.history.seq {
			missing = p
		}
	}
	for i := range o.Captures {
		if c := &o.Captures[i]; c.Failure == "" {
			*c = capture(pieces, i+1, missing)
		}
	}
	switch {
	case crop.Empty():
		return nil
	case missing != nil && missing.state == Failed:
		return missing.failed()
	case missing != nil:
		return fmt.Errorf("the node %q was lost", missing.name)
	}
	if o.Picture = stitch(pieces, 0, crop); o.Picture == nil {
		return errors.New("the nodes have no GPU, and so make no pictures")
	}
	return nil
}

// capture takes a buffer from any node, and a picture only from all.
func capture(pieces []link.Piece, tag int, missing *peer) arbiter.Capture {
	switch i := slices.IndexFunc(pieces, func(p link.Piece) bool { return p.Tag == tag }); {
	case i >= 0 && pieces[i].Image == nil:
		return arbiter.Capture{Bytes: pieces[i].Bytes}
	case missing != nil:
		return arbiter.Capture{Failure: fmt.Sprintf("capture: the node %q is %s", missing.name, missing.state)}
	case i < 0:
		return arbiter.Capture{Failure: "capture: no screen of the wall shows any of it"}
	default:
		whole := arbiter.Capture{Image: stitch(pieces, tag, image.Rectangle{Max: pieces[i].Whole}), Whole: pieces[i].Whole}
		for _, p := range pieces {
			if p.Tag == tag && p.Image != nil && p.Whole == whole.Whole {
				whole.Sensed = append(whole.Sensed, p.Sensed...)
			}
		}
		return whole
	}
}

// stitch returns part of the picture that the pieces with a tag make, or nil if there are none.
func stitch(pieces []link.Piece, tag int, part image.Rectangle) (whole *image.NRGBA) {
	// Where two screens share pixels, as a stereo pair's do, the first is seen.
	for _, p := range slices.Backward(pieces) {
		if p.Tag != tag || p.Image == nil {
			continue
		}
		if whole == nil {
			whole = image.NewNRGBA(image.Rectangle{Max: part.Size()})
			draw.Draw((*image.RGBA)(whole), whole.Rect, image.Black, image.Point{}, draw.Src)
		}
		// Seen as RGBA, the bytes are copied as they are.
		draw.Draw((*image.RGBA)(whole), p.Rect().Sub(part.Min), (*image.RGBA)(p.Image), p.Image.Rect.Min, draw.Src)
	}
	return whole
}
