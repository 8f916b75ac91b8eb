package lights

import (
	"bytes"

	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

// table uploads only what differs from what it holds.
type table struct {
	resources.Table
	// held is what is on the GPU, and next is memory for what is to follow it.
	held, next []uint32
}

// set takes over words, which are whole vectors.
func (t *table) set(words []uint32, gpu *frame.Builder) {
	// Changes are found by the block. An upload costs as much as a gap's bytes do, so it spans any shorter one.
	const vector, block, gap = 4 * resources.VectorWords, 256, 8 << 10
	now, before := arrays.Cast[byte](words), arrays.Cast[byte](t.held)
	if vectors := len(now) / vector; vectors > t.Capacity {
		t.Replace("lights", max(vectors, min(2*vectors, resources.TableLimit(gpu.Limits))), gpu)
		before = nil
	}
	send := func(from, to int) {
		if from < to {
			t.Write(from/vector, append(gpu.Scratch(to - from)[:0], now[from:to]...), gpu)
		}
	}
	from, to := 0, 0
	for at := 0; at < len(now); at += block {
		end := min(at+block, len(now))
		if end <= len(before) && bytes.Equal(now[at:end], before[at:end]) {
			continue
		}
		if from == to || at-to > gap {
			send(from, to)
			from = at
		}
		to = end
	}
	send(from, to)
	t.held, t.next = words, t.held
}
