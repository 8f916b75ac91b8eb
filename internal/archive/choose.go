package archive

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/internal/endings"
)

// Split parts a path that names an archive, or goes on into one as parts.zip/lid.stl does.
func Split(name string, stat func(string) (fs.FileInfo, error)) (outer, inner string, ok bool) {
	for end := 1; end <= len(name); end++ {
		if end < len(name) && !os.IsPathSeparator(name[end]) || !Recognizes(name[:end]) {
			continue
		}
		if info, err := stat(name[:end]); err == nil && !info.IsDir() {
			return name[:end], path.Clean("/" + strings.ReplaceAll(name[end:], `\`, "/"))[1:], true
		}
	}
	return name, "", false
}

// Enter follows a path that the user has given, through any archives on the way. It returns the file
// that this names. For a folder it returns "", and Names and Find keep to that from then on.
func (a *Archive) Enter(inner string) (name string, err error) {
	name = "."
	for element := range strings.SplitSeq(inner, "/") {
		name = path.Join(name, element)
		if a.entries[name] == nil {
			return "", fmt.Errorf("the archive has no such file: it holds %s", list(a.Names()))
		}
		if name, err = a.enter(a.entries[name]); err != nil {
			return "", err
		}
	}
	if e := a.entries[name]; e != nil && !e.folder {
		return name, nil
	}
	a.scope = strings.TrimPrefix(name+"/", "./")
	return "", nil
}

// enter lists a file if it is an archive, and returns where its contents are. A zip becomes a folder,
// and a gzip's file lies beside it, among its neighbours.
func (a *Archive) enter(e *entry) (string, error) {
	if !Recognizes(e.name) || e.folder || e.depth >= maxNesting {
		return e.name, nil
	}
	folder, inside := e.name, e.name
	if endings.Of(e.name) == ".gz" {
		folder, inside = path.Dir(e.name), strings.TrimSuffix(e.name, path.Ext(e.name))
	}
	if e.entered || inside != e.name && a.entries[inside] != nil {
		return inside, nil
	}
	e.entered = true
	data, err := a.contents(e)
	if err == nil {
		err = a.list(folder, path.Base(e.name), data, e.depth+1)
	}
	if err != nil {
		return "", fmt.Errorf("%.200q: %w", e.name, err)
	}
	return inside, nil
}

// Names returns those of its files, in order, but for the ones that macOS and git add.
func (a *Archive) Names() (names []string) {
	for name, e := range a.entries {
		if !e.folder && !e.hidden && !e.entered && strings.HasPrefix(name, a.scope) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Find returns the names that are wanted. While there are none, it enters the archives within.
func (a *Archive) Find(wanted func(name string) bool) ([]string, error) {
	for depth := 1; ; depth++ {
		names := a.Names()
		if found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !wanted(name) }); len(found) > 0 || depth == maxNesting {
			return found, nil
		}
		for _, name := range names {
			if _, err := a.enter(a.entries[name]); err != nil {
				return nil, err
			}
		}
	}
}

// One returns the only name, or says how to choose among several of a kind.
func One(outer, plural string, names []string) (string, error) {
	if len(names) > 1 {
		return "", fmt.Errorf("holds several %s: %s; name one, as in %.300q", plural, list(names), outer+"/"+names[0])
	}
	return names[0], nil
}

// Lacks says that nothing in the archive is of a kind, and what to do about it.
func (a *Archive) Lacks(kind string) string {
	names := a.Names()
	if len(names) == 0 {
		return "it holds no files"
	}
	// A model comes first, since its textures may have a remedy too.
	first := max(slices.IndexFunc(names, endings.IsModel), 0)
	for _, name := range names[first:] {
		if remedy := a.Remedy(name); remedy != "" {
			return fmt.Sprintf("it holds %.200q, which is not read; %s", name, remedy)
		}
	}
	return fmt.Sprintf("it holds no %s, but %s", kind, list(names))
}

// UnpackFirst goes before a command for one of an archive's files.
const UnpackFirst = "unpack the archive in a new folder, and there "

// Has reports whether a file or a folder has a name.
func (a *Archive) Has(name string) bool { return a.entries[filepath.ToSlash(name)] != nil }

// Remedy says how to make a file that is read from one of the archive's, or returns "".
func (a *Archive) Remedy(name string) string {
	if remedy := endings.Remedy(name, a.Has); remedy != "" && !endings.IsTexture(name) {
		return UnpackFirst + remedy
	}
	return ""
}

func list(names []string) string {
	const most = 12
	if len(names) == 0 {
		return "nothing"
	}
	text := strings.Trim(strings.ReplaceAll(fmt.Sprintf("%.100q", names[:min(len(names), most)]), `" "`, `", "`), "[]")
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return text
}
