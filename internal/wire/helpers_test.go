package wire_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/diorama3d/diorama/jobs"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v, want an error with %q", err, phrase)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// sender commits a scene, and encodes its frames.
type sender struct {
	*wire.Encoder
	t      testing.TB
	source *arbiter.Source
	batch  arbiter.Batch
}

func newSender(t testing.TB, scene *frontend.Scene) *sender {
	pool := jobs.NewPool(2)
	t.Cleanup(pool.Close)
	s := &sender{Encoder: wire.NewEncoder(), t: t, source: arbiter.NewSource(arbiter.Inside(scene), pool)}
	t.Cleanup(s.source.Close)
	return s
}

func (s *sender) commit() wire.Frame {
	s.source.Commit(s.t.Context(), &s.batch, arbiter.CommitOptions{AwaitLoads: true})
	return wire.Frame{Batch: &s.batch, Width: 64, Height: 48}
}

func (s *sender) next() wire.Encoded {
	s.t.Helper()
	encoded, err := s.Encode(s.commit())
	check(s.t, err)
	return encoded
}

func snapshotOf(t testing.TB, e *wire.Encoder) wire.Encoded {
	t.Helper()
	encoded, err := e.Snapshot().Encode(nil)
	check(t, err)
	return encoded
}

func decode(d *wire.Decoder, encoded wire.Encoded) (wire.Frame, error) {
	var blobs [][]byte
	for _, blob := range encoded.Blobs {
		blobs = append(blobs, blob.Data)
	}
	return d.Decode(encoded.Data, func([]wire.Ref) ([][]byte, error) { return blobs, nil })
}

// columnOf returns a batch's arbiter.Column of any type.
func columnOf(kind *arbiter.Kind, b *arbiter.Batch) reflect.Value {
	return reflect.ValueOf(kind.Column(b)).Elem()
}
