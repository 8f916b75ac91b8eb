package asset_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
)

func TestAFreshLiteralHasTheDefaultsHoweverItIsGiven(t *testing.T) {
	set := asset.NewMaterial(asset.MaterialOptions{Exact: true})
	set.SetOptions(asset.MaterialOptions{})
	want := asset.MaterialOptions{Color: asset.White(), NormalScale: 1, OcclusionStrength: 1, AlphaCutoff: 0.5, Exact: true}
	for _, m := range []*asset.Material{asset.NewMaterial(asset.MaterialOptions{}), set, {}} {
		if !reflect.DeepEqual(m.Options(), want) {
			t.Errorf("defaults are %+v, want %+v", m.Options(), want)
		}
	}
	given := asset.MaterialOptions{Color: asset.RGB(0, 0, 0), NormalScale: 2, OcclusionStrength: 0.5, AlphaCutoff: 0.1}
	got := asset.NewMaterial(given).Options()
	if given.Exact = true; !reflect.DeepEqual(got, given) {
		t.Errorf("%+v became %+v", given, got)
	}
}

func TestEditedOptionsKeepTheirZeros(t *testing.T) {
	m := asset.NewMaterial(asset.MaterialOptions{NormalScale: 2, Exact: true})
	o := m.Options()
	o.Metallic, o.NormalScale = 1, 0
	m.SetOptions(o)
	for _, m := range []*asset.Material{m, asset.NewMaterial(o)} {
		if want := (asset.MaterialOptions{Metallic: 1, Exact: true}); !reflect.DeepEqual(m.Options(), want) {
			t.Errorf("got %+v, want %+v", m.Options(), want)
		}
	}
}

func TestEmissiveMapGlowsByDefault(t *testing.T) {
	glow, edited := asset.Map{Texture: &asset.Texture{}}, asset.NewMaterial(asset.MaterialOptions{})
	o := edited.Options()
	o.EmissiveMap = glow
	edited.SetOptions(o)
	for _, m := range []*asset.Material{asset.NewMaterial(asset.MaterialOptions{EmissiveMap: glow}), asset.NewMaterial(o), edited} {
		if got := m.Options().Emissive; got != asset.White() {
			t.Errorf("emissive is %v, want white", got)
		}
		if m.SetOptions(o); m.Options().Emissive != (asset.Color{}) {
			t.Errorf("turned off, emissive is %v", m.Options().Emissive)
		}
	}
}

func TestMapsComeInOrder(t *testing.T) {
	var want [5]asset.Map
	for i := range want {
		want[i].Texture = &asset.Texture{}
	}
	o := asset.MaterialOptions{ColorMap: want[0], MetallicRoughnessMap: want[1], NormalMap: want[2], OcclusionMap: want[3], EmissiveMap: want[4]}
	if !slices.Equal(o.Maps(), want[:]) {
		t.Errorf("got %v, want %v", o.Maps(), want)
	}
}

func TestNonsenseMaterialsPanic(t *testing.T) {
	for _, o := range []asset.MaterialOptions{
		{Shading: 4}, {AlphaMode: 3}, {Sheen: &asset.Sheen{ColorMap: asset.Map{UV: 2}}}, {NormalMap: asset.Map{UV: 2}},
		{ColorMap: asset.Map{Sampler: asset.Sampler{WrapU: 3}}}, {EmissiveMap: asset.Map{Sampler: asset.Sampler{WrapV: 3}}},
	} {
		wantPanic(t, "the named", func() { asset.NewMaterial(o) })
	}
}
