package dem

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"strings"

	"github.com/diorama3d/diorama/internal/endings"
	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/geo"
)

const maxSidecarBytes = 16 << 20

// readSidecars completes what a file says of itself from the files beside it.
func (r request) readSidecars(in *input, path string) error {
	entries, err := r.files.ReadDir(filepath.Dir(path))
	if err != nil {
		return err
	}
	beside := sidecars{r.files, path, entries, in}
	notes := auxiliary{name: filepath.Base(path) + auxiliaryEnding}
	if err := beside.read([]string{filepath.Ext(path) + auxiliaryEnding}, notes.parse); err != nil {
		return err
	}
	if err := r.place(in.Source, beside, notes); err != nil {
		return err
	}
	if !in.Grid.Placed() {
		in.turnUpright()
	}
	if r.kind != pyramid.Heights || r.encoding.colored() {
		return nil
	}
	notes.band.rescale(in.Source)
	r.settleScale(in.Source)
	notes.band.markVoids(in)
	return nil
}

// sidecars are the entries of a file's folder.
type sidecars struct {
	files   store
	path    string
	entries []fs.DirEntry
	of      *input
}

// read passes to use the text of the first file that has the path's name with one of
// the endings, in any letter case. It does nothing if there is none.
func (s sidecars) read(endings []string, use func(text string) error) error {
	folder, name := filepath.Split(s.path)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	for _, ending := range endings {
		for _, entry := range s.entries {
			if !strings.EqualFold(entry.Name(), stem+ending) {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			s.of.sidecars = append(s.of.sidecars, path)
			text, err := readSmallText(s.files, path)
			if err == nil && strings.TrimSpace(text) == "" {
				s.of.Warn("%s is empty, and is ignored", entry.Name())
				continue
			}
			if err == nil {
				err = use(text)
			}
			return named(entry.Name(), infile.Cause(err))
		}
	}
	return nil
}

func readSmallText(files store, path string) (string, error) {
	if info, err := files.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSidecarBytes) {
		return "", fmt.Errorf("it must be a regular file of up to %d bytes", maxSidecarBytes)
	}
	data, err := fs.ReadFile(files, path)
	if err == nil {
		data, err = infile.UTF8(data)
	}
	return string(data), err
}

// place completes what a file says of its place from the files beside it, and from its name.
func (r request) place(s *raster.Source, beside sidecars, notes auxiliary) error {
	if !s.Grid.Placed() {
		format := endings.Of(beside.path)
		world := []string{format[:2] + format[len(format)-1:] + "w", format + "w", ".wld"}
		if err := beside.read(world, func(text string) error { return applyWorldFile(s, text) }); err != nil {
			return err
		}
	}
	if err := notes.place(s); err != nil {
		return err
	}
	if !s.HasSystem && (s.Grid.Placed() || r.kind == pyramid.Heights) {
		if err := beside.read([]string{".prj"}, func(text string) error { return applyProjection(s, text) }); err != nil {
			return err
		}
	}
	switch {
	case !s.Grid.Placed():
		return r.placeByName(beside.of, beside.path)
	case !s.HasSystem && looksLikeDegrees(s.Grid):
		s.Grid.System.Unit = geo.Degree
		s.Warn("its coordinates are taken to be degrees; a .prj file beside it can say otherwise")
	case s.Grid.System.Unit == geo.Degree && !betweenPoles(s.Grid):
		return errors.New("its coordinate system is in degrees, but its rows reach past a pole: one of them is wrong")
	}
	return nil
}

// betweenPoles allows for a row that is centred on one.
func betweenPoles(g geo.Grid) bool {
	return g.Corner.Y() <= 90+g.Pixel.Y() && g.Corner.Y()-float64(g.Height)*g.Pixel.Y() >= -90-g.Pixel.Y()
}

// looksLikeDegrees holds for a grid that fits the globe, and either spans it or would as
// metres have pixels under 5 cm.
func looksLikeDegrees(g geo.Grid) bool {
	width, height := float64(g.Width)*g.Pixel.X(), float64(g.Height)*g.Pixel.Y()
	slack := max(g.Pixel.X(), g.Pixel.Y())
	fits := g.Corner.X() >= -180-slack && g.Corner.X()+width <= 360+slack && betweenPoles(g)
	return fits && (slack < 0.05 || math.Abs(width-360) <= slack && g.Corner.Y() > 0 && g.Corner.Y() < height)
}

func applyWorldFile(s *raster.Source, text string) error {
	var a raster.Affine
	if err := parseTransform(text, &a.XPerColumn, &a.YPerColumn, &a.XPerRow, &a.YPerRow, &a.X, &a.Y); err != nil {
		return err
	}
	return s.Place(a.FromCentre())
}

func parseTransform(text string, numbers ...*float64) error {
	words := strings.Fields(strings.TrimSuffix(text, endOfFileMark))
	for i, word := range words[:min(len(words), len(numbers))] {
		var ok bool
		if *numbers[i], ok = parseNumber(word); !ok {
			return fmt.Errorf("%.40q is not a number", word)
		}
	}
	if len(words) != len(numbers) {
		return fmt.Errorf("it has %d words where %d numbers are needed", len(words), len(numbers))
	}
	return nil
}
