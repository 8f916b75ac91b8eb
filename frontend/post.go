package frontend

import "context"

// maxPosted is the number of posted functions that can wait for an update.
const maxPosted = 4096

// Post has edit called on the scene's goroutine before the next update, and
// wakes a sleeping engine. Any goroutine may call it, and each one's edits run in
// order. While 4,096 are waiting it blocks, so the scene's own goroutine should
// make its edits directly.
func (s *Scene) Post(edit func()) {
	s.posted <- edit
	s.waker.Wake()
}

// PostContext is like Post, but gives up, with the context's error, if it must
// wait and ctx ends.
func (s *Scene) PostContext(ctx context.Context, edit func()) error {
	select {
	case s.posted <- edit:
	default:
		select {
		case s.posted <- edit:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	s.waker.Wake()
	return nil
}

// runPosted leaves what arrives meanwhile, so that a fast poster cannot hold up
// a frame.
func (s *Scene) runPosted() {
	for range len(s.posted) {
		(<-s.posted)()
	}
}
