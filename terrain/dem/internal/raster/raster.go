// Package raster is what the readers of files hand to a pyramid.
package raster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"iter"
	"math"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/terrain/geo"
)

// Source is an opened file. It is not safe for concurrent use, unless it says so.
type Source struct {
	Grid geo.Grid
	// Block is the size of the windows that are cheapest to read, taken row by row.
	Block image.Point
	// Read fills into with a window's pixels, row by row. The window lies inside the
	// grid, and spans it if Block does.
	Read func(ctx context.Context, window image.Rectangle, into []Pixel) error
	// Concurrent says that Read may be called by several goroutines at once, and is quick in any order.
	Concurrent bool
	// Overviews, if not nil, returns the file's smaller copies of the same ground, the largest first.
	// They have a size, a Block and a Read, and may be made in any way, or be out of date.
	Overviews func() []*Source
	// Survey is nil but for imagery that may need a Stretch, which may be set before the first call of Read.
	Survey  func(context.Context, *Survey) error
	Stretch *Stretch
	// Choices names any way of reading the file that an earlier release did not have.
	Choices string
	// Scale is what Read makes heights with. It may be changed before the first call.
	Scale Scale
	// Vertical is what the file's system says of the heights that its scale gives, and
	// BandUnit is the unit that the band names for them, which wins.
	Vertical crs.Vertical
	BandUnit crs.Unit
	// Shades says that the format has no scale, and HasSystem that the file states its coordinate system.
	Shades, HasSystem bool
	// Turned says that the file's rows run northward, and that Read turns them over.
	Turned bool
	// Orientation is a JPEG's in Exif, which Read does not follow, or 0.
	Orientation int
	Warnings    []string
}

// Warn adds a warning.
func (s *Source) Warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// Limits on a raster's size, in pixels.
const (
	MaxSide   = 1 << 19
	MaxPixels = 1 << 34
)

// CheckSize refuses a raster that is empty or past the limits.
func CheckSize[N int | uint64](width, height N) error {
	if width < 1 || height < 1 {
		return fmt.Errorf("a size of %d × %d pixels is empty", width, height)
	}
	if width > MaxSide || height > MaxSide || int64(width)*int64(height) > MaxPixels {
		return fmt.Errorf("%d × %d pixels are too many: the limit is %d a side and %d in all", width, height, MaxSide, int64(MaxPixels))
	}
	return nil
}

// ErrTruncated is the cause given for a file that ends early.
var ErrTruncated = errors.New("the file is truncated")

// Truncated returns err, or ErrTruncated if it says that the data ended.
func Truncated(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrTruncated
	}
	return err
}

// Affine says that the outer corner of the pixel in column c and row r lies at
// X + c·XPerColumn + r·XPerRow, and likewise for Y.
type Affine struct{ X, XPerColumn, XPerRow, Y, YPerColumn, YPerRow float64 }

// FromCentre corrects a transform whose X and Y are those of the first pixel's centre.
func (a Affine) FromCentre() Affine {
	a.X -= (a.XPerColumn + a.XPerRow) / 2
	a.Y -= (a.YPerColumn + a.YPerRow) / 2
	return a
}

// Place sets the grid's corner and pixel. Rows that run northward are turned over.
func (s *Source) Place(a Affine) error {
	const farthest, finest = 1e12, 1e-12
	for _, v := range []float64{a.X, a.XPerColumn, a.XPerRow, a.Y, a.YPerColumn, a.YPerRow} {
		if !(math.Abs(v) < farthest) {
			return fmt.Errorf("%g is not a usable coordinate or pixel size", v)
		}
	}
	width, height := float64(s.Grid.Width), float64(s.Grid.Height)
	const slack = 0.01 // pixels of shear across the whole raster
	if a.XPerColumn < 0 || math.Abs(a.XPerRow)*height > slack*a.XPerColumn || math.Abs(a.YPerColumn)*width > slack*math.Abs(a.YPerRow) {
		return Warp("turn it north-up", "", "a rotated or mirrored raster is not supported")
	}
	if a.XPerColumn < finest || math.Abs(a.YPerRow) < finest {
		return errors.New("the pixel size is zero")
	}
	s.Grid.Corner = [2]float64{a.X, max(a.Y, a.Y+height*a.YPerRow)}
	s.Grid.Pixel = [2]float64{a.XPerColumn, math.Abs(a.YPerRow)}
	if s.Turned = a.YPerRow > 0; s.Turned {
		s.turnOver()
	}
	return nil
}

func (s *Source) turnOver() {
	if overviews := s.Overviews; overviews != nil {
		s.Overviews = func() []*Source {
			all := overviews()
			for _, overview := range all {
				overview.Turned = true
				overview.turnOver()
			}
			return all
		}
	}
	read := s.Read
	s.Read = func(ctx context.Context, window image.Rectangle, into []Pixel) error {
		window.Min.Y, window.Max.Y = s.Grid.Height-window.Max.Y, s.Grid.Height-window.Min.Y
		err := read(ctx, window, into)
		width := window.Dx()
		for top, bottom := 0, len(into)-width; top < bottom; top, bottom = top+width, bottom-width {
			for x := range width {
				into[top+x], into[bottom+x] = into[bottom+x], into[top+x]
			}
		}
		return err
	}
}

// Row returns the part of a window's pixels that lies in the row y and the columns of part.
func Row[T any](pixels []T, window, part image.Rectangle, y int) []T {
	return pixels[(y-window.Min.Y)*window.Dx()+part.Min.X-window.Min.X:][:part.Dx()]
}

// Blocks yields, row by row, the place and the bounds of each block of a size that a window touches.
func Blocks(window image.Rectangle, size image.Point) iter.Seq2[image.Point, image.Rectangle] {
	return func(yield func(image.Point, image.Rectangle) bool) {
		for y := window.Min.Y / size.Y; y*size.Y < window.Max.Y; y++ {
			for x := window.Min.X / size.X; x*size.X < window.Max.X; x++ {
				if !yield(image.Pt(x, y), image.Rectangle{Max: size}.Add(image.Pt(x*size.X, y*size.Y))) {
					return
				}
			}
		}
	}
}

// SetSystem gives a source the parts of a coordinate system that it lacks.
func (s *Source) SetSystem(stated crs.System) (err error) {
	s.Vertical = cmp.Or(s.Vertical, stated.Vertical)
	if s.HasSystem || stated.Kind == crs.Unstated && stated.Code == 0 {
		return nil
	}
	s.HasSystem = true
	if doubt := stated.Doubt(); doubt != "" {
		s.Warn("%s", doubt)
	}
	if err := stated.Check(); err != nil {
		return err
	}
	if stated.Name != "" { // by which it may be known
		s.Grid.System, err = geo.ParseWKT(stated.WKT)
		return err
	}
	unit, ok := geo.UnitOf(cmp.Or(stated.Unit.Size, 1))
	if stated.Kind == crs.Geographic {
		unit = geo.Degree
	} else if !ok {
		return Warp("reproject it", "-t_srs EPSG:4326 ", "the linear unit %s is not one of EPSG's", stated.Unit.Name)
	}
	s.Grid.System = geo.System{EPSG: geo.SystemOf(stated.Code).EPSG, Unit: unit}
	return nil
}
