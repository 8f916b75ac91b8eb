package wire_test

import (
	"testing"

	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/diorama3d/diorama/jobs"
)

// FuzzDecode spoils a scene's second frame. Whatever passes must be fit for a backend.
func FuzzDecode(f *testing.F) {
	var start wire.Encoded
	for edits := range 12 {
		c := churn.New(3, 10)
		c.Vary(60)
		s := newSender(f, c.Scene)
		start = s.next()
		c.Edit(edits)
		c.Vary(2 * edits)
		f.Add(s.next().Data)
	}
	pool := jobs.NewPool(1)
	f.Cleanup(pool.Close)
	f.Fuzz(func(t *testing.T, data []byte) {
		d, b := wire.NewDecoder(), backend.New(pool, frame.Limits{TextureSize: 1024, TextureLayers: 16, BufferSize: 1 << 20, StorageSize: 1 << 20}, nil, 0)
		defer b.Close()
		for i, encoded := range []wire.Encoded{start, {Data: data}} {
			next, err := decode(d, encoded)
			if i > 0 && (err != nil || next.IndexLimit > 1<<12) {
				return
			}
			check(t, err)
			request := backend.Request{Batch: next.Batch, Width: 64 * i, Height: 48 * i, Extensions: []extension.Extension{churn.Gauges()}}
			if err := b.Build(&request, &backend.Output{}); err != nil && len(next.Extensions) == 1 {
				t.Fatal(err)
			}
		}
	})
}
