package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os/exec"
	"strings"
)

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
