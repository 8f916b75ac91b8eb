package arbiter_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"weak"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

func points(n int) asset.Geometry {
	return asset.Geometry{Topology: asset.Points, Positions: make([]mgl32.Vec3, n)}
}

// gate is a lazy mesh of seven points, which loads once it is opened even if it
// was cancelled.
type gate struct {
	mesh *asset.Mesh
	open chan struct{}
	ctx  context.Context
}

// loading draws a gate, and returns while its load is running. It needs a synctest bubble.
func loading(r *rig) *gate {
	g := &gate{open: make(chan struct{})}
	g.mesh = asset.LazyMesh("gate", func(ctx context.Context) (asset.Geometry, error) {
		g.ctx = ctx
		<-g.open
		return points(7), nil
	})
	r.draw(g.mesh, nil)
	equal(r.t, "while loading", r.commit().Assets.Meshes, []arbiter.Mesh{{ID: 1, Loading: true}})
	synctest.Wait()
	return g
}

func (g *gate) finish() {
	close(g.open)
	synctest.Wait()
}

func TestALazyMeshArrivesWhenLoaded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		g := loading(r)
		equal(t, "pending early", r.woken() || r.source.Pending(), false)
		g.finish()
		equal(t, "woken and pending", r.woken() && r.source.Pending(), true)
		equal(t, "loaded", arbiter.WithoutLoaders(r.commit().Assets.Meshes), []arbiter.Mesh{{ID: 1, Geometry: points(7), Lazy: true}})
		equal(t, "pending after", r.source.Pending(), false)
	})
}

func TestSettleWaitsUntilTheContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		g := loading(r)
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		r.source.Commit(ended, &r.batch, arbiter.CommitOptions{AwaitLoads: true})
		equal(t, "gave up", r.batch.Assets.Meshes, nil)
		go func() { synctest.Wait(); close(g.open) }()
		equal(t, "settled", arbiter.WithoutLoaders(r.settle().Assets.Meshes), []arbiter.Mesh{{ID: 1, Geometry: points(7), Lazy: true}})
	})
}

func TestAMeshReplacedWhileLoadingKeepsTheReplacement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		g := loading(r)
		equal(t, "error", g.mesh.SetGeometry(points(2)), nil)
		equal(t, "replaced", r.settle().Assets.Meshes, []arbiter.Mesh{{ID: 1, Geometry: points(2)}})
		equal(t, "load", g.ctx.Err(), context.Canceled)
		g.finish()
		equal(t, "stale result", r.settle().Assets.Meshes, nil)
	})
}

func TestAMeshDroppedWhileLoadingSparesTheHeirToItsID(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		g := loading(r)
		r.Destroy(arbiter.Drawables.In(&r.batch).Entities[0])
		equal(t, "released", r.settle().Assets.ReleasedMeshes, ids{1})
		equal(t, "load", g.ctx.Err(), context.Canceled)
		r.draw(&asset.Mesh{}, nil)
		g.finish()
		equal(t, "heir", r.settle().Assets.Meshes, []arbiter.Mesh{{ID: 1}})
		equal(t, "pending", r.source.Pending(), false)
	})
}

func TestCloseCancelsLoadsAndWaitsForThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		g := loading(r)
		closed := make(chan bool, 1)
		go func() { r.source.Close(); closed <- true }()
		synctest.Wait()
		equal(t, "load", g.ctx.Err(), context.Canceled)
		equal(t, "closed early", len(closed), 0)
		g.finish()
		<-closed
	})
}

func TestFailedLoadsSayWhy(t *testing.T) {
	type loader = func(context.Context) (asset.Geometry, error)
	gives := func(g asset.Geometry, err error) loader {
		return func(context.Context) (asset.Geometry, error) { return g, err }
	}
	invalid := asset.Geometry{Indices: []uint32{0, 1, 2}}
	for want, load := range map[string]loader{
		`"bad": no disk`:           gives(points(1), errors.New("no disk")),
		invalid.Validate().Error(): gives(invalid, nil),
		"boom":                     func(context.Context) (asset.Geometry, error) { panic("boom") },
	} {
		r := newRig(t)
		r.draw(asset.LazyMesh("bad", load), nil)
		meshes := r.settle().Assets.Meshes
		if len(meshes) != 1 || !strings.Contains(meshes[0].Failure, want) || meshes[0].Geometry.Positions != nil {
			t.Fatalf("got %+v, want a failure with %q", meshes, want)
		}
		equal(t, "retried", r.settle().Assets.Meshes, nil)
	}
}

func TestNothingOfALoadOutlivesItsBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.draw(asset.LazyMesh("big", func(context.Context) (asset.Geometry, error) { return points(1000), nil }), nil)
		gone := weak.Make(&r.settle().Assets.Meshes[0].Geometry.Positions[0])
		r.batch.DropAssets()
		synctest.Wait()
		runtime.GC()
		equal(t, "collected", gone.Value() == nil, true)
		runtime.KeepAlive(r)
	})
}
