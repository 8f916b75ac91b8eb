package node

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/internal/wire"
)

// join takes the screens from nothing to the frame that the session starts at.
func (s *session) join(welcome *link.Welcome) error {
	if err := s.fitScreens(&welcome.Wall); err != nil {
		return fatal{err}
	}
	for _, e := range s.Extensions {
		e.Serve = func(ctx context.Context, request []byte) ([]byte, error) { return s.fetch(ctx, e.Name, request) }
		s.extensions = append(s.extensions, e)
	}
	if s.seq == 0 {
		s.forget()
		s.answer(link.Ready{})
		return nil
	}
	snapshot, err := resolve(s.ctx, s, link.SnapshotKind, link.None{}, nil)
	if err != nil {
		return err
	}
	f, err := s.decode(snapshot)
	if err != nil {
		return err
	}
	if welcome.Afresh && s.drawn.epoch == s.epoch {
		s.carryOver(f.Assets.Buffers)
	}
	s.forget()
	if err := s.draw(f, &link.Frame{Head: welcome.Head}, time.Now(), true); err != nil || welcome.Swapped < s.seq {
		return err
	}
	return s.swap()
}

// carryOver gives a snapshot's evolving buffers what this node's own hold, so that a wall whose
// nodes were all cut off at once goes on from where it was.
func (s *session) carryOver(buffers []arbiter.Buffer) {
	own, _ := s.list[0].player.ReadBuffers(s.drawn.evolving) // Without them, they start afresh.
	for _, kept := range own {
		if i := slices.IndexFunc(buffers, func(b arbiter.Buffer) bool { return b.ID == kept.ID && len(b.Bytes) == len(kept.Bytes) }); i >= 0 {
			buffers[i] = kept
		}
	}
}

func (s *session) frame(m arrival) error {
	how, err := link.Read[link.Frame](m.Message)
	if err != nil {
		return err
	}
	// The master has moved on, so it has told the others to show the last frame.
	if err := s.swap(); err != nil {
		return err
	}
	if asked := time.Now(); len(how.Data) == 0 {
		if how.Data, err = s.pull(s.ctx, how.Pulled); err != nil {
			return err
		}
		m.at = m.at.Add(time.Since(asked))
	}
	f, err := s.decode(how.Data)
	if err != nil {
		return err
	}
	s.seq++
	// A node that is behind catches up by drawing only the last frame that it has.
	return s.draw(f, &how, m.at, !slices.ContainsFunc(s.queue, func(next arrival) bool {
		return next.Kind == link.FrameKind && next.Epoch == s.epoch && next.Seq > s.seq
	}))
}

func (s *session) decode(data []byte) (wire.Frame, error) {
	refs, err := wire.Refs(data)
	if err != nil {
		return wire.Frame{}, err
	}
	blobs, err := s.gather(refs)
	if err != nil {
		return wire.Frame{}, err
	}
	return s.decoder.Decode(data, blobs)
}

// draw gives a frame to every screen, and tells the master that it can be shown.
func (s *session) draw(f wire.Frame, how *link.Frame, arrived time.Time, wanted bool) error {
	layout := s.layout.Load().Fit(image.Pt(f.Width, f.Height))
	if slices.ContainsFunc(layout.Parts, image.Rectangle.Empty) {
		return fmt.Errorf("a picture of %v leaves a screen with no pixels", layout.Size)
	}
	s.layout.Store(layout)
	common := backend.Request{
		Batch: f.Batch, Extensions: s.extensions, Width: f.Width, Height: f.Height, Again: f.Again, Piece: true,
		Still: how.Still, Read: how.Read, Context: s.ctx, Redraw: s.wantFrame,
	}
	wanted = wanted && !s.NoGPU
	keepsState := s.decoder.KeepsState() && !s.NoGPU
	drawScreen := func(on *screen, r backend.Request) {
		r.Crop = layout.Parts[on.index]
		if !wanted {
			replica.Skip(&r, keepsState)
		}
		on.draw(r, layout, how.Head)
	}
	var others sync.WaitGroup
	for _, other := range s.list[1:] {
		r := common
		r.Batch = f.Copy()
		others.Go(func() { drawScreen(other, r) })
	}
	drawScreen(s.list[0], common)
	others.Wait()

	ready, err := s.collect(layout, wanted)
	if s.shown, s.held = false, wanted; err != nil {
		return fatal{err}
	}
	ready.Busy = time.Since(arrived)
	s.answer(ready)
	return nil
}

func (s *session) answer(ready link.Ready) {
	s.drawn = drawn{s.epoch, s.decoder.Evolving()}
	tell(s, link.ReadyKind, s.seq, ready, len(ready.Pieces) > 0)
	s.answered.Store(s.seq + 1)
}

// collect takes the screens' outcomes, and their pictures if those are of use.
func (s *session) collect(layout *link.Layout, pictures bool) (ready link.Ready, err error) {
	var all replica.Outcome
	for i, on := range s.list {
		o := on.outcome
		on.outcome, err = replica.Outcome{}, errors.Join(err, o.Err)
		for _, problem := range o.Problems {
			all.AddProblem(problem)
		}
		for _, warning := range o.Warnings {
			s.Logger.Warn(warning)
		}
		if o.Picture != nil {
			piece := link.Piece{}
			piece.Image, piece.Corner, piece.Whole = o.Picture, layout.Parts[on.index].Min, layout.Size
			ready.Pieces = append(ready.Pieces, piece)
		}
		for n, c := range o.Captures {
			if pictures && (c.Image != nil || c.Bytes != nil && i == 0) {
				ready.Pieces = append(ready.Pieces, link.Piece{Tag: n + 1, Capture: c})
			}
		}
	}
	ready.Problems = all.Problems
	return ready, err
}

// swap shows the last frame, once.
func (s *session) swap() error {
	if !s.held {
		return nil
	}
	s.held, s.shown = false, true
	return s.present()
}
