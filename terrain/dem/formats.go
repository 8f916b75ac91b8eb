package dem

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/internal/advice"
	"github.com/diorama3d/diorama/internal/archive"
	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/internal/endings"
	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/dem/internal/tiff"
	"github.com/diorama3d/diorama/terrain/geo"
)

var extensions = [...][]string{
	pyramid.Heights: {".tif", ".tiff", ".hgt", ".asc", ".png", ".webp"},
	pyramid.Colors:  {".tif", ".tiff", ".png", ".jpg", ".jpeg", ".webp"},
}

// Recognizes reports whether a path is one for [Open]: it ends in .tif, .tiff, .hgt,
// .asc, .png or .webp, in any letter case, is a z/x/y folder, or is a .zip or a .gz that holds one of
// those and no model.
func Recognizes(path string) bool {
	if outer, inner, packed := archive.Split(path, os.Stat); packed {
		return holdsHeights(outer, inner)
	}
	if slices.Contains(extensions[pyramid.Heights], endings.Of(path)) {
		return true
	}
	tiles, _ := tilesIn(disk{}, path, 1) // What cannot be listed has none.
	return len(tiles) > 0
}

// request is what a file is to be read as.
type request struct {
	kind     pyramid.Kind
	encoding Encoding
	files    store
}

// input is an opened file or folder.
type input struct {
	*raster.Source
	// stamp changes when the files do.
	stamp string
	// sidecars are the paths of the other files that were read for it, outside a folder.
	sidecars []string
	close    func()
}

func stampOf(info fs.FileInfo) string { return fmt.Sprint(info.Size(), info.ModTime().UnixNano()) }

func (r request) open(path string) (input, error) {
	if info, err := r.files.Stat(path); err == nil && info.IsDir() {
		return r.openFolder(path)
	}
	return r.openBeside(path, r.files, path)
}

// openBeside opens a file whose sidecars are those of a path in some store.
func (r request) openBeside(name string, files store, path string) (input, error) {
	in, err := r.openFile(name)
	if err == nil {
		beside := r
		beside.files = files
		if err = beside.readSidecars(&in, path); err != nil {
			in.close()
		}
	}
	return in, advise(r.files, name, err)
}

// settleScale makes a source's heights metres, once all that the files say of them is known.
func (r request) settleScale(s *raster.Source) {
	if scale, ok := r.encoding.scale(); ok {
		s.Scale, s.Vertical = scale, crs.Vertical{}
		return
	}
	if r.kind != pyramid.Heights || r.encoding.colored() {
		return
	}
	if band, system := s.BandUnit.Size, s.Vertical.Metres; band != 0 && system != 0 && math.Abs(band/system-1) > 1e-4 {
		s.Warn("its heights are taken in its band's unit, %s, though its system's is %g m; the encoding gray16:SCALE gives another", s.BandUnit.Name, system)
	}
	if s.Vertical.SetUnit(s.BandUnit); s.Vertical.Doubt != "" {
		s.Warn("%s", s.Vertical.Doubt)
	}
	assumed := 1.0
	switch unit, metres := s.Grid.System.Unit, s.Grid.System.Metres(0).X(); {
	case s.Vertical.Metres != 0:
	case s.Shades && s.Scale == raster.Unscaled:
		s.Warn("a PNG cannot say its scale, so a step of grey is taken as 1 m; the encoding gray16:SCALE:OFFSET gives another")
	case math.Abs(metres-0.3048) < 1e-4: // one of many feet
		assumed = metres
		s.Warn("its heights are taken to be in feet, as its map is; if they are metres, give the encoding gray16")
	case unit != geo.Metre && unit != geo.Degree:
		s.Warn("its heights are taken to be in metres, though its map is not; the encoding gray16:SCALE gives another unit")
	}
	up := s.Vertical.Up(assumed)
	// Adding zero keeps a depth of 0 from becoming a height of -0.
	s.Scale = raster.Scale{Factor: s.Scale.Factor * up, Offset: s.Scale.Offset*up + 0}
}

func (r request) openFile(path string) (input, error) {
	file, data, stamp, err := openRegular(r.files, path)
	if err != nil {
		return input{}, infile.Cause(err)
	}
	in := input{stamp: stamp, close: func() { _ = file.Close() }}
	if r.reads(path) {
		in.Source, err = r.decode(path, data)
	} else {
		err = r.refuse(path)
	}
	if err != nil {
		in.close()
	}
	return in, err
}

func (r request) reads(path string) bool {
	return slices.Contains(extensions[r.kind], endings.Of(path))
}

func (r request) refuse(path string) error {
	remedy := endings.Remedy(path, advice.Exists)
	if a, packed := r.files.(*archive.Archive); packed {
		remedy = a.Remedy(path)
	}
	if remedy != "" && !endings.IsModel(path) {
		return errors.New("this format is not read; " + remedy)
	}
	return fmt.Errorf("the name must end in one of %s", strings.Join(extensions[r.kind], ", "))
}

// decode reads a file's header, by the format that its name gives.
func (r request) decode(name string, data *io.SectionReader) (s *raster.Source, err error) {
	if data.Size() == 0 {
		return nil, errors.New("the file is empty")
	}
	switch format := endings.Of(name); {
	case format == ".tif" || format == ".tiff":
		s, err = r.decodeTIFF(data)
	case format != ".hgt" && format != ".asc":
		s, err = r.decodePicture(data)
	case r.encoding.colored():
		err = errNotColored
	case format == ".hgt":
		s, err = decodeHGT(name, data)
	default:
		s, err = decodeASCII(data)
	}
	if err == nil && r.encoding.colored() {
		r.encoding.decodeColors(s)
	}
	return s, err
}

func (r request) decodeTIFF(data *io.SectionReader) (*raster.Source, error) {
	file, err := tiff.Open(data)
	switch {
	case err != nil:
		return nil, err
	case r.kind == pyramid.Colors:
		return file.Colors()
	case file.Loss() != "":
		return nil, errLossy(file.Loss())
	case r.encoding == "" && file.Colored():
		return nil, errNeedsEncoding
	case !r.encoding.colored():
		return file.Heights()
	case !file.Colored() || !file.HasWhite():
		return nil, errNotColored
	}
	return file.Colors()
}
