package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model/formats"
)

func TestEveryBlockIsInALanguageThatIsChecked(t *testing.T) {
	// Of these, ini is a systemd unit and the unnamed are diagrams, which nothing here can check.
	known := []string{"go", "sh", "toml", "obj", "wgsl", "diff", "ini", ""}
	hold(t, func(p page) (faults []error) {
		for _, b := range p.blocks {
			if !slices.Contains(known, b.language) {
				faults = append(faults, p.faultf(b.line, "the language %q is not one of %q", b.language, known))
			}
		}
		return faults
	}, map[string]string{fenced("golang", "x"): `"golang"`})
}

func TestWallFilesParse(t *testing.T) {
	parse := func(text string) error {
		_, err := wall.Parse("wall.toml", []byte(text))
		return err
	}
	hold(t, func(p page) []error { return p.checkBlocks("toml", parse) },
		map[string]string{fenced("toml", "version = 1\n[grid]\ncolums = 2"): "colums"})
}

func TestModelsLoad(t *testing.T) {
	file := filepath.Join(t.TempDir(), "block.obj")
	load := func(text string) error {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			return err
		}
		_, err := formats.Load(t.Context(), file, nil)
		return err
	}
	hold(t, func(p page) []error { return p.checkBlocks("obj", load) },
		map[string]string{fenced("obj", "v 0 0 0\nf 1 2 3"): "block.obj"})
}

var (
	shaderLiteral = regexp.MustCompile("NewShader\\([^`)]*`([^`]*)`")
	floatUniform  = regexp.MustCompile(`var<uniform> (\w+): f32;`)
)

// The manual's shaders are all for meshes, and take only numbers.
func TestShadersDraw(t *testing.T) {
	t.Parallel()
	device := dioramatest.Device(t)
	draw := func(source string) error {
		options := asset.MaterialOptions{Effect: asset.EffectOf(asset.NewShader("block", source)), Params: asset.Params{}}
		for _, match := range floatUniform.FindAllStringSubmatch(source, -1) {
			options.Params[match[1]] = asset.Float(1)
		}
		scene := frontend.NewScene()
		scene.Spawn(components.Camera{}, components.At(0, 0, 3))
		scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: asset.NewMaterial(options)})
		_, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: 16, Height: 16, Device: device})
		return err
	}
	drawLiterals := func(code string) error {
		for _, match := range shaderLiteral.FindAllStringSubmatch(code, -1) {
			if err := draw(match[1]); err != nil {
				return err
			}
		}
		return nil
	}
	const broken = "fn surface(in: Fragment) -> Surface { return usual_surface(in); }"
	hold(t, func(p page) []error { return append(p.checkBlocks("wgsl", draw), p.checkBlocks("go", drawLiterals)...) },
		map[string]string{
			fenced("wgsl", broken):                              "usual_surface",
			fenced("go", "asset.NewShader(name, `"+broken+"`)"): "usual_surface",
		})
}

// invocation matches a line that runs one of our programs, up to its comment.
var invocation = regexp.MustCompile(`(?m)^\s*((?:diorama|demo) [^#\n]*)`)

func TestCommandsParse(t *testing.T) {
	t.Parallel()
	programs := t.TempDir()
	goTool(t, "build", "-ldflags=-s", "-o", programs, "./cmd/diorama", "./cmd/demo")
	run := func(program string, args ...string) error {
		cmd := exec.CommandContext(t.Context(), program, args...)
		// The race detector would otherwise sleep for a second at each exit.
		cmd.Dir, cmd.Env = programs, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
		if said, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%q: %w: %s", args, err, said)
		}
		return nil
	}
	parse := func(script string) error {
		for _, match := range invocation.FindAllStringSubmatch(script, -1) {
			// With --help, a program reads the rest of its arguments and does nothing.
			words := append(strings.Fields(match[1]), "--help")
			if err := run(filepath.Join(programs, words[0]), words[1:]...); err != nil {
				return err
			}
		}
		return run("bash", "-n", "-c", script)
	}
	hold(t, func(p page) []error { return p.checkBlocks("sh", parse) }, map[string]string{
		fenced("sh", "for n in a b; do"):        "syntax error",
		fenced("sh", "demo city --walls 2x2"):   "unknown flag",
		fenced("sh", "diorama wall start"):      "unexpected argument",
		fenced("sh", "demo city --size 1280by"): "not a size",
	})
}
