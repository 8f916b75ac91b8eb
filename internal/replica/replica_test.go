package replica_test

import (
	"errors"
	"image"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/diorama3d/diorama/jobs"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig sends a scene's frames as bytes to a replica with no GPU. An extension's system reports
// where each backend has an entity.
type rig struct {
	*frontend.Scene
	t       *testing.T
	source  *arbiter.Source
	encoder *wire.Encoder
	screens []*replica.Renderer
	replica *replica.Replica

	entity  ecs.Entity
	seen    chan float64
	failure error
}

func newRig(t *testing.T, eyes ...int) *rig {
	pool := jobs.NewPool(2)
	t.Cleanup(pool.Close)
	r := &rig{Scene: frontend.NewScene(), t: t, encoder: wire.NewEncoder(), seen: make(chan float64, 16)}
	r.Spawn(components.Camera{})
	r.entity = r.Spawn(components.At(1, 0, 0))
	r.AddExtension(extension.Extension{Name: "probe", NewSystem: func() extension.System {
		return func(f extension.Frame) error {
			r.seen <- f.WorldMatrix(r.entity).Col(3).X()
			return r.failure
		}
	}})
	r.source = arbiter.NewSource(arbiter.Inside(r.Scene), pool)
	t.Cleanup(r.source.Close)
	for _, count := range eyes {
		screen, err := replica.NewRenderer(replica.Options{Jobs: pool, Eyes: count})
		r.check(err)
		t.Cleanup(func() { r.check(screen.Close()) })
		r.screens = append(r.screens, screen)
	}
	r.replica = replica.New(r.screens...)
	return r
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) next(size image.Point, wanted bool) []replica.Outcome {
	var b arbiter.Batch
	r.source.Commit(r.t.Context(), &b, arbiter.CommitOptions{AwaitLoads: true})
	encoded, err := r.encoder.Encode(wire.Frame{Batch: &b, Width: size.X, Height: size.Y})
	r.check(err)
	return r.draw(encoded, wanted)
}

func (r *rig) draw(encoded wire.Encoded, wanted bool) []replica.Outcome {
	f, err := r.replica.Decode(encoded.Data, nil)
	r.check(err)
	request := backend.Request{Extensions: r.Extensions(), Width: f.Width, Height: f.Height}
	return r.replica.Draw(f, request, wanted, make([]replica.View, len(r.screens))...)
}

var small = image.Pt(64, 48)

func TestEveryEyeOfEveryScreenFollowsTheSceneThroughSkippedFrames(t *testing.T) {
	r := newRig(t, 1, 2)
	ecs.Set(r.World(), r.entity, components.At(7, 0, 0))
	r.next(small, false)
	for len(r.seen) > 0 {
		<-r.seen
	}
	for _, o := range r.next(small, true) {
		r.check(o.Err)
	}
	if len(r.seen) != 3 {
		t.Fatalf("%d backends built the frame, want 3", len(r.seen))
	}
	for range 3 {
		if x := <-r.seen; x != 7 {
			t.Errorf("a backend has the entity at %g, want 7", x)
		}
	}
}

func TestAnErrorLastsUntilTheRendererIsReset(t *testing.T) {
	r, broken := newRig(t, 1), errors.New("broken")
	for _, r.failure = range []error{broken, nil} {
		if err := r.next(small, true)[0].Err; err == nil || !strings.Contains(err.Error(), "broken") {
			t.Fatalf("got %v, want the system's error", err)
		}
	}
	r.screens[0].Reset()
	r.replica = replica.New(r.screens...)
	snapshot, err := r.encoder.Snapshot().Encode(nil)
	r.check(err)
	r.check(r.draw(snapshot, true)[0].Err)
}
