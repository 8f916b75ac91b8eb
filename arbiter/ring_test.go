package arbiter_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/diorama3d/diorama/arbiter"
)

func TestRingHoldsBackItsProducer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size, count = 2, 10
		ring := arbiter.NewRing[int](size)
		var sent atomic.Int64
		go func() {
			defer ring.Close()
			for i := range count {
				item, _ := ring.Acquire(t.Context())
				*item = i
				ring.Send(item)
				sent.Add(1)
			}
		}()
		items, received := map[*int]bool{}, 0
		for item := range ring.Sent() {
			synctest.Wait()
			equal(t, "order", *item, received)
			equal(t, "sent", int(sent.Load()), min(received+size, count))
			items[item] = true
			received++
			ring.Release(item)
		}
		equal(t, "received and distinct", [2]int{received, len(items)}, [2]int{count, size})
	})
}

func TestAcquireGivesUpWithTheCause(t *testing.T) {
	ring, cause := arbiter.NewRing[int](1), errors.New("enough")
	_, err := ring.Acquire(t.Context())
	equal(t, "first", err, nil)
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	_, err = ring.Acquire(ctx)
	equal(t, "second", err, cause)
}
