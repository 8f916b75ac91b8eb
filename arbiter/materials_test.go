package arbiter_test

import (
	"image"
	"math"
	"reflect"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
)

// fullOptions has something in each place that can name an asset.
func fullOptions() asset.MaterialOptions {
	texture := asset.NewTexture(square(1))
	return asset.MaterialOptions{
		NormalMap: asset.Map{Texture: texture},
		Params:    asset.Params{"speed": asset.Float(1), "count": asset.Int(2), "noise": asset.Values{Texture: texture}},
		Effect: asset.Effect{
			Params: asset.Params{"cells": asset.NewBuffer(make([]byte, 4)), "gain": asset.Float(1)},
			Techniques: []asset.Technique{{Passes: []asset.Pass{
				{Shader: asset.NewShader("first", "")}, {Params: asset.Params{"mask": asset.Map{Texture: texture}}},
			}}},
		},
	}
}

// change returns what is sent for a change to a material, and the material as it was first sent.
func change(t *testing.T, edit func(*asset.MaterialOptions)) (_ arbiter.Assets, before *arbiter.Material) {
	r, material := newRig(t), asset.NewMaterial(fullOptions())
	r.draw(nil, material)
	before = r.commit().Assets.Materials[0]
	o := material.Options()
	edit(&o)
	material.SetOptions(o)
	return r.commit().Assets, before
}

func TestParametersKeepTheirTypesAndLevels(t *testing.T) {
	r, m := newRig(t), asset.Map{Texture: asset.NewTexture(square(1)), UV: 1}
	r.draw(nil, asset.NewMaterial(asset.MaterialOptions{
		Params: asset.Params{
			"a": asset.Float(1), "b": asset.Int(2), "c": asset.Vec2{1, 2}, "d": asset.Vec3{1, 2, 3}, "e": asset.Vec4{1, 2, 3, 4},
			"f": asset.Mat4{15: 1}, "g": asset.White(), "h": m, "i": asset.Values(m), "j": asset.Attachment{Target: "t"}, "k": asset.NewBuffer(nil),
		},
		Effect: asset.Effect{Params: asset.Params{"z": asset.Int(1)}, Techniques: []asset.Technique{{
			Params: asset.Params{"y": asset.Int(2)}, Passes: []asset.Pass{{Params: asset.Params{"x": asset.Int(3)}}},
		}}},
	}))
	var got []string
	for p := range r.commit().Assets.Materials[0].AllParams() {
		equal(t, p.Name+"'s floats", len(p.Floats), p.Type.Floats())
		got = append(got, p.Name+" "+p.Type.String()+" "+p.Level.String())
	}
	equal(t, "parameters", got, []string{
		"a Float material", "b Int material", "c Vec2 material", "d Vec3 material", "e Vec4 material", "f Mat4 material", "g Color material",
		"h Map material", "i Values material", "j Attachment material", "k Buffer material", "z Int effect", "y Int technique", "x Int pass",
	})
}

func TestFieldsAreTheOptionsAndAllocateNothing(t *testing.T) {
	r := newRig(t)
	r.draw(nil, asset.NewMaterial(asset.MaterialOptions{
		Color: asset.Color{R: 1, G: 2, B: 3, A: 4}, Emissive: asset.Color{R: 5, G: 6, B: 7, A: 8},
		AlphaCutoff: 9, Metallic: 10, Roughness: 11, NormalScale: 12, OcclusionStrength: 13, Thickness: 14,
		ColorMap: turned(1), MetallicRoughnessMap: turned(2), NormalMap: turned(3), OcclusionMap: turned(4), EmissiveMap: turned(5),
	}))
	m := r.commit().Assets.Materials[0]
	var floats []float32
	for _, name := range []string{"color", "emissive", "alpha_cutoff", "metallic", "roughness", "normal_scale", "occlusion_strength", "thickness"} {
		p, _ := m.Field(name)
		floats = append(floats, p.Floats...)
	}
	equal(t, "numbers", floats, []float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14})
	names := []string{"color_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map"}
	equal(t, "maps", len(m.Maps), len(asset.MaterialOptions{}.Maps()))
	for i, name := range names {
		p, _ := m.Field(name)
		equal(t, name, [2]float32{p.Map.Transform.Rotation, m.Map(i).Transform.Rotation}, [2]float32{float32(i + 1), float32(i + 1)})
		equal(t, name+" is read as colours", p.Type == arbiter.MapParam, i == 0 || i == 4)
	}
	_, found := m.Field("colour")
	equal(t, "an unknown field", found, false)
	equal(t, "allocations", testing.AllocsPerRun(10, func() { m.Field("color"); m.Field("emissive_map") }), 0)
}

