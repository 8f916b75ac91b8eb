package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/outfile"
)

// video feeds pictures to ffmpeg, which writes a draft.
type video struct {
	ctx     context.Context
	path    string
	fps     float64
	encoder encoder

	draft  *outfile.Draft
	ffmpeg *exec.Cmd
	input  io.WriteCloser
	said   bytes.Buffer
	flat   []byte
	// wait is ffmpeg's, for any goroutine, and forget calls off the discarding at a forced exit.
	wait   func() error
	forget func()
}

// saveVideo saves the pictures that shoot adds, all of one size, unless it returns an error.
func saveVideo(ctx context.Context, path Output, fps float64, shoot func(keeper) error) (err error) {
	v := video{ctx: ctx, path: string(path), fps: fps, forget: func() {}}
	if v.encoder, err = findEncoder(ctx); err != nil {
		return err
	}
	defer func() { v.discard(); v.forget() }()
	if err := shoot(v.add); err != nil {
		return err
	}
	if err := errors.Join(v.input.Close(), v.wait()); err != nil {
		return v.failure(err)
	}
	if err := v.draft.Commit(); err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	return nil
}

func (v *video) add(_ int, picture *image.NRGBA) error {
	if v.ffmpeg == nil {
		if err := v.start(picture.Rect.Size()); err != nil {
			return fmt.Errorf("save %s: %w", v.path, err)
		}
	}
	if _, err := v.input.Write(v.overBlack(picture.Pix)); err != nil {
		return v.failure(errors.Join(v.wait(), err))
	}
	return nil
}

// overBlack returns pixels as a window shows them. ffmpeg would only drop their alpha, which makes
// glass solid and edges jagged. A pixel with no alpha keeps any light that was added to it.
func (v *video) overBlack(pixels []byte) []byte {
	v.flat = append(v.flat[:0], pixels...)
	for p := v.flat; len(p) >= 4; p = p[4:] {
		if alpha := p[3]; alpha != 0 && alpha != 255 {
			shades := &dimmed()[alpha]
			p[0], p[1], p[2] = shades[p[0]], shades[p[1]], shades[p[2]]
		}
	}
	return v.flat
}

// dimmed gives each sRGB level, by alpha, multiplied by that in linear light.
var dimmed = sync.OnceValue(func() *[256][256]uint8 {
	var table [256][256]uint8
	for alpha := range table {
		for level := range table[alpha] {
			table[alpha][level], _, _, _ = asset.RGB(asset.SRGB(uint8(level), 0, 0).R*float32(alpha)/255, 0, 0).SRGB()
		}
	}
	return &table
})

func (v *video) start(size image.Point) (err error) {
	started := make(chan struct{})
	defer close(started)
	v.forget = interrupt.BeforeExit(v.ctx, func() { <-started; v.discard() })
	if v.draft, err = outfile.NewDraft(v.path); err != nil {
		return err
	}
	ffmpeg := v.encoder.command(v.ctx, size, v.fps, "-movflags +faststart -f mp4 "+filepath.Base(v.draft.Path))
	// The user's path stays out of the arguments, where it could read as an option or a URL.
	ffmpeg.Dir, ffmpeg.Stderr = filepath.Dir(v.draft.Path), &v.said
	if v.input, err = ffmpeg.StdinPipe(); err == nil {
		err = ffmpeg.Start()
	}
	if err == nil {
		v.ffmpeg, v.wait = ffmpeg, sync.OnceValue(ffmpeg.Wait)
	}
	return err
}

// discard ends ffmpeg, and removes its draft.
func (v *video) discard() {
	if v.ffmpeg != nil {
		_, _ = v.ffmpeg.Process.Kill(), v.wait() // It may have ended already.
	}
	if v.draft != nil {
		v.draft.Discard()
	}
}

func (v *video) failure(err error) error {
	if v.ctx.Err() != nil {
		return context.Cause(v.ctx)
	}
	return fmt.Errorf("save %s: %w", v.path, complaint(v.said.Bytes(), err))
}

// filters make the YUV that browsers play, marked so that they show the same colours. The marks
// go on the frames, since ffmpeg 7.1 lets a frame's override the encoder's options.
const filters = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuv420p," +
	"setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"

// encoder is ffmpeg's name for one that makes H.264, and its options for a steady, high quality.
type encoder struct{ name, quality string }

// findEncoder returns the best that encodes a trial frame. Asking ffmpeg for its list would
// not do: a build may name one whose library is missing.
func findEncoder(ctx context.Context) (encoder, error) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return encoder{}, fmt.Errorf("a video needs ffmpeg (on Debian, apt-get install ffmpeg); or save frames with -o OUT%%04d.png: %w", err)
	}
	const side = 16
	var failures []error
	// Builds under the LGPL lack the first.
	for _, e := range []encoder{{"libx264", "-crf 18"}, {"libopenh264", "-qmin 18 -qmax 18"}} {
		trial := e.command(ctx, image.Pt(side, side), defaultFPS, "-f null -")
		trial.Stdin = bytes.NewReader(make([]byte, 4*side*side))
		said, err := trial.CombinedOutput()
		if err == nil || ctx.Err() != nil {
			return e, context.Cause(ctx)
		}
		failures = append(failures, fmt.Errorf("with %s, %w", e.name, complaint(said, err)))
	}
	return encoder{}, fmt.Errorf("this ffmpeg cannot make H.264; install one that has libx264 or libopenh264, or save frames with -o OUT%%04d.png\n%w", errors.Join(failures...))
}

// command returns an ffmpeg that encodes the RGBA frames on its standard input.
func (e encoder) command(ctx context.Context, size image.Point, fps float64, output string) *exec.Cmd {
	return exec.CommandContext(ctx, "ffmpeg", strings.Fields(fmt.Sprintf(
		"-loglevel error -f rawvideo -pix_fmt rgba -video_size %dx%d -framerate %g -i pipe:0 -vf %s -c:v %s %s %s",
		size.X, size.Y, fps, filters, e.name, e.quality, output))...)
}

func complaint(said []byte, err error) error {
	return fmt.Errorf("ffmpeg said %q: %w", bytes.TrimSpace(said), err)
}
