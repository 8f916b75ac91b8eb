package dem

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// Encoding says how pixels hold heights: "terrarium", "terrain-rgb" or
// "gray16[:SCALE[:OFFSET]]". Zero means as the file says.
type Encoding string

const (
	// Terrarium pixels are R·256 + G + B/256 − 32768 metres.
	Terrarium Encoding = "terrarium"
	// TerrainRGB pixels are (R·65536 + G·256 + B) / 10 − 10000 metres.
	TerrainRGB Encoding = "terrain-rgb"
)

const encodingChoices = "terrarium, terrain-rgb or gray16[:SCALE[:OFFSET]]"

// Gray16 returns the encoding of numbers that are value·scale + offset metres. It suits
// any file with one number a pixel, and replaces the scale and unit that the file states.
func Gray16(scale, offset float64) Encoding {
	switch {
	case offset != 0:
		return Encoding(fmt.Sprintf("gray16:%g:%g", scale, offset))
	case scale != 1:
		return Encoding(fmt.Sprintf("gray16:%g", scale))
	}
	return "gray16"
}

// MarshalText returns the encoding's name.
func (e Encoding) MarshalText() ([]byte, error) { return []byte(e), nil }

// UnmarshalText reads an encoding's name, in any letter case.
func (e *Encoding) UnmarshalText(text []byte) error {
	parsed := Encoding(strings.ToLower(strings.TrimSpace(string(text))))
	if scale, ok := parsed.scale(); ok {
		parsed = Gray16(scale.Factor, scale.Offset)
	} else if parsed != "" && !parsed.colored() {
		return fmt.Errorf("the encoding %.60q is not one of %s, with a SCALE other than 0", text, encodingChoices)
	}
	*e = parsed
	return nil
}

func (e Encoding) colored() bool { return e == Terrarium || e == TerrainRGB }

// scale returns that of a gray16 encoding.
func (e Encoding) scale() (raster.Scale, bool) {
	parts := strings.Split(string(e), ":")
	numbers := []float64{1, 0}
	if parts[0] != "gray16" || len(parts) > 1+len(numbers) {
		return raster.Scale{}, false
	}
	for i, part := range parts[1:] {
		var err error
		if numbers[i], err = strconv.ParseFloat(part, 64); err != nil || !(math.Abs(numbers[i]) <= math.MaxFloat32) {
			return raster.Scale{}, false
		}
	}
	return raster.Scale{Factor: numbers[0], Offset: numbers[1]}, numbers[0] != 0
}

var (
	errNeedsEncoding = errors.New("it holds colours, and cannot say how they stand for heights: give the encoding, " + encodingChoices)
	errNotColored    = errors.New("it holds one number a pixel, and the encoding is for colours: leave it out, or give gray16[:SCALE[:OFFSET]]")
)

func errLossy(compression string) error {
	return fmt.Errorf("%s compression does not keep heights: use it as imagery", compression)
}

// decodeColors turns a source of colours into one of heights.
func (e Encoding) decodeColors(s *raster.Source) {
	scale := raster.Scale{Factor: 1.0 / 256, Offset: -32768}
	if e == TerrainRGB {
		scale = raster.Scale{Factor: 0.1, Offset: -10000}
	}
	s.Overviews, s.Survey = nil, nil // The means of such colours are not those of their heights.
	read := s.Read
	s.Read = func(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
		err := read(ctx, window, into)
		for i, pixel := range into {
			// Black is the lowest code, which writers keep for nodata.
			c := pixel.Color()
			if code := int(c.R)<<16 | int(c.G)<<8 | int(c.B); code != 0 {
				into[i] = scale.Height(float64(code))
			} else {
				into[i] = raster.Void
			}
		}
		return err
	}
}
