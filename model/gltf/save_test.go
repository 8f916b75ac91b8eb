package gltf_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

var nan = float32(math.NaN())

func written(t *testing.T, m *model.Model) (file []byte, warnings []string) {
	t.Helper()
	var out bytes.Buffer
	warnings, err := gltf.Write(t.Context(), &out, m)
	testkit.OK(t, err)
	return out.Bytes(), warnings
}

// outAndBack wants a warning with each phrase from writing, and none from reading.
func outAndBack(t *testing.T, m *model.Model, phrases ...string) *model.Model {
	t.Helper()
	file, warnings := written(t, m)
	if !slices.EqualFunc(warnings, phrases, strings.Contains) {
		t.Errorf("warnings %q, want %q", warnings, phrases)
	}
	back, err := loadBytes(file)
	testkit.OK(t, err)
	equal(t, "warnings from reading", back.Warnings, nil)
	return back
}

func drawing(g asset.Geometry, m *asset.Material) *model.Node {
	return &model.Node{Drawables: []components.Drawable{{Mesh: testkit.Must(asset.NewMesh(g)), Material: m}}}
}

func flat() asset.Geometry { return asset.Geometry{Positions: corners()} }

func of(roots ...*model.Node) *model.Model { return &model.Model{Roots: roots} }

func made(o asset.MaterialOptions) *model.Model { return of(drawing(flat(), asset.NewMaterial(o))) }

func TestAnEmptyModelIsSaved(t *testing.T) {
	file, warnings := written(t, &model.Model{})
	equal(t, "JSON", strings.TrimSpace(string(file[20:])), `{"asset":{"version":"2.0","generator":"Diorama"},"scene":0,"scenes":[{}]}`)
	equal(t, "warnings", warnings, nil)
	back := outAndBack(t, of(&model.Node{Name: "\"né\"\n", Drawables: []components.Drawable{{}, {Mesh: &asset.Mesh{}}}}))
	equal(t, "node", back.Roots[0], &model.Node{Name: "\"né\"\n"})
}

func TestAttributesAreMendedAsGLTFDemands(t *testing.T) {
	g := flat()
	g.Normals, g.Tangents = []mgl32.Vec3{{0, 0, 5}, {}, {nan}}, []mgl32.Vec4{{2, 0, 0, -3}, {}, {0, 1, 0, 1}}
	g.UVs[1], g.Colors = []mgl32.Vec2{{nan, 1}, {2, 3}, {4, 5}}, []asset.Color{{R: 2, A: 1}, {G: -1, B: nan}, asset.White()}
	got := geometry(outAndBack(t, of(drawing(g, nil)), "not finite", "cut off at 1"))
	equal(t, "normals", got.Normals, slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 3))
	equal(t, "tangents", got.Tangents, []mgl32.Vec4{{1, 0, 0, -1}, {1, 0, 0, 1}, {0, 1, 0, 1}})
	equal(t, "UVs", got.UVs, [2][]mgl32.Vec2{make([]mgl32.Vec2, 3), {{0, 1}, {2, 3}, {4, 5}}})
	equal(t, "colours", got.Colors, []asset.Color{{R: 1, A: 1}, {}, asset.White()})
}

func TestEverySRGBColourSurvives(t *testing.T) {
	g := asset.Geometry{Topology: asset.Points, Positions: make([]mgl32.Vec3, 256)}
	for i := range 256 {
		g.Colors = append(g.Colors, asset.SRGB(uint8(i), 0, 0))
	}
	for i, c := range geometry(outAndBack(t, of(drawing(g, nil)))).Colors {
		r, _, _, _ := c.SRGB()
		equal(t, "red", int(r), i)
	}
}

func TestNoIndexIsTheOneThatRestartsAStrip(t *testing.T) {
	for vertices, component := range map[int]string{65535: "5123", 65536: "5125"} {
		g := asset.Geometry{Positions: make([]mgl32.Vec3, vertices), Indices: []uint32{0, 1, uint32(vertices - 1)}}
		file, _ := written(t, of(drawing(g, nil)))
		equal(t, "has "+component, bytes.Contains(file, []byte(`"componentType":`+component)), true)
	}
}

