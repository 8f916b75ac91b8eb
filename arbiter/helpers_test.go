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
	t      *testing.T
	port   *arbiter.Port
	source *arbiter.Source
	batch  arbiter.Batch
}

func newRig(t *testing.T) *rig {
	r := &rig{World: ecs.NewWorld(), t: t, port: arbiter.NewPort()}
	r.port.Jobs = jobs.NewPool(4)
	r.port.Extensions = []arbiter.Extension{{Name: "meters", Version: 2, Components: []arbiter.Component{gauges()}}}
	r.source = arbiter.NewSource(r.World, r.port)
	t.Cleanup(r.port.Jobs.Close)
	t.Cleanup(r.source.Close)
	return r
}

func (r *rig) commit() *arbiter.Batch {
	r.source.Commit(r.t.Context(), &r.batch, false)
	return &r.batch
}

func (r *rig) settle() *arbiter.Batch {
	r.source.Commit(r.t.Context(), &r.batch, true)
	return &r.batch
}

func (r *rig) draw(mesh *asset.Mesh, material *asset.Material) ecs.Entity {
	return r.Spawn(components.Drawable{Mesh: mesh, Material: material})
}

// woken reports whether the port was woken since the last call.
func (r *rig) woken() bool {
	select {
	case <-r.port.Woken():
		return true
	default:
		return false
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}
