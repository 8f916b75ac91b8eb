package dem

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/internal/archive"
	"github.com/diorama3d/diorama/internal/endings"
	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
)

// store is the disk or an archive.
type store interface {
	fs.StatFS
	fs.ReadDirFS
}

// disk takes any path of the system's.
type disk struct{}

func (disk) Open(name string) (fs.File, error)          { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// openArchive returns one on the disk with its stamp, and a function that closes it.
func openArchive(ctx context.Context, outer string) (a *archive.Archive, stamp string, release func(), err error) {
	file, data, stamp, err := openRegular(disk{}, outer)
	if err != nil {
		return nil, "", nil, err
	}
	if a, err = archive.Open(ctx, filepath.Base(outer), data, 0); err != nil {
		return nil, "", nil, errors.Join(err, file.Close())
	}
	return a, stamp, func() { a.Close(); _ = file.Close() }, nil
}

func openRegular(files store, name string) (file fs.File, data *io.SectionReader, stamp string, err error) {
	info, err := files.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("this is not a regular file")
	}
	if err == nil {
		file, err = files.Open(name)
	}
	if err != nil {
		return nil, nil, "", err
	}
	return file, io.NewSectionReader(file.(io.ReaderAt), 0, info.Size()), stampOf(info), nil
}

// holdsHeights reports whether an archive is one for Open. Beside a model, pictures are its textures.
func holdsHeights(outer, inner string) bool {
	isHeights := request{kind: pyramid.Heights}.reads
	if name := path.Join(archive.Stem(outer), inner); isHeights(name) || endings.IsModel(name) {
		return isHeights(name)
	}
	a, _, release, err := openArchive(context.Background(), outer)
	if err != nil {
		return false
	}
	defer release()
	if name, err := a.Enter(inner); err != nil || name != "" {
		return isHeights(name)
	}
	found, _ := a.Find(func(name string) bool { return endings.IsGrid(name) || endings.IsModel(name) })
	if len(found) > 0 {
		return !slices.ContainsFunc(found, endings.IsModel)
	}
	names := a.Names()
	return slices.ContainsFunc(names, isHeights) && !slices.ContainsFunc(names, func(name string) bool {
		return !isPreview(name) && !slices.Contains(besidePictures, endings.Of(name)) || endings.IsTable(name)
	})
}

// besidePictures is what may come with heights that are in pictures. Anything else is what those are pictures of.
var besidePictures = strings.Split(".pgw .pngw .wld .prj .xml .json .kml .txt .csv .md .pdf .html .js .css ", " ")

// openPacked opens the inner file or folder of an archive, or else its only raster. A gzip's
// sidecars lie beside it.
func (r request) openPacked(ctx context.Context, outer, inner string) (in input, err error) {
	a, stamp, release, err := openArchive(ctx, outer)
	if err != nil {
		return in, err
	}
	r.files = a
	if inner, err = a.Enter(inner); inner == "" && err == nil {
		inner, err = r.choose(a, outer)
	}
	if err != nil {
		release()
		return in, err
	}
	if strings.EqualFold(inner+".gz", filepath.Base(outer)) {
		in, err = r.openBeside(inner, disk{}, filepath.Join(filepath.Dir(outer), inner))
	} else {
		in, err = r.open(inner)
		in.sidecars, err = nil, named(inner, err)
	}
	if err != nil {
		release()
		return in, err
	}
	in.stamp, in.close = stamp+" "+inner, release
	return in, nil
}

var (
	packedTile = regexp.MustCompile(`^(.*/)?\d\d?/\d{1,10}/\d{1,10}(?:@\dx)?\.\w+$`)
	// mainBand tells the heights from the masks and counts that ASTER and ALOS pack with them.
	mainBand = regexp.MustCompile(`(?i)[_-](dem|dsm|dtm)\.\w+$`)
	sideBand = regexp.MustCompile(`(?i)[_-](num|msk|stk)\.\w+$`)
)

func isPreview(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, endings.Of(name))
}

func (r request) choose(a *archive.Archive, outer string) (string, error) {
	found, err := a.Find(func(name string) bool { return r.reads(name) && !isPreview(name) })
	if err == nil && len(found) == 0 {
		found, err = a.Find(r.reads)
	}
	switch {
	case err != nil:
		return "", err
	case len(found) == 0:
		return "", errors.New(a.Lacks("raster"))
	}
	for i, name := range found {
		if parts := packedTile.FindStringSubmatch(name); parts != nil && len(found) > 1 {
			found[i] = path.Clean(parts[1])
		}
	}
	found = slices.Compact(found)
	if slices.ContainsFunc(found, mainBand.MatchString) {
		found = slices.DeleteFunc(found, sideBand.MatchString)
	}
	return archive.One(outer, "rasters", found)
}
