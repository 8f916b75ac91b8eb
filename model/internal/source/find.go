package source

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxTail is how many of a path's last elements are tried beside the model.
const maxTail = 3

var (
	errAbsolute = errors.New("URLs and absolute paths are not opened; put the file beside the model")
	errOutside  = errors.New("lies outside the model's folder; move it in, or widen the root to a folder that holds both")
)

// Find returns the name of the file that the file called from means by a path.
// Paths come from the author's machine, so backslashes and letter case do not
// matter, and one that leads nowhere in the root is looked for by its last
// elements, beside from and beside the model. A URL other than file: is an error.
func (s *Source) Find(from, reference string) (string, error) {
	reference = strings.ReplaceAll(reference, `\`, "/")
	if scheme, _, ok := strings.Cut(reference, "://"); ok && len(scheme) > 1 && !strings.EqualFold(scheme, "file") {
		return "", errAbsolute
	}
	name, err := s.follow(from, reference)
	if err == nil {
		return name, nil
	}
	elements := strings.Split(path.Clean(reference), "/")
	for n := min(len(elements), maxTail); n > 0; n-- {
		tail := path.Join(elements[len(elements)-n:]...)
		for _, neighbour := range []string{from, s.Name} {
			if name, err := s.follow(neighbour, tail); err == nil {
				return name, nil
			}
		}
	}
	if name, ok := s.anywhere(elements[len(elements)-1]); ok {
		return name, nil
	}
	return "", err
}

// Mention counts among the model's files one that it names but may never read, if Find finds it.
func (s *Source) Mention(from, reference string) {
	if s.Context.Err() != nil {
		return
	}
	if name, err := s.Find(from, reference); err == nil {
		if root, _, err := s.stat(name); err == nil {
			s.files[root.pathOf(name)] = true
		}
	}
}

// follow takes a path as it is written, but for its letter case.
func (s *Source) follow(from, reference string) (string, error) {
	name := path.Join(path.Dir(from), reference)
	if first, _, _ := strings.Cut(reference, "/"); path.IsAbs(reference) || strings.Contains(first, ":") {
		inside := false
		if name, inside = s.under(filepath.FromSlash(reference)); !inside || s.folder == "" {
			return "", errAbsolute
		}
	}
	if name == ".." || strings.HasPrefix(name, "../") {
		return "", errOutside
	}
	_, _, err := s.stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		if spelled, ok := s.respell(name); ok {
			name = spelled
			_, _, err = s.stat(name)
		}
	}
	return name, err
}

// respell returns a name as its folders spell it.
func (s *Source) respell(name string) (string, bool) {
	spelled := "."
	for element := range strings.SplitSeq(name, "/") {
		listing := s.listing(spelled)
		entry, ok := listing[element]
		if !ok {
			entry, ok = listing[fold(element)]
		}
		if !ok {
			return "", false
		}
		spelled = path.Join(spelled, entry)
	}
	return spelled, true
}

// listing maps the names in a folder, both exact and folded, to the exact ones.
func (s *Source) listing(folder string) map[string]string {
	if names, ok := s.listings[folder]; ok {
		return names
	}
	names := map[string]string{}
	for _, root := range s.roots {
		if info, err := fs.Stat(root.FS, folder); err != nil || !info.IsDir() {
			continue
		}
		entries, _ := fs.ReadDir(root.FS, folder) // what cannot be listed is reported as missing
		for _, entry := range entries {
			if folded := fold(entry.Name()); names[folded] == "" {
				names[folded] = entry.Name()
			}
			names[entry.Name()] = entry.Name()
		}
	}
	s.listings[folder] = names
	return names
}

// fold drops what Windows and macOS ignore in a name: case, and how accents are composed.
func fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }
