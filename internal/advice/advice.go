// Package advice writes the paths of commands that messages ask users to run.
package advice

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

// Unicode's classes take most of a millisecond to compile, which only an error should pay.
var (
	plain       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_./+@:-]+$`) })
	unprintable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pC`) })
)

// Quote returns a path as one word of a shell, which no program takes for a flag.
func Quote(path string) string {
	path = unprintable().ReplaceAllString(path, "?") // which a terminal would obey
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case plain().MatchString(path):
		return path
	case runtime.GOOS == "windows": // whose names cannot hold this mark
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// Unused returns a quoted path beside a file, with another ending, for which exists is false.
// Converters replace their output without asking.
func Unused(exists func(path string) bool, path, ending string) string {
	stem := strings.TrimSuffix(path, filepath.Ext(path)) + "-converted"
	name := stem + ending
	for n := 2; exists(name); n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, ending)
	}
	return Quote(name)
}

// Exists reports whether anything on the disk has a path, even a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