func TestWeightsAndJointsAreMended(t *testing.T) {
	g, a, b := flat(), &model.Node{Name: "a"}, &model.Node{Name: "b"}
	g.Joints, g.Weights = [][4]uint16{{0, 1, 1, 99}, {2, 99, 99, 99}, {0, 1}}, []mgl32.Vec4{{1, 2, 1, 0}, {}, {1, 1e-9}}
	skinned := drawing(g, nil)
	skinned.Skin = &model.Skin{Joints: []*model.Node{a, b, a}, InverseBinds: slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, 3)}
	back := outAndBack(t, of(skinned, a, b))
	equal(t, "roots, as joints need a common one", len(back.Roots), 1)
	back.Roots = back.Roots[0].Children
	equal(t, "joints", geometry(back).Joints, [][4]uint16{{1, 0}, {2}, {0}})
	equal(t, "weights", geometry(back).Weights, []mgl32.Vec4{{0.75, 0.25}, {1}, {1}})
	equal(t, "the joint that was listed twice", back.Roots[0].Skin.Joints[2] == back.Roots[1].Children[0], true)
}

func TestModelsThatContradictThemselvesAreErrors(t *testing.T) {
	g, twice := flat(), &model.Node{Name: "twin"}
	g.Joints, g.Weights = [][4]uint16{{5}, {}, {}}, []mgl32.Vec4{{1}, {1}, {1}}
	short, foreign := drawing(g, nil), drawing(g, nil)
	short.Skin = &model.Skin{Joints: []*model.Node{short}, InverseBinds: make([]mgl32.Mat4, 1)}
	foreign.Skin = short.Skin
	lazy := asset.LazyMesh("far.obj", func(context.Context) (asset.Geometry, error) { return g, errors.New("gone") })
	for phrase, m := range map[string]*model.Model{
		`"twin" is in the model twice`: of(twice, twice), "uses joint 5, but its skin has 1": of(short), "joint 0 of its skin is not": of(foreign),
		`mesh "far.obj": gone`:                  of(&model.Node{Drawables: []components.Drawable{{Mesh: lazy}}}),
		"anisotropyRotation: NaN is not finite": of(&model.Node{Drawables: []components.Drawable{{Mesh: asset.Box(1, 1, 1), Material: asset.NewMaterial(asset.MaterialOptions{Anisotropy: &asset.Anisotropy{Strength: 1, Rotation: nan}})}}}),
	} {
		var out bytes.Buffer
		_, err := gltf.Write(t.Context(), &out, m)
		testkit.ExpectError(t, err, phrase)
		equal(t, "bytes written", out.Len(), 0)
	}
}

func TestWhatIsSharedIsWrittenOnce(t *testing.T) {
	loads, paint := 0, asset.Map{Texture: asset.NewTexture(image.NewGray(image.Rect(0, 0, 2, 2)))}
	lazy := asset.LazyMesh("lazy", func(context.Context) (asset.Geometry, error) { loads++; return flat(), nil })
	materials := []*asset.Material{asset.NewMaterial(asset.MaterialOptions{ColorMap: paint}), asset.NewMaterial(asset.MaterialOptions{EmissiveMap: paint})}
	m := of()
	for i := range 6 {
		m.Roots = append(m.Roots, &model.Node{Drawables: []components.Drawable{{Mesh: lazy, Material: materials[i%2]}}})
	}
	s := outAndBack(t, m).Summarize()
	equal(t, "loads, triangles, meshes, materials and textures", []int{loads, s.Triangles, s.Meshes, s.Materials, s.Textures}, []int{1, 6, 1, 2, 1})
}