func turned(angle float32) asset.Map { return asset.Map{Transform: asset.UVTransform{Rotation: angle}} }

func TestPlainMaterialsShareTheirTechniquesAndHaveNoMaps(t *testing.T) {
	r := newRig(t)
	r.draw(nil, &asset.Material{})
	r.draw(nil, asset.NewMaterial(asset.MaterialOptions{Metallic: 1}))
	all := r.commit().Assets.Materials
	equal(t, "shared", &all[0].Techniques[0] == &all[1].Techniques[0] && len(all[0].Techniques[0].Passes) == 1, true)
	equal(t, "maps", all[0].Maps == nil && all[0].Map(4) == arbiter.Map{}, true)
	equal(t, "the zero material's colour", all[0].Color, asset.White())
}

func TestAChangeOfNumbersIsAnEdit(t *testing.T) {
	sent, before := change(t, func(o *asset.MaterialOptions) {
		o.Color.G, o.Roughness, o.Params["speed"], o.Params["count"] = 0, 0.5, asset.Float(3), asset.Int(-4)
	})
	equal(t, "sent", sent, arbiter.Assets{MaterialEdits: []arbiter.MaterialEdit{{
		ID: 1, Changed: 1<<1 | 1<<10, Factors: arbiter.Factors{Roughness: 0.5},
		Params: []arbiter.ParamEdit{{Index: 0, Int: -4}, {Index: 2, Floats: []float32{3}}},
	}}})
	after := sent.MaterialEdits[0].Apply(before)
	numbers := func(m *arbiter.Material) []float32 {
		return []float32{m.Color.R, m.Color.G, m.Roughness, m.Params.Find("speed").Floats[0], float32(m.Params.Find("count").Int)}
	}
	equal(t, "after", numbers(after), []float32{1, 0, 0.5, 3, -4})
	equal(t, "the copy that shared its memory", numbers(before), []float32{1, 1, 0, 1, 2})
}

func TestMaterialsThatAreAlikeChangeApart(t *testing.T) {
	r, o := newRig(t), fullOptions()
	first, second := asset.NewMaterial(o), asset.NewMaterial(o)
	gone := r.draw(nil, first)
	r.draw(nil, second)
	r.commit()
	first.SetParam("count", asset.Int(5))
	r.commit()
	r.Destroy(gone)
	second.SetParam("count", asset.Int(5))
	equal(t, "sent", r.commit().Assets, arbiter.Assets{
		ReleasedMaterials: ids{1}, MaterialEdits: []arbiter.MaterialEdit{{ID: 2, Params: []arbiter.ParamEdit{{Int: 5}}}},
	})
}

func TestAMaterialThatEndsAsItWasIsNotSent(t *testing.T) {
	r, nan := newRig(t), float32(math.NaN())
	material := asset.NewMaterial(asset.MaterialOptions{Metallic: nan, Params: asset.Params{"speed": asset.Float(nan)}})
	r.draw(nil, material)
	r.commit()
	material.SetParam("speed", asset.Float(1))
	material.SetParam("speed", asset.Float(nan))
	equal(t, "sent", r.commit().Assets, arbiter.Assets{})
}

func TestAnyOtherChangeSendsTheMaterialWhole(t *testing.T) {
	pass := func(o *asset.MaterialOptions) *asset.Pass { return &o.Effect.Techniques[0].Passes[0] }
	for name, edit := range map[string]func(*asset.MaterialOptions){
		"a new parameter":    func(o *asset.MaterialOptions) { o.Params["more"] = asset.Int(0) },
		"a parameter's type": func(o *asset.MaterialOptions) { o.Params["count"] = asset.Float(2) },
		"a parameter's map":  func(o *asset.MaterialOptions) { o.Params["noise"] = asset.Values{} },
		"an effect's number": func(o *asset.MaterialOptions) { o.Effect.Params["gain"] = asset.Float(2) },
		"an effect's buffer": func(o *asset.MaterialOptions) { o.Effect.Params["cells"] = asset.NewBuffer(nil) },
		"a technique's keys": func(o *asset.MaterialOptions) { o.Effect.Techniques[0].Keys = []string{"a"} },
		"a pass's keys":      func(o *asset.MaterialOptions) { pass(o).Keys = []string{"a"} },
		"a pass's state":     func(o *asset.MaterialOptions) { pass(o).State.DepthBias = 1 },
		"a pass's shader":    func(o *asset.MaterialOptions) { pass(o).Shader = nil },
	} {
		sent, _ := change(t, edit)
		equal(t, name, [2]int{len(sent.Materials), len(sent.MaterialEdits)}, [2]int{1, 0})
	}
}

