package app

import (
	"context"
	"image"

	"github.com/diorama3d/diorama/internal/outfile"
)

// format is a kind of file that -o saves.
type format struct {
	name      string
	alphaBits int
	// longest is the most pixels on a side, or zero for no limit.
	longest int
	// save writes one picture. It is nil for a video, which has the rest.
	save func(ctx context.Context, path string, img image.Image) error

	// encoders are tried in order. Muxing is ffmpeg's options for the file around their stream.
	encoders []encoder
	muxing   string
	// even says that its sides must be, and paletted that it has 256 colours.
	even, paletted bool
	// fastest is the most frames in a second.
	fastest float64
}

// extensions are the keys of formats, in the order of messages.
var extensions = []string{".png", ".jpg", ".jpeg", ".mp4", ".webm", ".gif"}

var jpegFormat = format{name: "JPEG", longest: 1<<16 - 1, save: outfile.SaveJPEG}

var formats = map[string]format{
	".png": {name: "PNG", alphaBits: 8, save: outfile.SavePNG},
	".jpg": jpegFormat, ".jpeg": jpegFormat,
	".mp4": {
		name: "H.264", even: true, muxing: "-movflags +faststart -f mp4",
		// Builds under the LGPL lack the first.
		encoders: []encoder{{"libx264", toYUV("yuv420p") + " -crf 18"}, {"libopenh264", toYUV("yuv420p") + " -qmin 18 -qmax 18"}},
	},
	".webm": {
		name: "VP9", alphaBits: 8, muxing: "-f webm",
		encoders: []encoder{{"libvpx-vp9", toYUV("yuva420p") + " -crf 22 -b:v 0 -cpu-used 4 -row-mt 1"}},
	},
	// A GIF counts in hundredths of a second, and browsers slow down any frame that lasts under two.
	".gif": {name: "GIF", alphaBits: 1, longest: 1<<16 - 1, paletted: true, fastest: 50, muxing: "-loop 0 -f gif", encoders: []encoder{{name: "gif"}}},
}

// toYUV returns ffmpeg's options for the YUV that browsers play, marked so that they show the same
// colours. The marks go on the frames, since ffmpeg 7.1 lets a frame's override the encoder's options.
func toYUV(layout string) string {
	return "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=" + layout +
		",setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
}
