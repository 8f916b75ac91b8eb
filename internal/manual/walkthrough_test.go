package manual

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

// greyProgram prints the middle pixel of a red ball with no saturation, drawn and then replayed.
const greyProgram = `package main

import (
	"context"
	"fmt"
	"os"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/replay"
)

func main() {
	scene, red := frontend.NewScene(), asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: asset.RGB(1, 0, 0)})
	scene.Spawn(components.Camera{}, components.At(0, 0, 5))
	scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 0), Material: red}, components.Saturation{Amount: 0.25})
	drawn := testkit.Must(diorama.Render(context.Background(), scene, &diorama.Options{Width: 16, Height: 16, Record: os.Args[1]}))
	replayed := testkit.Must(testkit.Must(replay.Open(os.Args[1], nil)).Image(context.Background(), 1, 0, 0))
	fmt.Print(drawn.At(8, 8), replayed.At(8, 8))
}`

// applyDiffs returns the files that a page's diffs change. Each part names a file, quotes the
// line that it adds after unless the file is new, and then has the lines added.
func applyDiffs(t *testing.T, p page) map[string]string {
	files := map[string]string{}
	for _, b := range p.in("diff") {
		for _, part := range strings.Split(b.text, "--- ")[1:] {
			path, rest, _ := strings.Cut(part, "\n")
			var after, added string
			for line := range strings.Lines(rest) {
				if line[0] == '+' {
					added += line[1:]
				} else {
					after += line[1:]
				}
			}
			if after != "" && files[path] == "" {
				files[path] = read(t, path)
			}
			if !strings.Contains(files[path], after) {
				t.Fatal(p.faultf(b.line, "%s has no line %q", path, after))
			}
			files[path] = strings.Replace(files[path], after, after+added, 1)
		}
	}
	return files
}

// runWith runs a program as if the repository had these files, and returns what it prints.
func runWith(t *testing.T, files map[string]string, program string, args ...string) string {
	folder, overlay := t.TempDir(), struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range files {
		overlay.Replace[path] = filepath.Join(folder, fmt.Sprint(len(overlay.Replace)))
		testkit.OK(t, os.WriteFile(overlay.Replace[path], []byte(text), 0o666))
	}
	listing := filepath.Join(folder, "overlay.json")
	testkit.OK(t, os.WriteFile(listing, testkit.Must(json.Marshal(overlay)), 0o666))
	return goTool(t, "run", append([]string{"-overlay", listing, program}, args...)...)
}

func TestAFeatureCanBeAddedAsTheArchitectureSays(t *testing.T) {
	const page = "docs/architecture.md"
	files := applyDiffs(t, parsePage(page, read(t, page)))
	files["internal/manual/grey/main.go"] = greyProgram

	// Red's luminance is 0.2126. A quarter of the way back is 0.409, 0.159 and 0.159 in linear light.
	const want = "{171 111 111 255} {171 111 111 255}"
	if got := runWith(t, files, "./internal/manual/grey", filepath.Join(t.TempDir(), "grey.rec")); got != want {
		t.Errorf("the pixels are %s, want %s", got, want)
	}
}
