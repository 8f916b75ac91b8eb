package manual

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/internal/testkit"
)

var redraw = flag.Bool("redraw", false, "save the recipes' pictures in docs/recipes")

// recipePicture matches the picture of a recipe, and gives its name.
var recipePicture = regexp.MustCompile(`\]\(recipes/(\w+)\.jpg\)`)

// recipesMain draws each recipe as it is after four seconds, into a folder.
const recipesMain = `
func draw(name string, recipe func(context.Context, *frontend.Scene) error) {
	ctx, scene := context.Background(), frontend.NewScene()
	check(name, recipe(ctx, scene))
	for range 240 {
		scene.Update(time.Second / 60)
	}
	picture, err := diorama.Render(ctx, scene, &diorama.Options{Width: 640, Height: 360})
	check(name, err)
	check(name, diorama.SavePNG(os.Args[1]+"/"+name+".png", picture))
}

func check(name string, err error) {
	if err != nil {
		log.Fatalf("%s: %v", name, err)
	}
}
`

// recipesProgram joins a page's recipes, and returns their names too.
func recipesProgram(t *testing.T, p page) (source string, names []string) {
	blocks, pictures := p.in("go"), recipePicture.FindAllStringSubmatch(strings.Join(p.prose, "\n"), -1)
	if len(blocks) != len(pictures) || len(blocks) == 0 {
		t.Fatalf("%s has %d recipes and %d pictures", p.path, len(blocks), len(pictures))
	}
	code := recipesMain + "func main() {\n"
	for i, b := range blocks {
		names = append(names, pictures[i][1])
		code += fmt.Sprintf("draw(%q, func(ctx context.Context, scene *frontend.Scene) error {\n%sreturn nil\n})\n", names[i], b.text)
	}
	source = "package main\n"
	for _, imported := range importPaths() {
		if regexp.MustCompile(`[^\w.]` + path.Base(imported) + `\.[A-Z]`).MatchString(code) {
			source += fmt.Sprintf("import %q\n", imported)
		}
	}
	return source + code + "}", names
}

func readJPEG(file string) image.Image {
	return testkit.Must(jpeg.Decode(bytes.NewReader(testkit.Must(os.ReadFile(file)))))
}

func TestEveryRecipeDrawsItsPicture(t *testing.T) {
	const page = "docs/recipes.md"
	source, names := recipesProgram(t, parsePage(page, read(t, page)))
	folder := t.TempDir()
	runWith(t, map[string]string{"internal/manual/recipes/main.go": source}, "./internal/manual/recipes", folder)
	for _, name := range names {
		drawn, saved := testkit.ReadPNG(t, filepath.Join(folder, name+".png")), filepath.Join(root, "docs/recipes", name+".jpg")
		if *redraw {
			testkit.OK(t, diorama.SaveJPEG(saved, drawn))
		}
		// JPEG smears sharp colours, so the new picture goes through it too.
		again := filepath.Join(folder, name+".jpg")
		testkit.OK(t, diorama.SaveJPEG(again, drawn))
		if d := dioramatest.Compare(readJPEG(again), readJPEG(saved), 24); d.Share > 0.01 {
			t.Errorf("%.1f%% of %s differs from what its recipe draws; scripts/pictures.sh recipes draws it again", 100*d.Share, saved)
		}
	}
}
