// Package replay plays the recordings that an engine's Record option makes, with neither
// the program nor its files.
//
//   - One picture, or many: [Open], then [Recording.Image].
//   - A window with pause, step and seek: [Recording.Show].
//
// Frames count from 1.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"log/slog"
	"os"
	"slices"
	"sort"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/internal/recording"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/jobs"
)

// Options configure a replay. The zero value plays a scene that has no extensions.
type Options struct {
	// Extensions must include those of the scene, such as terrain's. Only their systems
	// run: what they fetch comes from the recording.
	Extensions []extension.Extension
	// Software draws on the CPU even if there is a GPU.
	Software bool
	// GPU, if not empty, picks one by a part of its name, or by its number, counted from 0.
	GPU string
	// Logger is told if the recording was cut off, and of what a picture lacks. Nil means slog's default.
	Logger *slog.Logger
}

// Recording is an open recording. It belongs to one goroutine.
type Recording struct {
	replayer
	path    string
	options Options
	file    *os.File
	reader  *recording.Reader
	// frames are the places of the file's entries that count as frames.
	frames []int

	// These are made for the first picture.
	device *gpu.Device
	pool   *jobs.Pool
	still  *playhead
}

type replayer = arbiter.Private[arbiter.Replayer]

// Open reads a recording's index. One that was cut off opens up to its last whole frame.
// Nil options are the defaults.
func Open(path string, options *Options) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Recording{path: path, options: *cmp.Or(options, &Options{}), file: file}
	*arbiter.Inside(&r.replayer) = r.answer
	info, err := file.Stat()
	if err == nil {
		r.reader, err = recording.Open(file, info.Size())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	for i, e := range r.reader.Entries {
		if !e.Again {
			r.frames = append(r.frames, i)
		}
	}
	r.options.Logger, r.options.Extensions = cmp.Or(r.options.Logger, slog.Default()), slices.Clone(r.options.Extensions)
	for i, e := range r.options.Extensions {
		r.options.Extensions[i].Serve = func(_ context.Context, request []byte) ([]byte, error) { return r.reader.Answer(e.Name, request) }
	}
	switch r.reader.Ending {
	case recording.Cut:
		r.options.Logger.Warn("the recording was cut off", "file", path, "frames", r.Len())
	case recording.Damaged:
		r.options.Logger.Warn("the recording is damaged, and plays only up to there", "file", path, "frames", r.Len())
	}
	return r, nil
}

// Len returns the number of frames, which is at least 1.
func (r *Recording) Len() int { return len(r.frames) }

// entry returns that of the nearest frame that there is.
func (r *Recording) entry(frame int) int { return r.frames[min(max(frame, 1), r.Len())-1] }

// Time returns the scene's time at a frame, or at the nearest that there is.
func (r *Recording) Time(frame int) time.Duration {
	return time.Duration(r.reader.Entries[r.entry(frame)].Time * float64(time.Second))
}

// FrameAt returns the frame that was showing at a time of the scene's.
func (r *Recording) FrameAt(t time.Duration) int {
	return max(sort.Search(r.Len(), func(i int) bool { return r.Time(i+1) > t }), 1)
}

// Size returns that of a frame's picture, or of the last before it whose window could be seen.
func (r *Recording) Size(frame int) (width, height int) {
	for _, e := range slices.Backward(r.reader.Entries[:r.entry(frame)+1]) {
		if min(e.Width, e.Height) > 0 {
			return e.Width, e.Height
		}
	}
	return 1280, 720
}

// Image draws a frame, at its own size if width and height are zero. The frames that follow
// one just drawn are the quickest to reach.
func (r *Recording) Image(ctx context.Context, frame, width, height int) (*image.NRGBA, error) {
	o, err := r.draw(ctx, frame, image.Pt(width, height))
	return o.Picture, err
}

// answer is the recording's [arbiter.Replayer], for package sensor.
func (r *Recording) answer(ctx context.Context, frame int, size image.Point, request arbiter.Request) (arbiter.Capture, error) {
	o, err := r.draw(ctx, frame, size, request)
	if err != nil {
		return arbiter.Capture{}, err
	}
	return o.Captures[0], nil
}

func (r *Recording) draw(ctx context.Context, frame int, size image.Point, requests ...arbiter.Request) (o replica.Outcome, err error) {
	if err := r.checkFrame(frame); err != nil {
		return o, err
	}
	if size == (image.Point{}) {
		size = image.Pt(r.Size(frame))
	}
	if min(size.X, size.Y) < 1 {
		return o, fmt.Errorf("cannot draw %d×%d pixels: each side must be at least 1", size.X, size.Y)
	}
	if r.still == nil {
		if r.still, err = r.newPlayhead(nil); err != nil {
			return o, err
		}
	}
	r.still.requests = requests
	return r.still.show(ctx, frame, size)
}

func (r *Recording) checkFrame(frame int) error {
	if frame < 1 || frame > r.Len() {
		return fmt.Errorf("%s has no frame %d: it has 1 to %d", r.path, frame, r.Len())
	}
	return nil
}

// Close frees all that the recording holds.
func (r *Recording) Close() error {
	var errs []error
	if r.still != nil {
		errs, r.still = append(errs, r.still.renderer.Close()), nil
	}
	if r.device != nil {
		r.pool.Close()
		errs, r.device = append(errs, r.device.Close()), nil
	}
	return errors.Join(append(errs, r.file.Close())...)
}
