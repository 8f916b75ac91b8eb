package las

import (
	"cmp"
	"io"
	"iter"
)

// puller reads what a function yields, and runs that function only while it is being read.
type puller struct {
	next func() ([]byte, bool)
	stop func()
	rest []byte
	err  error
}

func pull(produce func(yield func([]byte) error) error) *puller {
	p := &puller{}
	p.next, p.stop = iter.Pull(func(yield func([]byte) bool) {
		p.err = produce(func(data []byte) error {
			if !yield(data) {
				return io.ErrClosedPipe
			}
			return nil
		})
	})
	return p
}

func (p *puller) Read(into []byte) (int, error) {
	for len(p.rest) == 0 {
		var more bool
		if p.rest, more = p.next(); !more {
			return 0, cmp.Or(p.err, io.EOF)
		}
	}
	n := copy(into, p.rest)
	p.rest = p.rest[n:]
	return n, nil
}
