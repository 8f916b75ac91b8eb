package dem

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/geo"
)

// asciiGrid reads an ESRI ASCII grid from front to back. Line breaks mean nothing in one.
type asciiGrid struct {
	raster.Source
	// words stands on the value with the index next, if more is true.
	words  *bufio.Scanner
	more   bool
	next   int64
	noData float32
}

// asciiKeywords gives each keyword of a header its usual spelling.
var asciiKeywords = map[string]string{
	"ncols": "ncols", "nrows": "nrows", "cellsize": "cellsize", "dx": "dx", "dy": "dy",
	"xllcorner": "xllcorner", "xllcenter": "xllcenter", "xllcentre": "xllcenter",
	"yllcorner": "yllcorner", "yllcenter": "yllcenter", "yllcentre": "yllcenter",
	"nodata_value": "nodata_value", "nodata": "nodata_value",
}

// notANumber matches what C libraries print for one, besides what Go parses.
var notANumber = regexp.MustCompile(`(?i)^[-+]?(nan(\(\w*\))?|1\.#\w+|null)$`)

func parseHeight(word string) (float64, bool) {
	if v, ok := parseNumber(word); ok {
		return v, true
	}
	return math.NaN(), notANumber.MatchString(word)
}

func decodeASCII(data *io.SectionReader) (*raster.Source, error) {
	g := &asciiGrid{words: wordsOf(infile.Text(data))}
	header, err := g.readHeader()
	if err != nil {
		return nil, err
	}
	for _, keyword := range []string{"ncols", "nrows"} {
		if n, ok := header[keyword]; !ok {
			return nil, fmt.Errorf("this is not an ESRI ASCII grid: its header has no %s%s; if it lists points, end its name in .xyz", keyword, g.stoppedAt())
		} else if n != math.Trunc(n) || n < 1 || n > raster.MaxSide {
			return nil, fmt.Errorf("%s is %g, and must be a whole number from 1 to %d", keyword, n, raster.MaxSide)
		}
	}
	width, height := int(header["ncols"]), int(header["nrows"])
	if err := raster.CheckSize(width, height); err != nil {
		return nil, err
	}
	if int64(width)*int64(height) > data.Size()/2 {
		return nil, fmt.Errorf("%w: %d bytes cannot hold %d × %d values", raster.ErrTruncated, data.Size(), width, height)
	}
	g.Source = raster.Source{Grid: geo.Grid{Width: width, Height: height}, Block: image.Pt(width, 1), Scale: raster.Unscaled, Read: g.read}
	g.noData = -9999
	if v, ok := header["nodata_value"]; ok {
		g.noData = float32(v)
	}
	return &g.Source, g.place(header)
}

func (g *asciiGrid) stoppedAt() string {
	if !g.more {
		return ""
	}
	return fmt.Sprintf(" before %.40q", g.words.Text())
}

func (g *asciiGrid) readHeader() (map[string]float64, error) {
	header := map[string]float64{}
	for {
		g.more = g.words.Scan()
		keyword := asciiKeywords[strings.ToLower(g.words.Text())]
		if keyword == "" {
			return header, g.words.Err()
		}
		if !g.words.Scan() {
			return nil, cmp.Or(g.words.Err(), raster.ErrTruncated)
		}
		v, ok := parseHeight(g.words.Text())
		if !ok {
			return nil, fmt.Errorf("%s is %.40q, which is not a number", keyword, g.words.Text())
		}
		if _, twice := header[keyword]; twice {
			return nil, fmt.Errorf("the header gives %s twice", keyword)
		}
		header[keyword] = v
	}
}

func (g *asciiGrid) place(header map[string]float64) error {
	dx, dy := cmp.Or(header["dx"], header["cellsize"]), cmp.Or(header["dy"], header["cellsize"])
	if !(dx > 0 && dy > 0) {
		return fmt.Errorf("its header has no cellsize above 0%s", g.stoppedAt())
	}
	edge := func(axis string, pixel float64) (float64, error) {
		corner, hasCorner := header[axis+"llcorner"]
		centre, hasCentre := header[axis+"llcenter"]
		switch {
		case hasCorner == hasCentre:
			return 0, fmt.Errorf("its header must have one of %sllcorner and %[1]sllcenter%s", axis, g.stoppedAt())
		case hasCentre:
			return centre - pixel/2, nil
		}
		return corner, nil
	}
	west, westErr := edge("x", dx)
	south, southErr := edge("y", dy)
	if err := cmp.Or(westErr, southErr); err != nil {
		return err
	}
	return g.Place(raster.Affine{X: west, XPerColumn: dx, Y: south + dy*float64(g.Grid.Height), YPerRow: -dy})
}

func (g *asciiGrid) read(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
	width := int64(g.Grid.Width)
	first, total := int64(window.Min.Y)*width, int64(g.Grid.Height)*width
	if first < g.next {
		return errors.New("an ASCII grid cannot be read backward")
	}
	for ; g.next < first+int64(len(into)); g.next, g.more = g.next+1, g.words.Scan() {
		if g.next%width == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if !g.more {
			return cmp.Or(g.words.Err(), fmt.Errorf("%w: it has %d of its %d values", raster.ErrTruncated, g.next, total))
		}
		if g.next < first {
			continue
		}
		switch v, ok := parseHeight(g.words.Text()); {
		case !ok:
			return fmt.Errorf("row %d, column %d: %.40q is not a number", g.next/width+1, g.next%width+1, g.words.Text())
		case float32(v) == g.noData:
			into[g.next-first] = raster.Void
		default:
			into[g.next-first] = g.Scale.Height(v)
		}
	}
	if g.next == total && g.more && g.words.Text() != endOfFileMark {
		return fmt.Errorf("%.40q follows the %d × %d values that its header announces", g.words.Text(), width, g.Grid.Height)
	}
	return nil
}

// endOfFileMark ends a text from DOS.
const endOfFileMark = "\x1a"

func wordsOf(text io.Reader) *bufio.Scanner {
	words := bufio.NewScanner(text)
	words.Buffer(make([]byte, bufio.MaxScanTokenSize), 0)
	words.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		used, word, err := bufio.ScanWords(data, atEOF)
		if used == 0 && len(data) >= bufio.MaxScanTokenSize {
			err = fmt.Errorf("this is not text: it has a word longer than %d bytes", bufio.MaxScanTokenSize-1)
		}
		return used, word, err
	})
	return words
}

// parseNumber takes a decimal comma too, which ArcGIS writes in some locales.
func parseNumber(word string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	return v, err == nil
}