func TestACrowdStaysWithinTheLoadersLimits(t *testing.T) {
	g := asset.Geometry{Topology: asset.Points, Positions: make([]mgl32.Vec3, 30_000)}
	g.Targets = []asset.MorphTarget{{Name: "smile", Positions: slices.Repeat([]mgl32.Vec3{{1}}, len(g.Positions))}}
	g.Targets = append(g.Targets, make([]asset.MorphTarget, 200)...)
	m, face, walk := of(), testkit.Must(asset.NewMesh(g)), model.Track{Values: make([]float64, 3*5000)}
	for key := range 5000 {
		walk.Times = append(walk.Times, float64(key))
	}
	var tracks []model.Track
	for range 400 {
		walk.Node = &model.Node{Drawables: []components.Drawable{{Mesh: face, Material: &asset.Material{}}}}
		m.Roots, tracks = append(m.Roots, walk.Node), append(tracks, walk)
	}
	m.Clips = []*model.Clip{testkit.Must(model.NewClip("walk", tracks...))}
	back := outAndBack(t, m)
	equal(t, "tracks", len(back.Clips[0].Tracks()), 400)
	equal(t, "the mesh is shared", back.Roots[0].Drawables[0].Mesh == back.Roots[399].Drawables[0].Mesh, true)
}

func TestAJPEGKeepsItsBytesUntilItIsChanged(t *testing.T) {
	var photo bytes.Buffer
	testkit.OK(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 9, 5)), nil))
	m := textured(`{"uri":"` + dataURI(photo.Bytes()) + `"}`).model(t)
	equal(t, "file", material(outAndBack(t, m)).ColorMap.Texture.Encoded(), photo.Bytes())

	changed := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	changed.SetNRGBA(1, 0, color.NRGBA{R: 200, G: 100})
	material(m).ColorMap.Texture.SetImage(changed)
	equal(t, "pixels", material(outAndBack(t, m)).ColorMap.Texture.Image(), changed)
}

func TestEachKindOfLossIsOneWarning(t *testing.T) {
	m := of(&model.Node{Transform: new(components.At(math.NaN(), 0, 0)), Camera: &components.Camera{Exposure: 1}, PointLight: &components.PointLight{Shadows: true}})
	m.Warnings, m.Clips = []string{"its own"}, []*model.Clip{{}}
	for range 2 {
		for _, o := range []asset.MaterialOptions{
			{Name: "lava", Params: asset.Params{"heat": asset.Float(1)}}, {Billboard: asset.FaceCamera}, {Thickness: 3}, {NoShadow: true},
			{Shading: asset.ShadowOnly}, {Color: asset.RGB(3, 0, 0)},
		} {
			m.Roots = append(m.Roots, made(o).Roots...)
		}
	}
	outAndBack(t, m, "its own", "not finite", "exposure", "casts shadows", `shaders, passes and parameters are left out, as in the material "lava"`,
		"billboards", "width of lines", "only shadows", "from 3 to 1", "clips that move nothing")
}

func TestMaterialsThatGLTFLacksBecomeTheirLikes(t *testing.T) {
	matte := material(outAndBack(t, made(asset.MaterialOptions{Shading: asset.Lambert, Metallic: 1, Emissive: asset.RGB(8, 2, 0)})))
	equal(t, "matte", []float32{matte.Metallic, matte.Roughness, matte.Specular.Strength}, []float32{0, 1, 0})
	equal(t, "glow", matte.Emissive, asset.RGB(8, 2, 0))
	grey := material(outAndBack(t, of(drawing(flat(), nil))))
	equal(t, "no material", []float32{grey.Color.R, grey.Metallic, grey.Roughness}, []float32{0.8, 0, 1})
}

func TestAnisotropyGetsTheTangentsThatGLTFDemands(t *testing.T) {
	brushed, mapped := asset.NewMaterial(asset.MaterialOptions{Anisotropy: &asset.Anisotropy{Strength: 1}}), flat()
	mapped.UVs[0] = []mgl32.Vec2{{0, 1}, {1, 1}, {0, 0}}
	file, _ := written(t, of(drawing(mapped, brushed)))
	equal(t, "has tangents", bytes.Contains(file, []byte("TANGENT")), true)
	equal(t, "on a mesh that gives it no direction", material(outAndBack(t, of(drawing(flat(), brushed)))).Anisotropy, nil)
}

