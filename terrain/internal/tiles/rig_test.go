package tiles_test

import (
	"context"
	"image"
	"log/slog"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/internal/tiles"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// Small grids and little memory keep the tests quick.
var (
	hills  = terrain.Options{Seed: 3, Size: 2000, Relief: 400, Grid: 4, CacheBytes: 24 << 20}
	planet = terrain.Options{Seed: 3, Radius: terrain.EarthRadius, Grid: 4, CacheBytes: 24 << 20}
)

// rig is a terrain in an engine, whose system a test can look into and watch.
type rig struct {
	t              *testing.T
	land           *terrain.Terrain
	scene          *frontend.Scene
	entity, camera ecs.Entity
	engine         *diorama.Engine
	system         *tiles.System
	spy            *spy

	mu sync.Mutex
	// fetched counts each request. Gate, if not nil, is called before one is served.
	fetched map[tiles.Request]int
	gate    func(context.Context, tiles.Request) error
}

func start(t *testing.T, options terrain.Options, engine diorama.Options) *rig {
	t.Helper()
	land, err := terrain.New(t.Context(), options)
	testkit.OK(t, err)
	r := &rig{t: t, land: land, scene: frontend.NewScene(), system: &tiles.System{}, spy: &spy{}, fetched: map[tiles.Request]int{}}
	r.entity, r.camera = land.Spawn(r.scene), r.scene.Spawn(components.Camera{}, components.At(0, 3e7, 0))
	testkit.OK(t, r.scene.SetFrameGraph(fg.Clear(asset.RGB(1, 0, 1), fg.Shadows(fg.ShadowOptions{Size: 256, Distance: 800}, fg.Forward()))))

	e := &r.scene.Extensions()[0]
	e.NewSystem = func() extension.System {
		return func(f extension.Frame) error {
			r.spy.engineFrame, r.spy.steps = f.(engineFrame), nil
			return r.system.Run(r.spy)
		}
	}
	serve := e.Serve
	e.Serve = func(ctx context.Context, data []byte) ([]byte, error) {
		request, _ := tiles.Decode[tiles.Request](data)
		r.mu.Lock()
		r.fetched[request]++
		r.mu.Unlock()
		if r.gate != nil && request.Level > 0 {
			if err := r.gate(ctx, request); err != nil {
				return nil, err
			}
		}
		return serve(ctx, data)
	}
	if engine.FramesInFlight, engine.Logger = 1, slog.New(slog.DiscardHandler); !engine.NoGPU {
		engine.Device = stage.Device(t)
	}
	if engine.Width == 0 {
		engine.Width, engine.Height = 160, 120
	}
	r.engine, err = diorama.NewEngine(r.scene, &engine)
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, r.engine.Close()) })
	return r
}

// stand puts the camera at a height over the ground at a point, looking along a direction.
func (r *rig) stand(over mgl64.Vec3, height float64, along mgl64.Vec3) mgl64.Vec3 {
	spot, err := r.land.Ground(r.t.Context(), over)
	testkit.OK(r.t, err)
	t := components.Transform{Position: spot.Point.Add(spot.Up.Mul(height))}.WithDefaults()
	t.Face(t.Position.Add(along), spot.Up)
	ecs.Set(r.scene.World(), r.camera, t)
	return t.Position
}

func (r *rig) step() {
	r.t.Helper()
	r.scene.Redraw()
	testkit.OK(r.t, r.engine.Step(r.t.Context(), time.Second/60))
	testkit.OK(r.t, r.engine.Flush(r.t.Context()))
}

func (r *rig) picture() *image.NRGBA {
	r.t.Helper()
	picture, err := r.engine.Image(r.t.Context())
	testkit.OK(r.t, err)
	return picture
}

type engineFrame interface {
	extension.Frame
	Columns() ([]extension.Component, []arbiter.RawColumn)
}

// spy notes what the system does in a frame, and can tell it that it is a window's.
type spy struct {
	engineFrame
	live bool
	// seesAll gives the system views from which it can cull nothing.
	seesAll bool
	// steps are the frame's writes and dispatches, and held counts its resources.
	steps []step
	held  int
}

// step has no output if it writes a buffer, and no inputs unless it is a dispatch.
type step struct {
	output extension.Layer
	inputs []extension.Layer
}

// Views leaves each view's Viewer alone, and so its detail.
func (s *spy) Views(e ecs.Entity) []extension.View {
	views := slices.Clone(s.engineFrame.Views(e))
	for i := 0; i < len(views) && s.seesAll; i++ {
		eye := &views[i].Eye
		for j := range eye.Planes {
			eye.Planes[j][3] = math.Inf(1)
		}
		// An eye in a planet's middle has no horizon, and hills hide nothing from one that is not the viewer.
		if !views[i].Shadow {
			eye.Position, eye.Orthographic = mgl64.Vec3{}, false
		}
	}
	return views
}

func (s *spy) Still() bool { return !s.live }

func (s *spy) NewBuffer(size int) (extension.Buffer, error) {
	s.held++
	return s.engineFrame.NewBuffer(size)
}

func (s *spy) NewTexture(o extension.TextureOptions) (extension.Texture, error) {
	s.held++
	return s.engineFrame.NewTexture(o)
}

func (s *spy) NewMesh(g asset.Geometry) (extension.Mesh, error) {
	s.held++
	return s.engineFrame.NewMesh(g)
}

// Release panics in the engine if it is called twice.
func (s *spy) Release(h extension.Handle) {
	s.held--
	s.engineFrame.Release(h)
}

func (s *spy) WriteBuffer(to extension.Buffer, offset int, data []byte) {
	s.steps = append(s.steps, step{})
	s.engineFrame.WriteBuffer(to, offset, data)
}

func (s *spy) WriteTexture(to extension.Layer, texels []byte) {
	s.steps = append(s.steps, step{output: to})
	s.engineFrame.WriteTexture(to, texels)
}

func (s *spy) Dispatch(d extension.Dispatch) {
	run := step{output: d.Resources["terrain_output"].(extension.Layer)}
	for name, r := range d.Resources {
		if layer, ok := r.(extension.Layer); ok && name != "terrain_output" {
			run.inputs = append(run.inputs, layer)
		}
	}
	s.steps = append(s.steps, run)
	s.engineFrame.Dispatch(d)
}
