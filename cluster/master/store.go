package master

import (
	"maps"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/internal/wire"
)

// lingering is how long an answer is kept, for the other nodes that will ask, and a blob after
// a joining node has touched it.
const lingering = 3 * time.Second

// store is what nodes may pull, and the answers being made for them.
type store struct {
	blobs map[wire.Hash]*stored
	// answers are by extension and request.
	answers map[[2]string]*job
	swept   time.Time
}

// stored is kept until every node is past seq, and until a time.
type stored struct {
	data  []byte
	seq   uint64
	until time.Time
}

// job makes a blob. The rest is set before done is closed.
type job struct {
	done   chan struct{}
	answer link.Answer
	err    error
	ended  time.Time
}

func newStore() store { return store{blobs: map[wire.Hash]*stored{}, answers: map[[2]string]*job{}} }

func (s *store) put(blobs []wire.Blob, seq uint64, until time.Time) {
	for _, blob := range blobs {
		old := s.blobs[blob.Hash]
		if old == nil {
			old = &stored{data: blob.Data}
			s.blobs[blob.Hash] = old
		}
		if old.seq = max(old.seq, seq); until.After(old.until) {
			old.until = until
		}
	}
}

// sweep takes the first frame that some node has yet to apply.
func (s *store) sweep(oldest uint64, now time.Time) {
	if now.Sub(s.swept) < link.Heartbeat/5 {
		return
	}
	s.swept = now
	maps.DeleteFunc(s.blobs, func(_ wire.Hash, b *stored) bool { return b.seq < oldest && now.After(b.until) })
	maps.DeleteFunc(s.answers, func(_ [2]string, j *job) bool {
		// A failure is kept only for those already waiting, so that a retry is a real one.
		return !j.ended.IsZero() && (j.err != nil || now.Sub(j.ended) > lingering/2)
	})
}

// history is the last frame, and those before it that some node has yet to apply.
type history struct {
	// seq is the last frame sent, and swapped the last that may be shown.
	seq, swapped uint64
	frames       []sentFrame
}

type sentFrame struct {
	// swapped is zero while the frame is in flight.
	sent, swapped time.Time
	// size is the bytes of its changes, without its assets.
	size int
	// pushed and held count the bytes sent to each node, and kept for it to pull, up to and with this frame.
	pushed, held int64
}

// add returns the bytes that each node is sent.
func (h *history) add(now time.Time, parts [][]byte, blobs []wire.Blob) (pushed int) {
	f := sentFrame{sent: now}
	if len(h.frames) > 0 {
		f.pushed, f.held = h.last().pushed, h.last().held
	}
	for _, part := range parts {
		pushed += len(part)
	}
	for _, blob := range blobs {
		f.held += int64(blob.Size)
	}
	f.size, f.pushed = pushed, f.pushed+int64(pushed)
	h.seq, h.frames = h.seq+1, append(h.frames, f)
	return pushed
}

func (h *history) last() *sentFrame { return &h.frames[len(h.frames)-1] }

// from returns the frames from this one on, of those that are remembered.
func (h *history) from(seq uint64) []sentFrame {
	return h.frames[len(h.frames)-int(min(h.seq+1-seq, uint64(len(h.frames)))):]
}

func (h *history) forgetBefore(seq uint64) { h.frames = h.from(min(seq, h.seq)) }