func TestLightsAndCameras(t *testing.T) {
	lens := &components.Camera{Orthographic: true, Height: 4, Far: 9}
	back := outAndBack(t, of(
		&model.Node{DirectionalLight: &components.DirectionalLight{Direction: mgl64.Vec3{0, -2, 0}, Color: asset.RGB(4, 2, 0), Lux: 3}, Camera: lens},
		&model.Node{PointLight: &components.PointLight{Range: 7}, SpotLight: &components.SpotLight{Inner: 1, Outer: 1}, Camera: &components.Camera{}}))
	sun, spot := back.Roots[0].Children[0], back.Roots[1].Children[0].SpotLight
	equal(t, "sun", sun.DirectionalLight, &components.DirectionalLight{Direction: mgl64.Vec3{0, 0, -1}, Color: asset.RGB(1, 0.5, 0), Lux: 12})
	equal(t, "it shines down", sun.Transform.Front().Y() < -1+1e-12, true)
	equal(t, "lamp", back.Roots[1].PointLight, &components.PointLight{Color: asset.White(), Candela: 10, Range: 7})
	equal(t, "a hard edge", spot.Outer == 1 && spot.Inner < 1 && spot.Inner > 0.999, true)
	equal(t, "cameras", []*components.Camera{back.Roots[0].Camera, back.Roots[1].Camera}, []*components.Camera{lens, {FOV: math.Pi / 4, Near: 0.01}})
}

func TestASurveyStandsUpInMetresWithItsNoiseApart(t *testing.T) {
	site, stray := drawing(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{1, 2, 3}}}, nil), drawing(flat(), nil)
	site.Transform, stray.Noise = new(components.At(6e6, 2e6, 0)), true
	m := &model.Model{Roots: []*model.Node{site, stray}, ZUp: true, Survey: &model.Survey{EPSG: 2227, MapUnit: 0.5, HeightUnit: -2}}
	file, _ := written(t, m)
	asOthersSeeIt := testkit.Must(loadBytes(bytes.Replace(file, []byte(`"stand"`), []byte(`"other"`), 1)))
	if got := asOthersSeeIt.Summarize().Bounds; got.Min.Sub(mgl64.Vec3{3e6 + 0.5, -6, -1e6 - 1}).Len() > 1e-6 || got.Size().Len() > 0 {
		t.Errorf("bounds %v", got)
	}
	rescaled := testkit.Must(loadBytes(bytes.Replace(file, []byte(`"scale":[0.5`), []byte(`"scale":[0.7`), 1)))
	equal(t, "the map of one that was edited", rescaled.Survey, nil)
	back := outAndBack(t, m)
	equal(t, "map", []any{back.ZUp, back.Survey, back.Summarize().Bounds}, []any{true, m.Survey, m.Summarize().Bounds})
}

func TestKeysRiseFromZero(t *testing.T) {
	node := &model.Node{Name: "n"}
	track := model.PositionTrack("n", []float64{-1, 1, 1, 2, 2 + 1e-12}, mgl64.Vec3{}, mgl64.Vec3{2}, mgl64.Vec3{5}, mgl64.Vec3{6}, mgl64.Vec3{7})
	m := of(node)
	m.Clips = []*model.Clip{testkit.Must(model.NewClip("jump", track, track))}
	got := outAndBack(t, m, "only the last").Clips[0].Tracks()
	equal(t, "tracks", len(got), 1)
	equal(t, "times", got[0].Times, []float64{0, float64(math.Nextafter32(1, 0)), 1, float64(math.Nextafter32(2, 0)), 2})
	equal(t, "first value", got[0].Values[0], 1)
}

func TestWritingStopsWithItsContextOrItsWriter(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := gltf.Write(ended, &bytes.Buffer{}, made(asset.MaterialOptions{}))
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	_, err = gltf.WriteText(t.Context(), fullDisk{}, made(asset.MaterialOptions{}))
	testkit.ExpectError(t, err, "no room")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no room") }

func BenchmarkWrite(b *testing.B) {
	m := of(&model.Node{Drawables: []components.Drawable{{Mesh: asset.Sphere(1, 1000)}}})
	for i := range 10_000 {
		m.Roots = append(m.Roots, &model.Node{Transform: new(components.At(float64(i)/7, 0, 0)), Drawables: m.Roots[0].Drawables})
	}
	for b.Loop() {
		testkit.Must(gltf.Write(b.Context(), io.Discard, m))
	}
}
