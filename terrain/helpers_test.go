package terrain_test

import (
	"context"
	"image"
	"image/color"
	"log/slog"
	"math"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// build makes a terrain that is quick to test, unless the options say otherwise.
func build(t *testing.T, o terrain.Options) *terrain.Terrain {
	t.Helper()
	if o.Grid == 0 {
		o.Grid = 8
	}
	if o.CacheBytes == 0 {
		o.CacheBytes = 32 << 20
	}
	land, err := terrain.New(t.Context(), o)
	testkit.OK(t, err)
	return land
}

func groundAt(t *testing.T, land *terrain.Terrain, p mgl64.Vec3) terrain.Spot {
	t.Helper()
	spot, err := land.Ground(t.Context(), p)
	testkit.OK(t, err)
	return spot
}

// formula is a raster of a function of its pixels' middles, in pixels of level 0.
type formula[T any] struct {
	grid      geo.Grid
	at        func(x, y float64) T
	low, high float32
	// before, if not nil, may hold up or fail a read.
	before func(ctx context.Context, level int) error
}

func (f formula[T]) Grid() geo.Grid { return f.grid }

func (f formula[T]) Range(image.Rectangle) (low, high float32) { return f.low, f.high }

func (f formula[T]) Read(ctx context.Context, level int, window image.Rectangle, into []T) error {
	if f.before != nil {
		if err := f.before(ctx, level); err != nil {
			return err
		}
	}
	for i := range into {
		into[i] = f.at(math.Ldexp(float64(window.Min.X+i%window.Dx())+0.5, level), math.Ldexp(float64(window.Min.Y+i/window.Dx())+0.5, level))
	}
	return nil
}

// utm is 1,000 × 600 pixels of 10 m, by Innsbruck.
var utm = geo.Grid{Width: 1000, Height: 600, Corner: mgl64.Vec2{680_000, 5_240_000}, Pixel: mgl64.Vec2{10, 10}, System: geo.SystemOf(32632)}

func ramp() formula[float32] {
	return formula[float32]{grid: utm, at: func(x, y float64) float32 { return float32(500 + x/2 - y/4) }, low: 300, high: 1010}
}

func bumps() formula[float32] {
	return formula[float32]{grid: utm, at: func(x, y float64) float32 { return float32(200 * math.Sin(x/25) * math.Cos(y/17)) }, low: -200, high: 200}
}

var (
	magenta = color.NRGBA{R: 255, B: 255, A: 255}
	quiet   = slog.New(slog.DiscardHandler)
)

// newScene returns a scene with a magenta background, in which a matte surface shows its own colour.
func newScene(t *testing.T) *frontend.Scene {
	scene := frontend.NewScene()
	scene.Spawn(components.AmbientLight{Sky: asset.White()})
	testkit.OK(t, scene.SetFrameGraph(fg.Clear(asset.RGB(1, 0, 1), fg.Shadows(fg.ShadowOptions{Size: 512, Distance: 3000}, fg.Forward()))))
	return scene
}

// overhead adds a camera that sees this many metres from the top to the bottom of a map.
func overhead(scene *frontend.Scene, metres float64) {
	scene.Spawn(components.Camera{Orthographic: true, Height: metres}, components.LookAt(mgl64.Vec3{0, metres, 0}, mgl64.Vec3{}))
}

func start(t *testing.T, scene *frontend.Scene, width, height int) *diorama.Engine {
	t.Helper()
	engine, err := diorama.NewEngine(scene, &diorama.Options{Width: width, Height: height, Device: stage.Device(t), Logger: quiet})
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, engine.Close()) })
	return engine
}

func render(t *testing.T, scene *frontend.Scene, width, height int) *image.NRGBA {
	t.Helper()
	picture, err := diorama.Render(t.Context(), scene, &diorama.Options{Width: width, Height: height, Device: stage.Device(t)})
	testkit.OK(t, err)
	return picture
}

func near(a, b color.NRGBA, within float64) bool {
	return max(math.Abs(float64(a.R)-float64(b.R)), math.Abs(float64(a.G)-float64(b.G)), math.Abs(float64(a.B)-float64(b.B))) <= within
}

func corpus[T interface{ Close() error }](t *testing.T, open func(context.Context, string, *dem.Options) (T, error), name string) T {
	t.Helper()
	opened, err := open(t.Context(), filepath.Join(testkit.Corpus(t), "dem", name), nil)
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, opened.Close()) })
	return opened
}
