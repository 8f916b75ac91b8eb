package recording

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/outfile"
	"github.com/diorama3d/diorama/internal/wire"
)

// A snapshot is due after leastBetween frames, once their cost adds up to that of the last snapshot.
// So snapshots stay in proportion to the frames, however the scene grows. A frame's cost is its
// bytes plus frameCost, or plus gpuFrameCost if a seek would have to run it on the GPU.
const leastBetween, frameCost, gpuFrameCost = 300, 64, 1024

// Recorder writes a recording, on a goroutine of its own. When it fails it says so in
// the log and stops, so that the run can go on.
type Recorder struct {
	encoder *wire.Encoder
	// readsBuffers says that the engine has a GPU, from which evolving buffers can be read.
	readsBuffers bool
	// frames and framesCost count from the last snapshot. The writing goroutine sets snapshotCost.
	frames       int
	framesCost   int64
	snapshotCost atomic.Int64
	teed         []extension.Extension

	// mu guards closed and err, since a wall's nodes can be served after their engine has gone.
	mu      sync.RWMutex
	closed  bool
	queue   chan func(*output) error
	failed  atomic.Bool
	stopped chan error
	err     error
}

// NewRecorder leaves any file at the path alone until there is something to write.
func NewRecorder(path string, readsBuffers bool, log *slog.Logger) *Recorder {
	r := &Recorder{encoder: wire.NewEncoder(), readsBuffers: readsBuffers, queue: make(chan func(*output) error, 8), stopped: make(chan error)}
	go func() {
		out := &output{path: path, written: map[wire.Hash]bool{}}
		var err error
		for write := range r.queue {
			if err != nil {
				continue
			}
			if err = write(out); err != nil {
				r.failed.Store(true)
				log.Warn("the recording has stopped", "file", path, "frames", out.frames, "error", err)
			}
		}
		r.stopped <- out.close(err)
	}()
	return r
}

// Frame is one that has been encoded, and will be written once it has been drawn.
type Frame struct {
	// Evolving are the buffers to read back at the end of the frame.
	Evolving []arbiter.ID

	entry    Entry
	encoded  wire.Encoded
	snapshot *wire.Snapshot
	err      error
}

// Encode must come before a backend applies the batch. It and Tee belong to one goroutine.
func (r *Recorder) Encode(from wire.Frame) *Frame {
	f := &Frame{entry: Entry{from.Clock.Time, from.Width, from.Height, from.Again}}
	if r.failed.Load() {
		r.encoder = nil
		return f
	}
	f.encoded, f.err = r.encoder.Encode(from)
	if r.snapshotCost.CompareAndSwap(0, int64(len(f.encoded.Data))) || from.Again {
		return f
	}
	evolving, cost := r.encoder.Evolving(), frameCost
	if len(evolving) > 0 {
		cost = gpuFrameCost
	}
	r.frames, r.framesCost = r.frames+1, r.framesCost+int64(len(f.encoded.Data)+cost)
	if r.frames >= leastBetween && r.framesCost >= r.snapshotCost.Load() && !r.encoder.KeepsTargets() && (len(evolving) == 0 || r.readsBuffers) {
		f.snapshot, f.Evolving, r.frames, r.framesCost = r.encoder.Snapshot(), evolving, 0, 0
	}
	return f
}

// Write adds a frame that has been drawn. Frames are written in order, from any goroutine.
func (r *Recorder) Write(f *Frame, evolved []arbiter.Buffer) {
	r.enqueue(func(out *output) error {
		if f.err != nil {
			return f.err
		}
		if err := out.add(frameKind, f.entry.label(), f.encoded); err != nil {
			return err
		}
		if !f.entry.Again {
			out.frames++
		}
		if f.snapshot == nil {
			return nil
		}
		encoded, err := f.snapshot.Encode(evolved)
		if err != nil {
			return err
		}
		r.snapshotCost.Store(out.cost(encoded, evolved))
		return out.add(snapshotKind, nil, encoded)
	})
}

func (r *Recorder) enqueue(write func(*output) error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if !r.closed {
		r.queue <- write
	}
}

// Tee returns the extensions, whose list only grows, with their answers going into the recording too.
func (r *Recorder) Tee(extensions []extension.Extension) []extension.Extension {
	for _, e := range extensions[len(r.teed):] {
		if serve := e.Serve; serve != nil {
			e.Serve = func(ctx context.Context, request []byte) ([]byte, error) {
				answer, err := serve(ctx, request)
				if label := question(e.Name, request); err == nil {
					r.enqueue(func(out *output) error { return out.addOnce(answerKind, label, answer) })
				}
				return answer, err
			}
		}
		r.teed = append(r.teed, e)
	}
	return slices.Clip(r.teed)
}

// Close finishes the file, and drops whatever is written later. Any goroutine may call it, more than once.
func (r *Recorder) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.closed = true
		close(r.queue)
		r.err = <-r.stopped
	}
	return r.err
}

// output is the file. Each record goes to it in one write, so a kill loses none that is whole.
type output struct {
	path   string
	file   io.WriteCloser
	buffer []byte
	// written holds the labels of the blobs and the answers.
	written map[wire.Hash]bool
	frames  int
}

func (o *output) add(k kind, label []byte, encoded wire.Encoded) error {
	for _, blob := range encoded.Blobs {
		if err := o.addOnce(blobKind, blob.Hash, blob.Data); err != nil {
			return err
		}
	}
	return o.write(k, label, encoded.Data)
}

// cost returns the bytes that a snapshot will add, before compression. It leaves out the evolving
// buffers: their size is fixed, and counting them would make seeks run more frames on the GPU.
func (o *output) cost(snapshot wire.Encoded, evolved []arbiter.Buffer) int64 {
	cost := int64(len(snapshot.Data))
	for _, blob := range snapshot.Blobs {
		if !o.written[blob.Hash] && !slices.ContainsFunc(evolved, func(b arbiter.Buffer) bool { return bytes.Equal(b.Bytes, blob.Data) }) {
			cost += int64(blob.Size)
		}
	}
	return cost
}

func (o *output) addOnce(k kind, label wire.Hash, data []byte) error {
	if o.written[label] {
		return nil
	}
	o.written[label] = true
	return o.write(k, label[:], data)
}

func (o *output) write(k kind, label, payload []byte) error {
	const keptBuffer = 4 << 20
	if len(payload) > wire.MaxBytes {
		return fmt.Errorf("an answer has %d bytes, and only %d can be recorded", len(payload), wire.MaxBytes)
	}
	data := o.buffer[:0]
	if o.file == nil {
		file, err := outfile.Create(o.path)
		if err != nil {
			return err
		}
		o.file, data = file, binary.LittleEndian.AppendUint32([]byte(magic), version)
	}
	if data = appendRecord(data, k, label, payload); cap(data) <= keptBuffer {
		o.buffer = data
	}
	_, err := o.file.Write(data)
	return err
}

func (o *output) close(err error) error {
	if o.file != nil {
		if err == nil {
			err = o.write(endKind, nil, nil)
		}
		err = errors.Join(err, o.file.Close())
	}
	if err != nil {
		return fmt.Errorf("the recording stopped after %d frames: %w", o.frames, err)
	}
	return nil
}
