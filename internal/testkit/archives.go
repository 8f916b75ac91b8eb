package testkit

import (
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"slices"
	"strings"
)

// Zip returns an archive of files, each given by its name and then its contents.
func Zip(namesAndContents ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for file := range slices.Chunk(namesAndContents, 2) {
		entry, err := w.Create(file[0])
		if err == nil {
			_, err = io.WriteString(entry, file[1])
		}
		if err != nil {
			panic(err)
		}
	}
	if err := w.Close(); err != nil {
		panic(err)
	}
	return out.String()
}

// Gzip returns the contents compressed.
func Gzip(contents string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, contents)
	if err = errors.Join(err, w.Close()); err != nil {
		panic(err)
	}
	return out.String()
}
