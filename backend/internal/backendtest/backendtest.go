// Package backendtest gives the tests of the backend's stages their inputs, with no GPU.
package backendtest

import (
	"math"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// Roomy are limits that no test meets by chance.
var Roomy = frame.Limits{TextureSize: 4096, TextureLayers: 256, BufferSize: 1 << 28, StorageSize: 1 << 27}

// Sender commits a scene, as an engine would.
type Sender struct {
	Pool   *jobs.Pool
	tb     testing.TB
	source *arbiter.Source
}

// NewSender returns one that lasts as long as the test.
func NewSender(tb testing.TB, scene *frontend.Scene, workers int) *Sender {
	pool := jobs.NewPool(workers)
	s := &Sender{pool, tb, arbiter.NewSource(arbiter.Inside(scene), pool)}
	tb.Cleanup(func() { s.source.Close(); pool.Close() })
	return s
}

// Commit returns what has changed since the last call.
func (s *Sender) Commit() *arbiter.Batch {
	var b arbiter.Batch
	s.source.Commit(s.tb.Context(), &b, arbiter.CommitOptions{AwaitLoads: true})
	return &b
}

// Mirror is a scene's assets and its render tree, with no feature. It is what the later stages read.
type Mirror struct {
	*Sender
	GPU     *frame.Builder
	Shaders *shader.Library
	Assets  *resources.Assets
	Tree    *rendertree.Tree
	// Frame and Report hold what has been added since the last Sync.
	Frame  frame.Frame
	Report report.Report
}

// NewMirror returns an empty mirror of a scene.
func NewMirror(tb testing.TB, scene *frontend.Scene) *Mirror {
	m := &Mirror{Sender: NewSender(tb, scene, 2), GPU: frame.NewBuilder(Roomy, 0), Shaders: shader.NewLibrary()}
	m.Assets = resources.New(m.GPU, m.Shaders)
	m.Tree = rendertree.New(m.Pool, m.Assets)
	return m
}

// Sync starts a frame, and runs it up to the bounds, with the hooks of any features given.
func (m *Mirror) Sync(features ...Hooks) *arbiter.Batch {
	var (
		meshHooks []resources.MeshHooks
		modifiers []rendertree.Modifier
		graph     jobs.Graph
	)
	for _, f := range features {
		meshHooks, modifiers = append(meshHooks, f.Meshes), append(modifiers, f.Bounds)
	}
	b := m.Commit()
	m.Report = report.Report{}
	m.GPU.Begin(&m.Frame)
	m.Assets.Apply(&b.Assets, meshHooks, &m.Report)
	m.Tree.Apply(b)
	for _, f := range features {
		if f.Apply != nil {
			f.Apply(b)
		}
	}
	graph.Add("load", func(c *jobs.Context) error { m.Assets.LoadMeshes(c, m.Pool, meshHooks); return nil })
	if err := m.Pool.Run(m.tb.Context(), &graph); err != nil {
		m.tb.Fatal(err)
	}
	m.Tree.UpdateTransforms()
	m.Tree.UpdateBounds(modifiers)
	return b
}

// Hooks are those of a feature that Sync calls.
type Hooks struct {
	Apply  func(*arbiter.Batch)
	Meshes resources.MeshHooks
	Bounds rendertree.Modifier
}

// Boxes returns a scene whose camera, at z = 5, sees n boxes in a row from the origin away.
func Boxes(n int) (*frontend.Scene, []ecs.Entity) {
	scene, box := frontend.NewScene(), components.Drawable{Mesh: asset.Box(1, 1, 1)}
	scene.Spawn(components.Camera{}, components.At(0, 0, 5), components.Name("camera"))
	// This draws every box in view, in order, and nothing else.
	draws := framegraph.Shadows(framegraph.ShadowOptions{}, framegraph.Opaque(), framegraph.Sky(), framegraph.Blended())
	_ = scene.SetFrameGraph(framegraph.OcclusionCulling(false, framegraph.Sort([]framegraph.SortKey{framegraph.ByMaterial}, framegraph.Clear(asset.White(), draws)))) // It is valid.
	entities := make([]ecs.Entity, n)
	for i := range entities {
		entities[i] = scene.Spawn(box, components.At(0, 0, -float64(i)))
	}
	return scene, entities
}

// Camera returns one with a square view that looks along -Z from a point.
func Camera(x, y, z float64) camera.Camera {
	c := camera.Facing(mgl64.Vec3{0, 0, 1})
	c.Position, c.HalfWidth, c.HalfHeight, c.Near, c.Far = mgl64.Vec3{x, y, z}, 0.5, 0.5, 0.1, math.Inf(1)
	return c
}

// InheritedLayers finds an entity's layers by climbing the scene, to check the backend's against.
func InheritedLayers(scene *frontend.Scene, e ecs.Entity) components.Layers {
	for ; e != 0; e = scene.Parent(e) {
		if layers, ok := ecs.Lookup[components.Layers](scene.World(), e); ok {
			return layers
		}
	}
	return components.DefaultLayer
}
