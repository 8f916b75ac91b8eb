package source_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/diorama3d/diorama/model/internal/source"
)

func write(t *testing.T, path string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(filepath.Base(path)), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

// neighbour returns the content of the file that a model means by a path, or the error.
func neighbour(t *testing.T, file, reference string, options *model.Options) string {
	t.Helper()
	data, err := source.With(t.Context(), file, options, func(s *source.Source) ([]byte, error) {
		name, err := s.Find(s.Name, reference)
		if err != nil {
			return nil, err
		}
		return s.Read(name)
	})
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func wantPart(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got %q, want %q in it", got, part)
	}
}

func TestTheRootHoldsUntilItIsWidened(t *testing.T) {
	top := loadtest.Must(filepath.EvalSymlinks(t.TempDir()))
	file, outside := write(t, filepath.Join(top, "models", "a.obj")), write(t, filepath.Join(top, "maps", "skin.png"))
	wantPart(t, neighbour(t, file, "../maps/skin.png", nil), "outside the model's folder")
	wantPart(t, neighbour(t, file, outside, nil), "absolute paths are not opened")
	for _, reference := range []string{"../maps/skin.png", `..\Maps\SKIN.png`, outside} {
		loadtest.Equal(t, reference, neighbour(t, file, reference, &model.Options{Root: top}), "skin.png")
	}
	wantPart(t, neighbour(t, file, "a.obj", &model.Options{Root: filepath.Join(top, "maps")}), "outside the root")
	if err := os.Symlink(outside, filepath.Join(top, "models", "link.png")); err != nil {
		t.Skip(err)
	}
	wantPart(t, neighbour(t, file, "link.png", nil), "escapes")
}

func TestRootInAFileSystem(t *testing.T) {
	files := fstest.MapFS{"models/a.obj": {}, "skin.png": {Data: []byte("top")}, "models/Cafe\u0301.png": {Data: []byte("accent")}}
	loadtest.Equal(t, "whole", neighbour(t, "models/a.obj", "../skin.png", &model.Options{FS: files}), "top")
	loadtest.Equal(t, "decomposed", neighbour(t, "models/a.obj", "café.png", &model.Options{FS: files}), "accent")
	wantPart(t, neighbour(t, "models/a.obj", "../skin.png", &model.Options{FS: files, Root: "models"}), "outside")
	wantPart(t, neighbour(t, "models/a.obj", "https://example.invalid/a.obj", &model.Options{FS: files}), "URLs")
}

func TestProgressCountsNeighbours(t *testing.T) {
	var last [2]int64
	neighbour(t, "a", "b", &model.Options{
		FS:       fstest.MapFS{"a": {}, "b": {Data: make([]byte, 7)}},
		Progress: func(done, total int64) { last = [2]int64{done, total} },
	})
	loadtest.Equal(t, "progress", last, [2]int64{7, 7})
}

func TestAModelListsItsFiles(t *testing.T) {
	top := loadtest.Must(filepath.EvalSymlinks(t.TempDir()))
	file, skin := write(t, filepath.Join(top, "models", "a.obj")), write(t, filepath.Join(top, "models", "skin.png"))
	files := func(file string, options *model.Options) []string {
		return loadtest.Must(source.Load(t.Context(), "test", file, options, func(s *source.Source) (*model.Model, error) {
			_, _ = s.Read("absent.mtl")
			_, errOwn := s.Read(s.Name)
			_, errSkin := s.Read("skin.png")
			return &model.Model{}, errors.Join(errOwn, errSkin)
		})).Files
	}
	loadtest.Equal(t, "on disk", files(file, nil), []string{file, skin})
	loadtest.Equal(t, "in an FS", files("models/a.obj", &model.Options{FS: os.DirFS(top), Root: "models"}), []string{"models/a.obj", "models/skin.png"})
}
