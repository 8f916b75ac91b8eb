package gltf_test

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
)

func painted() *model.Model {
	return made(asset.MaterialOptions{ColorMap: asset.Map{Texture: asset.NewTexture(image.NewGray(image.Rect(0, 0, 2, 2)))}})
}

func contentsOf(folder string) (names []string) {
	for _, entry := range testkit.Must(os.ReadDir(folder)) {
		names = append(names, entry.Name())
	}
	return names
}

func saveAndLoad(t *testing.T, path string, m *model.Model) *model.Model {
	t.Helper()
	_, err := gltf.Save(t.Context(), path, m)
	testkit.OK(t, err)
	back, err := gltf.Load(t.Context(), path, nil)
	testkit.OK(t, err)
	equal(t, "warnings", back.Warnings, nil)
	equal(t, "textures", back.Summarize().Textures, 1)
	return back
}

func TestSavingAgainReplacesOnlyWhatSavingMade(t *testing.T) {
	folder := t.TempDir()
	testkit.OK(t, os.WriteFile(filepath.Join(folder, "car.bin"), []byte("mine"), 0o666))
	for range 2 {
		saveAndLoad(t, filepath.Join(folder, "car.gltf"), painted())
		equal(t, "files", contentsOf(folder), []string{"car-2.bin", "car.bin", "car.gltf", "car_0.png"})
	}
	equal(t, "the unrelated file", string(testkit.Must(os.ReadFile(filepath.Join(folder, "car.bin")))), "mine")
}

func TestAnotherProgramsNeighboursAreLeftAlone(t *testing.T) {
	folder, other := t.TempDir(), triangle()
	path := filepath.Join(folder, "car.gltf")
	testkit.OK(t, os.WriteFile(path, other.text("car.bin"), 0o666), os.WriteFile(filepath.Join(folder, "car.bin"), other.bin, 0o666))
	saveAndLoad(t, path, painted())
	equal(t, "its buffer", testkit.Must(os.ReadFile(filepath.Join(folder, "car.bin"))), other.bin)
}

func TestAModelsOwnFilesAreNeverReplaced(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "a.gltf"), filepath.Join(folder, "link.GLB")
	m := saveAndLoad(t, path, painted())
	testkit.OK(t, os.Symlink(path, link))
	for _, to := range []string{path, link} {
		_, err := gltf.Save(t.Context(), to, m)
		testkit.ExpectError(t, err, to, "was read from that file")
	}
	// This one has only the image from there.
	other := painted()
	other.Files = []string{filepath.Join(folder, "a_0.png")}
	saveAndLoad(t, path, other)
	equal(t, "files", contentsOf(folder), []string{"a.bin", "a.gltf", "a_0-2.png", "a_0.png", "link.GLB"})
}

func TestNamesAreEscapedInURIs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data:50% é#?.gltf")
	saveAndLoad(t, path, painted())
	if text := string(testkit.Must(os.ReadFile(path))); !strings.Contains(text, `"uri":"data_50%25%20%C3%A9%23%3F.bin"`) {
		t.Error(text)
	}
}

func TestAFailedSaveLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := gltf.Save(ended, filepath.Join(folder, "a.gltf"), painted())
	testkit.ExpectError(t, err, "canceled")
	for name, phrase := range map[string]string{"a.obj": ".glb or .gltf", "none/a.glb": "no folder", strings.Repeat("n", 250) + ".gltf": "too long"} {
		_, err = gltf.Save(t.Context(), filepath.Join(folder, name), painted())
		testkit.ExpectError(t, err, phrase)
	}
	equal(t, "files", contentsOf(folder), nil)
}
