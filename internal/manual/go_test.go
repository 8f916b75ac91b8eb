package manual

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/diorama3d/diorama"

// The packages that a fragment may use without importing them, and so all that a page may.
var (
	ours = strings.Fields(`. aids app asset camera colormap components dioramatest ecs extension framegraph frontend inspector jobs
		model model/formats model/gltf model/las overlay replay sensor studio terrain terrain/dem terrain/geo window`)
	others = strings.Fields(`context fmt log math os testing time github.com/go-gl/mathgl/mgl32 github.com/go-gl/mathgl/mgl64`)
)

// everyPage is what any fragment may take as given, and given is what one page's may.
const everyPage = "var scene *frontend.Scene; var ctx context.Context"

var given = map[string]string{
	"docs/animation.md":  "var fox *model.Model; var root ecs.Entity; var walk, jump *model.Clip; var down, up mgl64.Quat; var floor, air mgl64.Vec3",
	"docs/cluster.md":    "var grass struct{ Extension func() extension.Extension }",
	"docs/colormaps.md":  "var shape asset.Geometry; var pressures, depths []float32; var land *terrain.Terrain",
	"docs/framegraph.md": "var chase, above ecs.Entity; var sky asset.Color",
	"docs/live.md": `var from, to mgl32.Vec3; var flock ecs.Entity; var bird, spark *asset.Mesh; var glow *asset.Material
		var sim struct{ Positions []mgl64.Vec3; Colors []asset.Color }`,
	"docs/outlines.md":        "var x, y float64",
	"docs/picking.md":         "var x, y float64; var feet, down mgl64.Vec3; var door ecs.Entity; var open func(ecs.Entity)",
	"docs/porting.md":         "var world *ecs.World; type Position struct{ X, Y float64 }; type Velocity Position",
	"docs/testing.md":         "var newGame func() *frontend.Scene",
	"docs/troubleshooting.md": "var crate ecs.Entity",
	"docs/tutorial.md":        "var boat ecs.Entity",
}

func importPaths() []string {
	paths := slices.Clone(others)
	for _, name := range ours {
		paths = append(paths, path.Join(module, name))
	}
	return paths
}

// goTool runs a command of go's as this test was built, so that it finds the packages in the build cache.
func goTool(t *testing.T, command string, args ...string) string {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append([]string{"-race"}, args...)
	}
	var said bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", append([]string{command}, args...)...)
	cmd.Dir, cmd.Stderr = root, &said
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &said)
	}
	return string(out)
}

// compiler checks types against the packages as they are built.
type compiler struct {
	files    *token.FileSet
	importer types.Importer
}

func newCompiler(t *testing.T) compiler {
	t.Helper()
	exports := map[string]string{}
	for line := range strings.Lines(goTool(t, "list", append([]string{"-export", "-f", "{{.ImportPath}} {{.Export}}"}, importPaths()...)...)) {
		name, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[name] = file
	}
	files := token.NewFileSet()
	return compiler{files, importer.ForCompiler(files, "gc", func(name string) (io.ReadCloser, error) {
		if exports[name] == "" {
			return nil, errors.New("add it to this test's packages")
		}
		return os.Open(exports[name])
	})}
}

// check gives the faults of sources that make up a package. Fragments may leave things unused.
func (c compiler) check(sources []string, fragment bool) (faults []error) {
	var files []*ast.File
	for _, source := range sources {
		file, err := parser.ParseFile(c.files, "", source, 0)
		if list := (scanner.ErrorList{}); errors.As(err, &list) {
			return []error{list[0]}
		}
		files = append(files, file)
	}
	config := types.Config{Importer: c.importer, Error: func(err error) {
		if !fragment || !strings.Contains(err.Error(), " and not used") {
			faults = append(faults, err)
		}
	}}
	_, _ = config.Check("main", c.files, files, nil) // Error has been told of each.
	return faults
}

var (
	wholeFile   = regexp.MustCompile(`(?m)^package \w+$`)
	declaration = regexp.MustCompile(`(?m)^func \w`)
)

// checkPage takes a page's whole files as one package, and each fragment as an addition to that.
func (c compiler) checkPage(p page) []error {
	var files, fragments []string
	for _, b := range p.in("go") {
		text := fmt.Sprintf("//line %s:%d\n%s", p.path, b.line, b.text)
		switch {
		case wholeFile.MatchString(text):
			files = append(files, text)
		case declaration.MatchString(text):
			fragments = append(fragments, text)
		default:
			// The results let a fragment return an error.
			fragments = append(fragments, "func _() (any, error) {\n"+text+"return nil, nil\n}")
		}
	}
	faults := c.check(files, false)
	preamble := fmt.Sprintf("package main\nimport (\"%s\")\n%s\n%s\n", strings.Join(importPaths(), `"; "`), everyPage, given[p.path])
	for _, fragment := range fragments {
		faults = append(faults, c.check(append(slices.Clone(files), preamble+fragment), true)...)
	}
	return faults
}

func TestGoBlocksCompile(t *testing.T) {
	t.Parallel()
	hold(t, newCompiler(t).checkPage, map[string]string{
		"Text.\n\n" + fenced("go", "scene.Spawn()\nscene.Spwan()"): "docs/broken.md:5: scene.Spwan undefined",
		fenced("go", `asset.Box(1, 1, "1")`):                       "cannot use",
		fenced("go", "scene.Destroy(door)"):                        "undefined: door",
		fenced("go", "scene.Spawn("):                               "expected",
		fenced("go", "func f() { app.Main() }"):                    "not enough arguments",
		fenced("go", "package main\nfunc main() { x := 1 }"):       "declared and not used",
		fenced("go", "package main\nvar _ = frontend.NewScene()"):  "undefined: frontend",
	})
}

// qualified matches the start of a code span such as ecs.Mut or scene.Post.
var qualified = regexp.MustCompile("(?:^|[ (])`([a-z]+\\.[A-Z]\\w*)")

func TestNamesInTheTextExist(t *testing.T) {
	t.Parallel()
	c, scopes := newCompiler(t), map[string]*types.Scope{}
	for _, name := range ours {
		imported, err := c.importer.Import(path.Join(module, name))
		if err != nil {
			t.Fatal(err)
		}
		scopes[imported.Name()] = imported.Scope()
	}
	sceneMethods := types.NewMethodSet(types.NewPointer(scopes["frontend"].Lookup("Scene").Type()))
	exists := func(span string) error {
		owner, name, _ := strings.Cut(span, ".")
		if owner == "scene" && sceneMethods.Lookup(nil, name) == nil || scopes[owner] != nil && scopes[owner].Lookup(name) == nil {
			return fmt.Errorf("there is no %s", span)
		}
		return nil
	}
	hold(t, func(p page) []error { return p.checkProse(qualified, exists) }, map[string]string{
		"Call `ecs.Mutate`.": "no ecs.Mutate",
		"`scene.Send(f)`":    "no scene.Send",
	})
}

func TestTheREADMEShowsTheHelloExample(t *testing.T) {
	if !strings.Contains(read(t, "README.md"), read(t, "examples/hello/main.go")) {
		t.Error("README.md does not hold examples/hello/main.go as it is")
	}
}
