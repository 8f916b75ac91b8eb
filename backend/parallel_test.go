package backend_test

import (
	"cmp"
	"image"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/frame"
)

// Materials that read an attachment are bound again by every view, while others change their cutoffs.
func TestCutOutsWithOtherCutoffsNeverShareMipmaps(t *testing.T) {
	scene, box := frontend.NewScene(), asset.Box(1, 1, 1)
	scene.Spawn(components.Camera{}, components.At(0, 0, 5))
	leaves := asset.Map{Texture: asset.NewTexture(image.NewNRGBA(image.Rect(0, 0, 4, 4)))}
	effect := asset.EffectOf(asset.NewShader("s", "var side: texture_2d<f32>;\nfn surface(in: Fragment) -> Surface { var s = standard_surface(in); s.color *= textureLoad(side, vec2u(), 0).rgb; return s; }"))
	var fading []*asset.Material
	for i := range 40 {
		o := asset.MaterialOptions{AlphaMode: asset.Mask, ColorMap: leaves, AlphaCutoff: float32(i+1) / 255, Effect: effect, Params: asset.Params{"side": asset.Attachment{Target: "side"}}}
		scene.Spawn(components.Drawable{Mesh: box, Material: asset.NewMaterial(o)}, components.Layers(2))
	}
	for range 40 {
		fading = append(fading, asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Mask, ColorMap: leaves}))
		scene.Spawn(components.Drawable{Mesh: box, Material: fading[len(fading)-1]}, components.Layers(4))
	}
	on := func(l components.Layers) framegraph.Node {
		return framegraph.Layers(framegraph.LayerFilter{Any: l}, framegraph.Opaque())
	}
	if err := scene.SetFrameGraph(framegraph.Group(framegraph.Target(framegraph.TargetOptions{Name: "side"}, framegraph.Clear(asset.White())), on(2), on(2), on(2), on(2), on(2), on(4), on(2), on(2))); err != nil {
		t.Fatal(err)
	}
	s := backendtest.NewSender(t, scene, 4)
	b, out := backend.New(s.Pool, backendtest.Roomy, nil, 0), &backend.Output{}
	groups, cutOuts := map[frame.ID]frame.BindGroup{}, map[frame.ID]bool{}
	for n := range 600 {
		for i, m := range fading {
			o := m.Options()
			o.AlphaCutoff = float32(50+i+n%4*45) / 255
			m.SetOptions(o)
		}
		if err := b.Build(&backend.Request{Batch: s.Commit(), Width: 200, Height: 100}, out); err != nil || len(out.Feedback.Problems) > 0 {
			t.Fatal(err, out.Feedback.Problems)
		}
		for _, g := range out.Frame.Groups {
			groups[g.ID] = g
		}
		for _, x := range out.Frame.Textures {
			cutOuts[x.ID] = x.Cutoff > 0
		}
		// A material is known by its uniform.
		owners := map[frame.ID]frame.ID{}
		for _, d := range out.Frame.Passes[len(out.Frame.Passes)-1].Draws {
			g := groups[d.Groups[1].Group]
			uniform := g.Entries[slices.Index(g.Layout[:], frame.Uniform)].Object
			texture := g.Entries[slices.IndexFunc(g.Entries, func(e frame.Entry) bool { return cutOuts[e.Object] })].Object
			if owners[texture] = cmp.Or(owners[texture], uniform); owners[texture] != uniform {
				t.Fatalf("in frame %d, two cutoffs share one texture's mipmaps", n)
			}
		}
		if len(owners) != 80 {
			t.Fatalf("frame %d draws with %d textures", n, len(owners))
		}
	}
}
