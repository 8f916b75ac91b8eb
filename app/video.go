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
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/outfile"
)

func (o Output) checkSize(size Size) error {
	if o.isVideo() && (size.Width%2 != 0 || size.Height%2 != 0) {
		return fmt.Errorf("--size is %dx%d; a video's sides must be even", size.Width, size.Height)
	}
	return nil
}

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
func saveVideo(ctx context.Context, path Output, fps float64, shoot func(add func(*image.NRGBA) error) error) (err error) {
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

func (v *video) add(picture *image.NRGBA) error {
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
