package gltf_test

import (
	"image/color"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
)

// varied returns a mesh whose first primitive has these mappings, and whose second has none.
func varied(mappings string) *file {
	const primitive = `{"attributes":{"POSITION":2,"NORMAL":3,"TEXCOORD_0":4},"indices":5,"material":0`
	return mirrored().primitives(primitive+`,"extensions":{"KHR_materials_variants":{"mappings":[`+mappings+`]}}}`, primitive+`}`).
		set("extensions", `{"KHR_materials_variants":{"variants":[{"name":"red"},{"name":"bumpy"},{"name":"same"}]}}`).
		list("extensionsRequired", `"KHR_materials_variants"`).
		list("materials", `{"name":"plain"}`, `{"name":"paint","emissiveFactor":[1,1,1],"emissiveTexture":{"index":0}}`, `{"name":"rough","normalTexture":{"index":0}}`)
}

const redAndBumpy = `{"material":1,"variants":[0]},{"material":2,"variants":[1]}`

func shownIn(t *testing.T, m *model.Model, name string) components.Drawable {
	t.Helper()
	variant := testkit.Must(m.Variant(name))
	equal(t, "the primitive without mappings", variant.Drawable(m.Roots[0], 1) == m.Roots[0].Drawables[1], true)
	return variant.Drawable(m.Roots[0], 0)
}

func (f *file) loadVariant(t *testing.T, name string) (*model.Model, error) {
	return gltf.Load(t.Context(), "test.glb", &model.Options{FS: f.beside("test.glb", f.glb()).neighbours, Variant: name})
}

func TestVariantsFromAnyStart(t *testing.T) {
	for start, first := range map[string]string{"": "plain", "red": "paint", "1": "rough", "same": "plain"} {
		m := testkit.Must(varied(redAndBumpy).loadVariant(t, start))
		equal(t, "names", m.Variants, []string{"red", "bumpy", "same"})
		for name, want := range map[string]string{"": first, "red": "paint", "0": "paint", "bumpy": "rough", "same": "plain"} {
			equal(t, start+" then "+name, shownIn(t, m, name).Material.Options().Name, want)
		}
	}
	_, err := varied(redAndBumpy).loadVariant(t, "blue")
	testkit.ExpectError(t, err, `there is no variant "blue": the file has 0 "red", 1 "bumpy", 2 "same"`)
}

func TestAVariantSharesItsMeshUnlessItNeedsAnother(t *testing.T) {
	m := varied(redAndBumpy).model(t)
	equal(t, "shared", shownIn(t, m, "red").Mesh == m.Roots[0].Drawables[0].Mesh, true)
	bumpy, _ := shownIn(t, m, "bumpy").Mesh.Geometry()
	equal(t, "tangents", []int{len(geometry(m).Tangents), len(bumpy.Tangents)}, []int{0, 6})
}

func TestAVariantsImagesAreDecodedWhenItIsWanted(t *testing.T) {
	f := varied(redAndBumpy)
	m := f.model(t)
	var callers sync.WaitGroup
	for _, name := range []string{"red", "red", "bumpy"} {
		callers.Go(func() { equal(t, "warnings", testkit.Must(m.Variant(name)).Warnings, nil) })
	}
	callers.Wait()
	equal(t, "texel", shownIn(t, m, "red").Material.Options().EmissiveMap.Texture.Image().NRGBAAt(0, 0), red())

	// Only decoding finds the damage in this one, so no warning shows that loading did not decode it.
	m = f.beside("a.png", dot(color.NRGBA{})[:45]).model(t)
	for _, name := range []string{"red", "bumpy", "red"} {
		equal(t, "warnings", len(testkit.Must(m.Variant(name)).Warnings), 1)
	}
	equal(t, "glow without its map", shownIn(t, m, "red").Material.Options().Emissive.R, 0)
	f.beside("a.png", []byte("8BPS")).model(t, "images[0] is left out")
}

func TestFlawedMappings(t *testing.T) {
	m := varied(`{"material":1,"variants":[0]},{"material":2,"variants":[0]}`).model(t, "two materials for variants[0]")
	equal(t, "first", shownIn(t, m, "red").Material.Options().Name, "paint")
	wantRefused(t, map[string]*file{
		"primitives[0]: KHR_materials_variants: mappings[0]: variants[3] does not exist": varied(`{"material":1,"variants":[3]}`),
		"mappings[0]: materials[7] does not exist":                                       varied(`{"material":7,"variants":[0]}`),
	})
}

func TestSheenChairVariants(t *testing.T) {
	m := testkit.Must(gltf.Load(t.Context(), filepath.Join(testkit.Corpus(t), "materials/models/SheenChair/SheenChair.gltf"), nil))
	equal(t, "names", m.Variants, []string{"Mango Velvet", "Peacock Velvet"})
	peacock := testkit.Must(m.Variant("Peacock Velvet"))
	var names []string
	for node := range m.Nodes() {
		for i, usual := range node.Drawables {
			if d := peacock.Drawable(node, i); d != usual {
				o := d.Material.Options()
				names = append(names, o.Name)
				equal(t, "mesh is shared", d.Mesh == usual.Mesh, true)
				equal(t, "colour is decoded", o.ColorMap.Texture.Image().Rect.Empty(), false)
			}
		}
	}
	equal(t, "changed", slices.Sorted(slices.Values(names)), []string{"fabric Mystere Peacock Velvet", "wood Black"})
}
