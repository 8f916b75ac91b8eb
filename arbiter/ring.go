package arbiter

import "context"

// Ring passes a fixed set of reusable items from one goroutine to another, in
// order. A producer that gets ahead waits in Acquire.
type Ring[T any] struct{ free, full chan *T }

// NewRing returns a ring of size zeroed items.
func NewRing[T any](size int) *Ring[T] {
	r := &Ring[T]{make(chan *T, size), make(chan *T, size)}
	for range size {
		r.free <- new(T)
	}
	return r
}

// Acquire waits for an item to fill.
func (r *Ring[T]) Acquire(ctx context.Context) (*T, error) {
	select {
	case item := <-r.free:
		return item, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Send passes on an acquired item. It never blocks.
func (r *Ring[T]) Send(item *T) { r.full <- item }

// Sent delivers the items sent, until Close.
func (r *Ring[T]) Sent() <-chan *T { return r.full }

// Release returns an item to the producer. It never blocks.
func (r *Ring[T]) Release(item *T) { r.free <- item }

// Close says that nothing more will be sent.
func (r *Ring[T]) Close() { close(r.full) }
