package node

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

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
	var renderers []*replica.Renderer
	for _, on := range s.list {
		renderers = append(renderers, on.renderer)
	}
	s.replica = replica.New(renderers...)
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
	f, err := s.replica.Decode(snapshot, s.gather)
	if err != nil {
		return err
	}
	if welcome.Afresh && s.drawn.epoch == s.epoch {
		// If all the nodes were cut off at once, each goes on from what its own buffers hold.
		own, _ := s.list[0].renderer.ReadBuffers(s.drawn.evolving) // Without them, they start afresh.
		f.SetBuffers(own)
	}
	s.forget()
	if err := s.draw(f, &link.Frame{Head: welcome.Head}, time.Now(), true); err != nil || welcome.Swapped < s.seq {
		return err
	}
	return s.swap()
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
	f, err := s.replica.Decode(how.Data, s.gather)
	if err != nil {
		return err
	}
	s.seq++
	// A node that is behind catches up by drawing only the last frame that it has.
	return s.draw(f, &how, m.at, !slices.ContainsFunc(s.queue, func(next arrival) bool {
		return next.Kind == link.FrameKind && next.Epoch == s.epoch && next.Seq > s.seq
	}))
}

// draw gives a frame to every screen, and tells the master that it can be shown.
func (s *session) draw(f wire.Frame, how *link.Frame, arrived time.Time, wanted bool) error {
	layout := s.layout.Load().Fit(image.Pt(f.Width, f.Height))
	if slices.ContainsFunc(layout.Parts, image.Rectangle.Empty) {
		return fmt.Errorf("a picture of %v leaves a screen with no pixels", layout.Size)
	}
	s.layout.Store(layout)
	views := make([]replica.View, len(s.list))
	for i, on := range s.list {
		views[i] = on.view(layout, how.Head)
	}
	wanted = wanted && !s.NoGPU
	outcomes := s.replica.Draw(f, backend.Request{
		Extensions: s.extensions, Width: f.Width, Height: f.Height, Piece: true, Still: how.Still, Read: how.Read, Context: s.ctx, Redraw: s.wantFrame,
	}, wanted, views...)

	ready, err := s.collect(outcomes, layout, wanted)
	if s.shown, s.held = false, wanted; err != nil {
		return fatal{err}
	}
	ready.Busy = time.Since(arrived)
	s.answer(ready)
	return nil
}

func (s *session) answer(ready link.Ready) {
	s.drawn = drawn{s.epoch, s.replica.Evolving()}
	tell(s, link.ReadyKind, s.seq, ready, len(ready.Pieces) > 0)
	s.answered.Store(s.seq + 1)
}

// collect takes the screens' outcomes, and their pictures if those are of use.
func (s *session) collect(outcomes []replica.Outcome, layout *link.Layout, pictures bool) (ready link.Ready, err error) {
	var all replica.Outcome
	for i, o := range outcomes {
		err = errors.Join(err, o.Err)
		for _, problem := range o.Problems {
			all.AddProblem(problem)
		}
		for _, warning := range o.Warnings {
			s.Logger.Warn(warning)
		}
		if o.Picture != nil {
			piece := link.Piece{}
			piece.Image, piece.Corner, piece.Whole = o.Picture, layout.Parts[s.list[i].index].Min, layout.Size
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