// A new option fails this until it is flattened and compared.
func TestAChangeToEachOptionIsSent(t *testing.T) {
	for field := range reflect.TypeFor[asset.MaterialOptions]().Fields() {
		if field.Name == "Exact" {
			continue
		}
		sent, _ := change(t, func(o *asset.MaterialOptions) {
			v := reflect.ValueOf(o).Elem().FieldByIndex(field.Index)
			switch value := v.Addr().Interface().(type) {
			case *asset.Map:
				value.UV = 1
			case *asset.Color:
				value.B = 0.25
			case *string:
				*value = "new"
			case *bool:
				*value = true
			case *float32:
				*value = 1.25
			case **asset.Transmission:
				*value = &asset.Transmission{Strength: 1}
			case **asset.Specular, **asset.Clearcoat, **asset.Sheen, **asset.Iridescence, **asset.Anisotropy, **asset.SpecularGlossiness, **asset.ColorScale, **asset.Strips:
				v.Set(reflect.New(field.Type.Elem()))
			case *asset.Effect, *asset.Params:
				v.SetZero()
			default:
				v.SetUint(1)
			}
		})
		_, isFactor := reflect.TypeFor[arbiter.Factors]().FieldByName(field.Name)
		equal(t, field.Name+" is an edit, and whole", [2]bool{len(sent.MaterialEdits) == 1, len(sent.Materials) == 1}, [2]bool{isFactor, !isFactor})
	}
}

func TestAnEditedMaterialReleasesAllThatItUsed(t *testing.T) {
	r, material := newRig(t), asset.NewMaterial(fullOptions())
	e := r.draw(nil, material)
	r.commit()
	material.SetParam("speed", asset.Float(2))
	r.commit()
	r.Destroy(e)
	one := ids{1}
	equal(t, "sent", r.commit().Assets, arbiter.Assets{ReleasedMaterials: one, ReleasedTextures: one, ReleasedShaders: one, ReleasedBuffers: one})
}

func TestAPatchTurnsTheOldTextureIntoTheNew(t *testing.T) {
	r, next := newRig(t), square(8)
	material, texture := textured()
	texture.SetImage(next)
	r.draw(nil, material)
	whole := r.commit().Assets.Textures[0]
	next.Pix[next.PixOffset(2, 3)], next.Pix[next.PixOffset(5, 4)+3] = 200, 100
	texture.SetImage(next)
	patch := r.commit().Assets.Textures[0]
	equal(t, "bounds", patch.Image.Rect, image.Rect(2, 3, 6, 5))
	got := whole.Copy(whole.Image.Rect)
	patch.Apply(got)
	equal(t, "patched, and the original", [2]*image.NRGBA{got, whole.Image}, [2]*image.NRGBA{next, square(8)})
}

// BenchmarkMaterials times the scene's side alone. Package test/materials times a whole engine.
func BenchmarkMaterials(b *testing.B) {
	const count = 50_000
	populate := func(r *rig) (all []*asset.Material) {
		mesh := asset.Box(1, 1, 1)
		for i := range count {
			all = append(all, asset.NewMaterial(asset.MaterialOptions{Params: asset.Params{"speed": asset.Float(i)}}))
			r.draw(mesh, all[i])
		}
		r.commit()
		return all
	}
	b.Run("first", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			r := newRig(b)
			populate(r)
			r.source.Close()
		}
	})
	for name, changed := range map[string]int{"change none": 0, "change one": 1, "change all": count} {
		b.Run(name, func(b *testing.B) {
			r, speed := newRig(b), asset.Float(0)
			all := populate(r)
			b.ReportAllocs()
			for b.Loop() {
				speed--
				for _, m := range all[:changed] {
					m.SetParam("speed", speed)
				}
				r.commit()
			}
		})
	}
}
