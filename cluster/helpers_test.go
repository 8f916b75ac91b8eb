package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/nats-io/nats.go"
)

// nodeProgram is a user's own, with the tests' extensions linked in.
var nodeProgram = testkit.Program{Name: "node"}

func TestMain(m *testing.M) { testkit.Main(m, func() { app.NodeMain(churn.Gauges(), gate()) }) }

const step = time.Second / 60

// gate holds up each frame of a node for as long as the file that GATE names is there.
func gate() extension.Extension {
	return extension.Extension{Name: "gate", NewSystem: func() extension.System {
		return func(extension.Frame) error {
			return testkit.Poll(func() error {
				if _, err := os.Stat(os.Getenv("GATE")); err == nil {
					return errors.New("the gate is still closed")
				}
				return nil
			})
		}
	}}
}

// rig is a master, which lasts as long as its test.
type rig struct {
	*master.Master
	t   testing.TB
	log *testkit.Log
}

func start(t testing.TB, scene *frontend.Scene, w *wall.Wall, o master.Options) *rig {
	t.Helper()
	r := &rig{t: t, log: &testkit.Log{}}
	o.Engine.Logger = r.log.Logger()
	var err error
	r.Master, err = master.Start(scene, w, &o)
	testkit.OK(t, err)
	t.Cleanup(func() {
		if testkit.OK(t, r.Close()); t.Failed() {
			t.Log(r.log)
		}
	})
	return r
}

// connect joins a server as this user, until the test ends.
func connect(t testing.TB, url string, options ...nats.Option) link.Conn {
	// The pings are nats.go's usual, since a test may be slow to answer them.
	options = append(options, nats.PingInterval(nats.DefaultPingInterval))
	conn := testkit.Must(testkit.Must(link.NewServer(url, nil, "")).Connect(t.Context(), "test", options...))
	t.Cleanup(conn.Close)
	return conn
}

// spawn starts a node's process, with no windows.
func (r *rig) spawn(name string) *testkit.Process {
	return nodeProgram.Start(r.t, "node", name, "--nats", r.URL(), "--offscreen", "--cache", r.t.TempDir())
}

// host runs a node in this process, until the test ends.
func host(t testing.TB, o node.Options) *testkit.Log {
	ctx, cancel := context.WithCancel(context.Background())
	log, ended := &testkit.Log{}, make(chan struct{})
	if o.Offscreen, o.Logger = true, log.Logger(); o.Cache == "" {
		o.CacheBytes = -1
	}
	go func() {
		defer close(ended)
		if err := node.Run(ctx, &o); err != nil {
			t.Errorf("node %s: %v", o.Name, err)
		}
	}()
	t.Cleanup(func() { cancel(); <-ended })
	return log
}

func (r *rig) hostAll(o node.Options) {
	for _, s := range r.Status() {
		o.Name, o.URL = s.Node, r.URL()
		host(r.t, o)
	}
}

func (r *rig) status(name string) master.Status {
	all := r.Status()
	return all[slices.IndexFunc(all, func(s master.Status) bool { return s.Node == name })]
}

// await waits until some nodes, or for none all, are in a state. Meanwhile may be nil.
func (r *rig) await(state master.State, meanwhile func(), names ...string) {
	r.t.Helper()
	testkit.Eventually(r.t, fmt.Sprint(names, " to be ", state), func() error {
		if meanwhile != nil {
			meanwhile()
		}
		for _, s := range r.Status() {
			if s.State != state && (names == nil || slices.Contains(names, s.Node)) {
				return fmt.Errorf("%+v", s)
			}
		}
		return nil
	})
}

func (r *rig) step() {
	r.t.Helper()
	testkit.OK(r.t, r.Engine().Step(r.t.Context(), step))
	testkit.OK(r.t, r.Engine().Flush(r.t.Context()))
}

// pictureOf takes a picture that has problems too, as random scenes' do.
func pictureOf(t testing.TB, e *diorama.Engine) *image.NRGBA {
	t.Helper()
	picture, err := e.Image(t.Context())
	if picture == nil {
		t.Fatal(err)
	}
	return picture
}

// alone is an engine on one machine, to compare with.
func alone(t testing.TB, scene *frontend.Scene, size image.Point) *diorama.Engine {
	return dioramatest.NewEngine(t, scene, &diorama.Options{Width: size.X, Height: size.Y, Logger: new(testkit.Log).Logger()})
}

func expectAlike(t testing.TB, what string, got, want *image.NRGBA) {
	t.Helper()
	if share := dioramatest.Compare(got, want, 3).Share; share > 0.005 {
		t.Errorf("%s: %.2f%% of the pixels differ", what, 100*share)
	}
}

func flat(color asset.Color) *asset.Material {
	return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: color})
}

// swinging has a ball that crosses the picture, and others out of sight that all move.
func swinging(others int) *frontend.Scene {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 6))
	swinger := scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 16), Material: flat(asset.RGB(0, 1, 0))})
	for range others {
		scene.Spawn(components.At(0, 0, 99), components.Layers(2))
	}
	hidden, random := ecs.NewQuery2[components.Transform, components.Layers](scene.World()), rand.New(rand.NewPCG(1, 1))
	scene.AddSystem(func(t frontend.Tick) {
		ecs.Set(scene.World(), swinger, components.At(float64(t.Frame%20)/5-2, 0, 0))
		for rows := range hidden.All() {
			for i := range rows.Len() {
				rows.A.Mut(i).Position = mgl64.Vec3{random.Float64(), random.Float64(), 99 + random.Float64()}
			}
		}
	})
	return scene
}

// expectInStep compares the wall with one machine that has had as many updates.
func (r *rig) expectInStep(what string) {
	r.t.Helper()
	got, twin := pictureOf(r.t, r.Engine()), swinging(0)
	for range r.Engine().Stats().Frame {
		twin.Update(step)
	}
	expectAlike(r.t, what, got, pictureOf(r.t, alone(r.t, twin, got.Rect.Size())))
}
