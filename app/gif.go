package app

import "fmt"

// A GIF's palette must suit all its frames, so it takes two runs of ffmpeg. The first keeps the
// frames beside the draft, where one run would hold them all in memory.
const gatherPalette = "-filter_complex split[frames][all];[all]palettegen[palette] " +
	"-map [frames] -c:v ffvhuff -f nut frames -map [palette] -c:v rawvideo -f nut palette"

// gif notes whether frames have been seen with holes, and without.
type gif struct{ holed, solid bool }

// cutOut makes each pixel opaque or clear, as a GIF's are.
func (g *gif) cutOut(pixels []byte) {
	holed := false
	for p := pixels; len(p) >= 4; p = p[4:] {
		if p[3] >= 128 {
			p[3] = 255
		} else {
			holed = true
			clear(p[:4])
		}
	}
	g.holed, g.solid = g.holed || holed, g.solid || !holed
}

// usePalette returns the options of the second run. Its dither is a fixed pattern, which does not crawl.
func (g *gif) usePalette(fps float64) string {
	prepare := "null"
	if g.holed && g.solid {
		// ffmpeg clears only a frame that has a hole, and any other would show through those after it.
		prepare = "format=rgba,geq=r=p(X\\,Y):g=p(X\\,Y):b=p(X\\,Y):a=alpha(X\\,Y)*gt(X+Y\\,0):interpolation=nearest"
	}
	options := fmt.Sprintf("-i frames -i palette -filter_complex [0]%s[frames];[frames][1]paletteuse=dither=bayer:bayer_scale=4 -final_delay %.0f", prepare, 100/fps)
	if g.holed {
		// ffmpeg's cropping of frames with holes can lose pixels at their edges.
		options += " -gifflags 0"
	}
	return options
}
