package archive

import (
	"fmt"
	"io/fs"
	"os"
	"path"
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

// Enter finds a file or a folder that the user has named.
func (a *Archive) Enter(inner string) error {
	found, err := a.Find(func(name string) bool { return name == inner || strings.HasPrefix(name, inner+"/") })
	if err == nil && len(found) == 0 && a.entries[inner] == nil {
		return fmt.Errorf("the archive has no such file: it holds %s", list(a.Names()))
	}
	return err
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
	// A model comes first, since its textures may have a remedy too.
	first := max(slices.IndexFunc(names, endings.IsModel), 0)
	for _, name := range names[first:] {
		if remedy := a.Remedy(name); remedy != "" {
			return fmt.Sprintf("it holds %.200q, which is not read; %s", name, remedy)
		}
	}
	return fmt.Sprintf("it holds no %s, but %s", kind, list(names))
}

// Remedy says how to make a file that is read from one of the archive's, or returns "".
func (a *Archive) Remedy(name string) string {
	beside := func(output string) bool { return a.entries[output] != nil }
	if remedy := endings.Remedy(name, beside); remedy != "" && !endings.IsTexture(name) {
		return "unpack the archive in a new folder, and there " + remedy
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
