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

// encoder is ffmpeg's name for one, and its options for a steady, high quality.
type encoder struct{ name, options string }

func (e encoder) String() string { return "-c:v " + e.name + " " + e.options }

// findEncoder returns the format's best that encodes a trial frame. Asking ffmpeg for its list would
// not do: a build may name one whose library is missing.
func findEncoder(ctx context.Context, f format) (encoder, error) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return encoder{}, fmt.Errorf("a video needs ffmpeg (on Debian, apt-get install ffmpeg); or save frames with -o OUT%%04d.png: %w", err)
	}
	const side = 16
	var names []string
	var failures []error
	for _, e := range f.encoders {
		trial := ffmpeg(ctx, fmt.Sprint(fromPipe(image.Pt(side, side), defaultFPS), " ", e, " -f null -"))
		trial.Stdin = bytes.NewReader(make([]byte, 4*side*side))
		said, err := trial.CombinedOutput()
		if err == nil || ctx.Err() != nil {
			return e, context.Cause(ctx)
		}
		names, failures = append(names, e.name), append(failures, fmt.Errorf("with %s, %w", e.name, complaint(said, err)))
	}
	return encoder{}, fmt.Errorf("this ffmpeg cannot make %s; install one that has %s, or save frames with -o OUT%%04d.png\n%w",
		f.name, strings.Join(names, " or "), errors.Join(failures...))
}

func ffmpeg(ctx context.Context, options string) *exec.Cmd {
	return exec.CommandContext(ctx, "ffmpeg", strings.Fields("-loglevel error "+options)...)
}

// fromPipe returns the options for reading RGBA frames from the standard input.
func fromPipe(size image.Point, fps float64) string {
	return fmt.Sprintf("-f rawvideo -pix_fmt rgba -video_size %dx%d -framerate %g -i pipe:0", size.X, size.Y, fps)
}

func complaint(said []byte, err error) error {
	return fmt.Errorf("ffmpeg said %q: %w", bytes.TrimSpace(said), err)
}
