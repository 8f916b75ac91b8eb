package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/internal/advice"
	"github.com/diorama3d/diorama/internal/archive"
	"github.com/diorama3d/diorama/internal/endings"
	"github.com/diorama3d/diorama/model"
)

// ErrUnknown is in the error for a file, or an archive, that has no model in a format that is read.
var ErrUnknown = errors.New("the format is unknown")

// eachUnpacked is the memory that a byte from an archive is allowed to become.
const eachUnpacked = 4

// split is archive.Split wherever the options say that files are.
func split(file string, options *model.Options) (outer, inner string, packed bool) {
	if options.FS == nil {
		return archive.Split(file, os.Stat)
	}
	return archive.Split(file, func(name string) (fs.FileInfo, error) { return fs.Stat(options.FS, path.Clean(name)) })
}

// unpacked calls read with a model in the archive that is the source's own file: the inner one, if that
// is named. A zip becomes the only root. A gzip has one file, whose neighbours lie beside the gzip.
func unpacked[T any](s *Source, outer, inner string, read func(*Source) (T, error)) (result T, err error) {
	file, size, err := s.open(s.Name)
	if err != nil {
		return result, err
	}
	defer file.Close() //nolint:errcheck // nothing was written
	data, ok := file.(io.ReaderAt)
	if !ok {
		whole, err := s.Read(s.Name)
		if err != nil {
			return result, err
		}
		data = bytes.NewReader(whole)
	}
	// A link's target may be named by a hash.
	packed := path.Join(path.Dir(s.Name), path.Base(strings.ReplaceAll(outer, string(os.PathSeparator), "/")))
	a, err := archive.Open(s.Context, packed, io.NewSectionReader(data, 0, size), max(s.maxBytes/eachUnpacked, 1))
	if err != nil {
		return result, err
	}
	defer a.Close()
	if inner, err = a.Enter(inner); inner == "" && err == nil {
		inner, err = s.choose(a, outer)
	}
	if err != nil {
		return result, err
	}
	own := s.roots[0].pathOf(s.Name)
	if !strings.EqualFold(inner+".gz", packed) {
		s.roots, s.folder = nil, ""
	}
	s.Name, s.packed, s.roots = inner, size, slices.Insert(s.roots, 0, root{a, func(string) string { return own }})
	if result, err = read(s); err != nil && s.folder == "" {
		err = fmt.Errorf("%.200q: %w", inner, err)
	}
	return result, err
}

// choose returns an archive's model. One that is there in several formats is read in the richest.
func (s *Source) choose(a *archive.Archive, outer string) (string, error) {
	rank := func(name string) int { return slices.Index(endings.Models, endings.Of(name)) }
	found, err := a.Find(func(name string) bool { return rank(name) >= 0 })
	if err != nil {
		return "", err
	}
	if names := a.Names(); len(found) == 0 && !slices.ContainsFunc(names, endings.IsModel) {
		found = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !endings.IsTable(name) && (len(names) > 1 || !slices.Contains(endings.Tables, endings.Of(name)))
		})
	}
	if len(found) == 0 {
		return "", fmt.Errorf("%w: %s", ErrUnknown, a.Lacks("model"))
	}
	slices.SortStableFunc(found, func(a, b string) int { return rank(a) - rank(b) })
	best := found[0]
	names, isScan := a.Names(), rank(best) < 0 || rank(best) >= rank(".laz")
	if grid := slices.IndexFunc(names, endings.IsGrid); grid >= 0 && isScan {
		s.warnings = append(s.warnings, fmt.Sprintf("the archive also holds a raster, which is read if it is named: %.300q", outer+"/"+names[grid]))
	}
	isTwin := func(name string) bool { return strings.EqualFold(stem(name), stem(best)) && rank(name) != rank(best) }
	if len(found) > 1 && !slices.ContainsFunc(found[1:], func(name string) bool { return !isTwin(name) }) {
		s.warnings = append(s.warnings, fmt.Sprintf("the archive has it in %d formats, of which %.200q is read", len(found), best))
		return best, nil
	}
	return archive.One(outer, "models", found)
}

// anywhere returns a zip's only file with a name, in whatever folder. Stores move textures about.
func (s *Source) anywhere(base string) (string, bool) {
	a, packed := s.roots[0].FS.(*archive.Archive)
	if !packed {
		return "", false
	}
	if s.byBase == nil {
		s.byBase = map[string][]string{}
		for _, name := range a.Names() {
			key := fold(path.Base(name))
			s.byBase[key] = append(s.byBase[key], name)
		}
	}
	if names := s.byBase[fold(base)]; len(names) == 1 {
		return names[0], true
	}
	return "", false
}

// stem returns a file's name without its folder or its extension.
func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// Remedy says what to do with the source's own file, whose extension is none of those that are known.
func (s *Source) Remedy(file string, known []string) string {
	remedy := ""
	switch a, packed := s.roots[0].FS.(*archive.Archive); {
	case packed && len(s.roots) == 1:
		remedy = a.Remedy(s.Name)
	case s.folder != "":
		remedy = endings.Remedy(file, advice.Exists)
	default: // The disk is not the caller's to ask about.
		remedy = endings.Remedy(file, func(name string) bool { _, _, err := s.stat(name); return err == nil })
	}
	return cmp.Or(remedy, fmt.Sprintf("its extension is not one of %s; rename it, or export it as .glb", strings.Join(known, ", ")))
}
