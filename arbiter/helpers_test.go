package arbiter_test

import (
	"reflect"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/jobs"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type ids = []arbiter.ID

// gauge is an extension's component.
type gauge struct{ Level float64 }

func gauges() arbiter.Mirrored[gauge] { return arbiter.Mirror[gauge]("gauge") }

// rig is a world with a source, which commits into one batch again and again.
type rig struct {
	*ecs.World
	t      testing.TB
	port   *arbiter.ScenePort
	waker  *arbiter.Waker
	source *arbiter.Source
	batch  arbiter.Batch
}

func newRig(t testing.TB) *rig {
	ports, pool := &arbiter.Ports{Waker: arbiter.NewWaker()}, jobs.NewPool(4)
	r := &rig{World: ecs.NewWorld(), t: t, port: &ports.Scene, waker: ports.Waker}
	r.port.World, r.port.Cameras = r.World, func() []ecs.Entity { return nil }
	r.port.Extensions = []arbiter.Extension{{Name: "meters", Version: 2, Components: []arbiter.Component{gauges()}}}
	r.source = arbiter.NewSource(ports, pool)
	t.Cleanup(pool.Close)
	t.Cleanup(r.source.Close)
	return r
}

func (r *rig) commit() *arbiter.Batch {
	r.source.Commit(r.t.Context(), &r.batch, arbiter.CommitOptions{})
	return &r.batch
}

func (r *rig) settle() *arbiter.Batch {
	r.source.Commit(r.t.Context(), &r.batch, arbiter.CommitOptions{AwaitLoads: true})
	return &r.batch
}

func (r *rig) draw(mesh *asset.Mesh, material *asset.Material) ecs.Entity {
	return r.Spawn(components.Drawable{Mesh: mesh, Material: material})
}

// woken reports whether the waker was woken since the last call.
func (r *rig) woken() bool {
	select {
	case <-r.waker.Woken():
		return true
	default:
		return false
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}
