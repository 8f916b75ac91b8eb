package tiles

import (
	"testing"

	"github.com/diorama3d/diorama/terrain/internal/heightfield"
)

// Descriptions and tiles may come from another machine or a recording.
func FuzzProtocol(f *testing.F) {
	d := Description{
		Layout: heightfield.Layout{Grid: 2, Radius: 100, Finest: 1, Noise: []float32{0, 0}},
		Layers: []Layer{{Name: "imagery", Pictures: 1}}, Slots: FewestSlots, TilesPerFrame: 1, Detail: 1,
	}
	description, err := d.Encode()
	if _, refusal := decodeDescription(description); err != nil || refusal != nil {
		f.Fatal(err, refusal)
	}
	f.Add(description, Request{}.encode(), make([]byte, 2000))
	f.Fuzz(func(t *testing.T, description, request, data []byte) {
		d, err := decodeDescription(description)
		r, requestErr := Decode[Request](request)
		if err != nil || requestErr != nil {
			return
		}
		tile, err := r.Tile(&d.Layout)
		if err != nil {
			return
		}
		c, err := d.decodeTile(data, tile)
		if err == nil && (c.patch != nil) != (tile.Level <= d.Sampled) {
			t.Errorf("level %d of %d sampled has the patch %v", tile.Level, d.Sampled, c.patch)
		}
	})
}
