package app

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/internal/outfile"
)

// Output is where pictures are to go: OUT.png or OUT.jpg for one, OUT%04d.png or OUT%04d.jpg for
// each frame, numbered from 1, or OUT.mp4, OUT.webm or OUT.gif for a video.
type Output string

// verb matches what may stand for a frame's number, with the start of any word that a %d begins.
var verb = regexp.MustCompile(`%0[1-9]d|%d([\pL\pN])?`)

// UnmarshalText checks the path, so that a mistake shows before the work and not after.
func (o *Output) UnmarshalText(text []byte) error {
	*o = Output(text)
	return o.check()
}

func (o Output) check() error {
	if n := len(o.numbers()); n > 1 || n > 0 && o.isVideo() {
		return fmt.Errorf("%q has a frame number too many: name frames like OUT%%04d.png, and a video like OUT.mp4", o)
	}
	return checkOutput(string(o), extensions...)
}

func (o Output) checkSize(size Size) error {
	switch f := o.format(); {
	case f.even && (size.Width%2 != 0 || size.Height%2 != 0):
		return fmt.Errorf("--size is %dx%d; in %s, a video's sides must be even", size.Width, size.Height, f.name)
	case f.longest > 0 && max(size.Width, size.Height) > f.longest:
		return fmt.Errorf("--size is %dx%d; a %s has at most %d pixels a side", size.Width, size.Height, f.name, f.longest)
	}
	return nil
}

func (o Output) format() format { return formats[strings.ToLower(filepath.Ext(string(o)))] }

// AlphaBits says how much transparency the file keeps: 8 for PNG and WebM, 1 for a GIF, whose
// pixels are opaque or clear, and 0 for JPEG and MP4.
func (o Output) AlphaBits() int { return o.format().alphaBits }

// Moving reports whether it takes every frame, and not just the last.
func (o Output) Moving() bool { return o.isVideo() || o.numbers() != nil }

func (o Output) isVideo() bool { return o.format().encoders != nil }

// numbers returns where the frame's number stands, in the file's name and not its folder's.
// Any other % is just that, and so is one before a word, as in 50%done.png or caf%d0%b0.png.
func (o Output) numbers() (spans [][2]int) {
	folder, name := filepath.Split(string(o))
	for _, match := range verb.FindAllStringSubmatchIndex(name, -1) {
		if match[2] < 0 {
			spans = append(spans, [2]int{len(folder) + match[0], len(folder) + match[1]})
		}
	}
	return spans
}

// forFrame returns the path of a frame's picture.
func (o Output) forFrame(frame int) string {
	path, spans := string(o), o.numbers()
	if spans == nil {
		return path
	}
	return path[:spans[0][0]] + fmt.Sprintf(path[spans[0][0]:spans[0][1]], frame) + path[spans[0][1]:]
}

// suspects returns the path of each frame after the first, and up to the last, that may be a file in
// its folder, or one of the others. It does not try every frame, since there may be a billion.
func (o Output) suspects(first, last int, others []string) (paths []string) {
	spans := o.numbers()
	if spans == nil {
		return nil
	}
	folder, _ := filepath.Split(string(o))
	before, after := spans[0][0]-len(folder), len(o)-spans[0][1]
	consider := func(name string) {
		if len(name) > before+after {
			if frame, err := strconv.Atoi(name[before : len(name)-after]); err == nil && first < frame && frame <= last {
				paths = append(paths, o.forFrame(frame))
			}
		}
	}
	entries, _ := os.ReadDir(folder + ".") // If it cannot be listed, the others' names must do.
	for _, entry := range entries {
		consider(entry.Name())
	}
	for _, other := range others {
		consider(filepath.Base(other))
	}
	return paths
}

func checkOutput(path string, endings ...string) error {
	if !slices.Contains(endings, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("%q must end in %s", path, strings.Join(endings, " or "))
	}
	_, err := locate(path)
	return err
}

func locate(path string) (outfile.Place, error) {
	place, err := outfile.Locate(path)
	if err != nil {
		err = fmt.Errorf("cannot write %q: %w", path, err)
	}
	return place, err
}
