package scalars_test

import (
	"fmt"
	"image"
	"log/slog"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/colormap"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

func unlit(s asset.ColorScale) *asset.Material {
	return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorScale: &s})
}

// ramp fills the stage's picture, with one value on its left and another on its right.
func ramp(left, right float32) *asset.Mesh {
	g := stage.Pane(2)
	g.Scalars = []float32{left, right, right, left}
	return testkit.Must(asset.NewMesh(g))
}

// expectScaled checks that a pixel has the colour of some value within a margin of the one given.
func expectScaled(t *testing.T, img *image.NRGBA, x, y int, s asset.ColorScale, value, margin float64) {
	t.Helper()
	got := stage.Light(img, x, y)
	if !slices.ContainsFunc([]float64{value, value - margin, value + margin}, func(v float64) bool { return s.At(v) == got }) {
		t.Errorf("pixel (%d, %d) is %v, want %v for %g", x, y, got, s.At(value), value)
	}
}

// cell returns the middle of the nth of 8×8 cells, in the world and in pixels.
func cell(n int) (at mgl64.Vec3, x, y int) {
	return mgl64.Vec3{(float64(n%8)+0.5)/4 - 1, 1 - (float64(n/8)+0.5)/4, 0}, n%8*8 + 4, n/8*8 + 4
}

func TestANumberIsInterpolatedAndThenMapped(t *testing.T) {
	for name, c := range map[string]struct {
		scale       asset.ColorScale
		left, right float32
	}{
		"default":      {asset.ColorScale{}, 0, 1},
		"clamped":      {asset.ColorScale{Map: colormap.Turbo(), Min: -2, Max: 5}, -4, 7},
		"marked":       {asset.ColorScale{Min: 1, Max: 2, Below: stage.Blue, Above: stage.Red}, 0, 3},
		"bands":        {asset.ColorScale{Map: colormap.Coolwarm(), Max: 10, Bands: 7}, 0, 10},
		"log":          {asset.ColorScale{Map: colormap.Magma(), Min: 1, Max: 1000, Log: true, Below: stage.Green}, -100, 1000},
		"cyclic":       {asset.ColorScale{Map: colormap.Twilight(), Max: 360}, -400, 700},
		"cyclic bands": {asset.ColorScale{Map: colormap.Twilight(), Max: 360, Bands: 12, Above: stage.Red}, -100, 400},
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			scene.Spawn(components.Drawable{Mesh: ramp(c.left, c.right), Material: unlit(c.scale)})
			img, span := stage.Render(t, scene), float64(c.right-c.left)
			for x := range stage.Side {
				expectScaled(t, img, x, 20, c.scale, float64(c.left)+span*(float64(x)+0.5)/stage.Side, span*1e-5)
			}
		})
	}
}

func TestALargeOffsetKeepsItsPrecision(t *testing.T) {
	for _, log := range []bool{false, true} {
		scene, _ := stage.New(t)
		scene.Spawn(components.Drawable{Mesh: ramp(101_300, 101_301), Material: unlit(asset.ColorScale{Min: 101_300, Max: 101_301, Log: log})})
		img := stage.RenderSized(t, scene, 256, 256)
		// A float32 has only 128 values between those.
		for x := range 256 {
			expectScaled(t, img, x, 99, asset.ColorScale{}, (float64(x)+0.5)/256, 0)
		}
	}
}

func randomScale(random *rand.Rand) asset.ColorScale {
	names := colormap.Names()
	size := math.Pow(10, 30*random.Float64()-15)
	s := asset.ColorScale{Map: testkit.Must(colormap.Named(names[random.IntN(len(names))])), Min: size * random.NormFloat64(), Max: size * random.NormFloat64()}
	s.Log, s.Bands = random.IntN(3) == 0, random.IntN(2)*random.IntN(300)
	if random.IntN(2) == 0 {
		s.NaN, s.Below, s.Above = stage.Green, stage.Blue, stage.Red
	}
	return s
}

