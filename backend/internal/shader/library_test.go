package shader_test

import (
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

func TestChunksAreSplicedInOrderWithTheirOptionsUniformsAndTextures(t *testing.T) {
	l := shader.NewLibrary()
	first := shader.AddWithUniform[[5]float32](l, shader.MustParse(`{{define "view"}}five: Five,{{end}}{{define "finish"}}{{with .Options.A}}a({{.}}, {{k}});{{end}}{{end}}`, map[string]float64{"k": 0.5}))
	second := shader.AddWithUniform[float32](l, shader.MustParse(`{{define "view"}}one: f32,{{end}}{{define "finish"}}b();{{end}}{{define "lighting"}}{{.Sampler "map"}} s;{{end}}`, nil))
	option := l.AddOption("A", shader.Effect)
	l.AddTexture(shader.Texture{Name: "table", Slot: frame.UintTexture})
	l.AddTexture(shader.Texture{Name: "map", Slot: frame.FloatTexture, SamplerSlot: frame.FilteringSampler})

	b := shader.Bindings{Uniform: make([]uint32, l.Stride()/4)}
	first.In(&b)[0], *second.In(&b) = 1, 2
	if floats := arrays.Cast[float32](b.Uniform); floats[64] != 1 || floats[72] != 2 || l.Stride() != 512 {
		t.Errorf("the uniform is %v, want each part on the next multiple of 16 bytes", floats)
	}

	key := shader.Key{State: shader.Material{}.DefaultState(shader.ForMeshes), Target: shader.Target{Colors: [4]frame.Format{frame.SRGBA8}}}
	key.Linked, _ = l.Link(nil, shader.ForMeshes, shader.Material{Shading: asset.Unlit})
	key.Shading = asset.Unlit
	source := func() string { return strings.Join(strings.Fields(l.Pipeline(key).Pipeline.Source), " ") }
	off := source()
	key.Options[option] = 3
	on := source()
	key.Target = shader.Target{Depth: frame.Depth32Float}
	for _, c := range []struct {
		source, part string
		has          bool
	}{
		{off, "@align(16) five: Five,@align(16) one: f32,", true},
		{off, "@group(0) @binding(4) var s;", true},
		{off, "a(3", false},
		{off, "@location(1) from_eye", false},
		{on, "a(3, 0.5); b();", true},
		{on, "@location(1) from_eye", true},
		{source(), "a(3", false},
	} {
		if strings.Contains(c.source, c.part) != c.has {
			t.Errorf("having %q should be %v in:\n%s", c.part, c.has, c.source)
		}
	}
}
