package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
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
	format  format
	encoder encoder

	input  io.WriteCloser
	said   bytes.Buffer
	pixels []byte
	gif    gif

	// starting guards the rest against the discarding at a forced exit.
	starting sync.Mutex
	draft    *outfile.Draft
	process  *os.Process
	// wait is the process's, for any goroutine.
	wait func() error
}

// saveVideo saves the pictures that shoot adds, all of one size, unless it returns an error.
func saveVideo(ctx context.Context, path Output, fps float64, shoot func(keeper) error) (err error) {
	v := &video{ctx: ctx, path: string(path), fps: fps, format: path.format()}
	if v.encoder, err = findEncoder(ctx, v.format); err != nil {
		return err
	}
	defer interrupt.BeforeExit(ctx, v.discard)()
	defer v.discard()
	if err := shoot(v.add); err != nil {
		return err
	}
	err = v.finish()
	if err == nil && v.format.paletted {
		if err = v.start(v.gif.usePalette(v.fps), true); err == nil {
			err = v.finish()
		}
	}
	if err == nil {
		err = v.draft.Commit()
	}
	return v.failure(err)
}

func (v *video) add(_ int, picture *image.NRGBA) error {
	if v.process == nil {
		options := fromPipe(picture.Rect.Size(), v.fps)
		if v.format.paletted {
			options += " " + gatherPalette
		}
		if err := v.start(options, !v.format.paletted); err != nil {
			return v.failure(err)
		}
	}
	// A replay may add one picture several times, so it stays as it is.
	v.pixels = append(v.pixels[:0], picture.Pix...)
	switch v.format.alphaBits {
	case 0:
		overBlack(v.pixels)
	case 1:
		v.gif.cutOut(v.pixels)
	}
	if _, err := v.input.Write(v.pixels); err != nil {
		err = errors.Join(v.wait(), err)
		return v.failure(complaint(v.said.Bytes(), err))
	}
	return nil
}

// overBlack makes pixels what a window shows. ffmpeg would only drop their alpha, which makes
// glass solid and edges jagged. A pixel with no alpha keeps any light that was added to it.
func overBlack(pixels []byte) {
	for p := pixels; len(p) >= 4; p = p[4:] {
		if alpha := p[3]; alpha != 0 && alpha != 255 {
			shades := &dimmed()[alpha]
			p[0], p[1], p[2] = shades[p[0]], shades[p[1]], shades[p[2]]
		}
	}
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

// start runs ffmpeg in the draft's folder. The last run makes the draft.
func (v *video) start(options string, last bool) (err error) {
	v.starting.Lock()
	defer v.starting.Unlock()
	if v.ctx.Err() != nil {
		return context.Cause(v.ctx)
	}
	if v.draft == nil {
		if v.draft, err = outfile.NewDraft(v.path); err != nil {
			return err
		}
	}
	if last {
		options = fmt.Sprint(options, " ", v.encoder, " ", v.format.muxing, " ", filepath.Base(v.draft.Path))
	}
	run := ffmpeg(v.ctx, options)
	// The user's path stays out of the arguments, where it could read as an option or a URL.
	run.Dir, run.Stderr = filepath.Dir(v.draft.Path), &v.said
	if v.input, err = run.StdinPipe(); err == nil {
		err = run.Start()
	}
	if err == nil {
		v.process, v.wait = run.Process, sync.OnceValue(run.Wait)
	}
	return err
}

// finish lets ffmpeg come to its end.
func (v *video) finish() error {
	if err := errors.Join(v.input.Close(), v.wait()); err != nil {
		return complaint(v.said.Bytes(), err)
	}
	return nil
}

// discard ends ffmpeg, and removes its draft.
func (v *video) discard() {
	v.starting.Lock()
	defer v.starting.Unlock()
	if v.process != nil {
		_, _ = v.process.Kill(), v.wait() // It may have ended already.
	}
	if v.draft != nil {
		v.draft.Discard()
	}
}

// failure names the file in an error, which may be nil.
func (v *video) failure(err error) error {
	switch {
	case err == nil:
		return nil
	case v.ctx.Err() != nil:
		return context.Cause(v.ctx)
	}
	return fmt.Errorf("save %s: %w", v.path, err)
}
