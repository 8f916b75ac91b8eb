package gltf_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl32"
)

func mapped(material string) *file {
	return textured(`{"uri":"a.png"}`).beside("a.png", dot(red())).list("materials", material)
}

func TestTextureTransform(t *testing.T) {
	glowing := func(transform string) *file {
		return mapped(`{"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":` + transform + `}}}`)
	}
	got := material(glowing(`{"offset":[1,2],"scale":[3,4],"rotation":5,"texCoord":1}`).model(t)).EmissiveMap
	equal(t, "map", got, asset.Map{Texture: got.Texture, UV: 1, Transform: asset.UVTransform{Offset: mgl32.Vec2{1, 2}, Scale: mgl32.Vec2{3, 4}, Rotation: 5}})
	collapsed := material(glowing(`{"offset":[1,2],"scale":[0,0]}`).model(t)).EmissiveMap.Transform
	equal(t, "zero scale", collapsed.Matrix().Mul3x1(mgl32.Vec3{9, 9, 1}), mgl32.Vec2{1, 2})
	wantRefused(t, map[string]*file{"emissiveTexture: KHR_texture_transform: scale has 1 numbers": glowing(`{"scale":[2]}`)})
}

func TestAMaterialReadsAnyTwoUVSets(t *testing.T) {
	f := mapped(`{"normalTexture":{"index":0,"texCoord":3},"occlusionTexture":{"index":0,"texCoord":1},"emissiveTexture":{"index":0,"texCoord":2}}`).
		floats(2, 3, 3, 3, 3, 3, 3).primitives(`{"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_1":1,"TEXCOORD_2":1,"TEXCOORD_3":2},"material":0}`)
	m := f.model(t, "emissiveTexture: texCoord is 2, but a material can read only two sets")
	o, uvs := material(m), geometry(m).UVs
	equal(t, "coordinates", []mgl32.Vec2{uvs[o.NormalMap.UV][1], uvs[o.OcclusionMap.UV][1]}, []mgl32.Vec2{{3, 3}, {1, 0}})
	equal(t, "third", o.EmissiveMap, asset.Map{})
}

func TestTextureFallbacks(t *testing.T) {
	f := mapped(`{"emissiveTexture":{"index":0}}`).add("images", `{"uri":"missing.ktx2"}`)
	for _, texture := range []string{
		`{"source":0,"extensions":{"KHR_texture_basisu":{"source":1}}}`,
		`{"source":1,"extensions":{"EXT_texture_webp":{"source":0}}}`,
	} {
		equal(t, texture, material(f.list("textures", texture).model(t)).EmissiveMap.Texture.Image().NRGBAAt(0, 0), red())
	}
}

// mirrored returns two triangles that face +Z, whose U runs away from the edge that they share.
func mirrored() *file {
	return mapped(`{"normalTexture":{"index":0}}`).floats(3, 0, 0, 0, 0, 1, 0, 1, 0, 0, -1, 0, 0).
		floats(3, slices.Repeat([]float32{0, 0, 1}, 4)...).floats(2, 0, 1, 0, 0, 1, 1, 1, 1).
		accessor(`"type":"SCALAR","componentType":5121,"count":6`, []byte{0, 2, 1, 0, 1, 3}).
		primitives(`{"attributes":{"POSITION":2,"NORMAL":3,"TEXCOORD_0":4},"indices":5,"material":0,"targets":[{"POSITION":2}]}`)
}

func TestGeneratedTangentsPartAtAMirrorSeam(t *testing.T) {
	g := geometry(mirrored().model(t))
	for i, index := range g.Indices {
		side := float32(1 - i/3*2)
		equal(t, "tangent", g.Tangents[index], mgl32.Vec4{side, 0, 0, side})
	}
	equal(t, "vertices", len(g.Positions), 6)
	equal(t, "target", g.Targets[0].Positions, g.Positions)
	equal(t, "without a normal map", geometry(mirrored().list("materials", `{}`).model(t)).Tangents, nil)
}

func TestGeneratedTangentsAreThoseThatExportersWrite(t *testing.T) {
	for _, name := range []string{"WaterBottle/WaterBottle.gltf", "NormalTangentMirrorTest/NormalTangentMirrorTest.glb"} {
		path := filepath.Join(testkit.Corpus(t), "models/gltf", name)
		want := geometry(testkit.Must(gltf.Load(t.Context(), path, nil)))
		f := mapped(`{"normalTexture":{"index":0}}`).primitives(`{"attributes":{"POSITION":2,"NORMAL":3,"TEXCOORD_0":4},"indices":5,"material":0}`)
		f.counted(`"type":"VEC3","componentType":5126`, len(want.Positions), pack(want.Positions))
		f.counted(`"type":"VEC3","componentType":5126`, len(want.Normals), pack(want.Normals))
		f.counted(`"type":"VEC2","componentType":5126`, len(want.UVs[0]), pack(want.UVs[0]))
		f.counted(`"type":"SCALAR","componentType":5125`, len(want.Indices), pack(want.Indices))
		got, near := geometry(f.model(t)), 0
		for i, index := range want.Indices {
			if float64(got.Tangents[got.Indices[i]].Sub(want.Tangents[index]).Len()) < math.Pi/180 {
				near++
			}
		}
		t.Log(near, len(want.Indices))
		if near < len(want.Indices)*99/100 {
			t.Errorf("%s: %d of %d corners are within a degree", name, near, len(want.Indices))
		}
	}
}