func TestInstancesPointsAndLinesHaveTheColoursThatTheScaleGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 24 {
		s := randomScale(random)
		low, high := s.Range()
		values := []float32{nan, -nan, inf, -inf, 0, float32(low), float32(high), math.Float32frombits(0x7f800001)}
		for len(values) < 64 {
			if values = append(values, float32(low+(high-low)*(1.4*random.Float64()-0.2))); s.Map.Kind() == asset.Categorical {
				values[len(values)-1] = float32(8 * random.NormFloat64())
			}
		}
		scene, _ := stage.New(t)
		material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorScale: &s, Thickness: 5})
		in, g := components.Instances{Scalars: values}, asset.Geometry{Topology: asset.Lines + asset.Topology(round%2)}
		for n, value := range values {
			at, _, _ := cell(n)
			in.Positions = append(in.Positions, at)
			for end := range 3 - int(g.Topology) {
				g.Positions, g.Scalars = append(g.Positions, mgl32.Vec3{float32(at[0]) + 0.03*float32(end), float32(at[1]), 0}), append(g.Scalars, value)
			}
		}
		if round%3 == 0 {
			scene.Spawn(stage.Card(0.2, material), in)
		} else {
			scene.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(g)), Material: material})
		}
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			img := stage.Render(t, scene)
			for n, value := range values {
				_, x, y := cell(n)
				expectScaled(t, img, x, y, s, float64(value), (high-low)*1e-5*float64(min(n/8, 1)))
			}
		})
	}
}

func TestRemovingAParameterUncoversTheField(t *testing.T) {
	scene, _ := stage.New(t)
	material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorScale: &asset.ColorScale{}, Params: asset.Params{"color": stage.Black}})
	scene.Spawn(components.Drawable{Mesh: ramp(1, 1), Material: material})
	e := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectPixel(t, stage.Image(t, e), 9, 9, stage.Black)
	material.DeleteParam("color")
	material.DeleteParam("none")
	stage.ExpectPixel(t, stage.Image(t, e), 9, 9, asset.ColorScale{}.At(1))
}

func TestASavedSceneKeepsItsColours(t *testing.T) {
	scene, _ := stage.New(t)
	material, root := unlit(asset.ColorScale{Map: colormap.Turbo(), Max: 10}), scene.Spawn(components.At(0, 0, 0))
	scene.SpawnChild(root, components.Drawable{Mesh: ramp(2, 2), Material: material})
	scene.SpawnChild(root, components.Drawable{Mesh: ramp(9, 9), Material: material},
		components.Instances{Positions: []mgl64.Vec3{{-1.5, 0, 1}, {1.5, 0, 1}}, Scalars: []float32{4, nan}})
	path := filepath.Join(t.TempDir(), "field.glb")
	testkit.Must(gltf.Save(t.Context(), path, scene.Model(root)))
	back, _ := stage.New(t)
	back.Instantiate(testkit.Must(gltf.Load(t.Context(), path, nil)))
	stage.ExpectSame(t, "the saved scene", stage.Render(t, back), stage.Render(t, scene), 1)
}

func TestScalarsThatCannotShowAreWarnedOfOnce(t *testing.T) {
	far := components.Instances{Positions: []mgl64.Vec3{{}}, Scalars: []float32{50}}
	for n, c := range []struct {
		entity []any
		want   string
	}{
		{[]any{components.Drawable{Mesh: ramp(0, 1)}}, "has no ColorScale"},
		{[]any{stage.Card(1, nil), far}, "has no ColorScale"},
		{[]any{components.Drawable{Mesh: ramp(280, 300), Material: unlit(asset.ColorScale{})}}, "default range"},
		{[]any{stage.Card(1, unlit(asset.ColorScale{Log: true})), far}, "default range"},
		{[]any{components.Drawable{Mesh: ramp(0, nan), Material: unlit(asset.ColorScale{})}}, ""},
		{[]any{components.Drawable{Mesh: ramp(280, 300), Material: unlit(asset.ColorScale{Max: 1})}}, ""},
		{[]any{components.Drawable{Mesh: ramp(2, 3), Material: unlit(asset.ColorScale{Map: colormap.Tab10()})}}, ""},
	} {
		var log strings.Builder
		scene, _ := stage.New(t)
		engine := stage.NewEngine(t, scene, diorama.Options{NoGPU: true, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		for range 2 {
			e := scene.Spawn(c.entity...)
			stage.Step(t, engine, 2)
			scene.Destroy(e)
			stage.Step(t, engine, 2)
		}
		if got := log.String(); strings.Count(got, "Scalars") != min(len(c.want), 1) || !strings.Contains(got, c.want) {
			t.Errorf("case %d logged %q, want %q", n, got, c.want)
		}
	}
}
