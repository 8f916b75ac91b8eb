package gltf_test

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// dice makes models with every part that a program can give one, in odd combinations.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// share is never zero, which often means a default.
func (d dice) share() float32 { return float32(1+d.IntN(16)) / 16 }

func (d dice) color() asset.Color { return asset.RGB(d.share(), d.share(), d.share()) }

func (d dice) vector() mgl32.Vec3 {
	return mgl32.Vec3{d.Float32() - 0.5, d.Float32() - 0.5, d.Float32() - 0.5}
}

func (d dice) place(offset float64) components.Transform {
	t := components.At(offset+d.NormFloat64(), d.NormFloat64(), d.NormFloat64()).Scaled(0.5+d.Float64(), 1, float64(2*d.IntN(2)-1))
	t.Rotation = mgl64.Quat{W: d.NormFloat64(), V: mgl64.Vec3{d.NormFloat64(), d.NormFloat64(), d.NormFloat64()}}
	return t
}

// some returns count items, or half the time none.
func some[T any](d dice, count int, item func() T) (items []T) {
	for range count * d.IntN(2) {
		items = append(items, item())
	}
	return items
}

func maybe[T any](d dice, part T) *T {
	if d.oneIn(2) {
		return nil
	}
	return &part
}

const randomJoints = 3

func (d dice) mesh() *asset.Mesh {
	const count = 6
	g := asset.Geometry{Topology: asset.Topology(max(d.IntN(6)-3, 0)), Normals: some(d, count, d.vector), Colors: some(d, count, d.color)}
	for len(g.Positions) == 0 {
		g.Positions = some(d, count, d.vector)
	}
	g.Tangents = some(d, count, func() mgl32.Vec4 { return d.vector().Vec4(-1) })
	for set := range g.UVs {
		g.UVs[set] = some(d, count, func() mgl32.Vec2 { return d.vector().Vec2() })
	}
	if d.oneIn(2) {
		g.Indices = []uint32{5, 4, 3, 2, 1, 0, 1, 2, 3, 4, 5, 0}
	}
	g.Joints = some(d, count, func() [4]uint16 { return [4]uint16{uint16(d.IntN(randomJoints)), uint16(d.IntN(randomJoints)), 0, 999} })
	for range g.Joints {
		g.Weights = append(g.Weights, mgl32.Vec4{d.share(), float32(d.IntN(2)), d.share()})
	}
	g.Targets = some(d, 1+d.IntN(3), func() asset.MorphTarget {
		few := func() mgl32.Vec3 { return d.vector().Mul(float32(d.IntN(2))) }
		return asset.MorphTarget{Name: "shape", Positions: some(d, count, few), Normals: some(d, count, few), Tangents: some(d, count, few)}
	})
	return testkit.Must(asset.NewMesh(g))
}

func (d dice) textureMap() (m asset.Map) {
	if d.oneIn(4) {
		m.Texture, m.UV = asset.NewTexture(&image.Gray{Pix: []byte{byte(d.Int())}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}), uint8(d.IntN(2))
		m.Sampler = asset.Sampler{WrapU: asset.Wrap(d.IntN(3)), WrapV: asset.Wrap(d.IntN(3)), NearestMag: d.oneIn(2), NearestMin: d.oneIn(2), NearestMip: d.oneIn(2)}
		m.Sampler.NoMipmaps = !m.Sampler.NearestMip && d.oneIn(2)
		m.Transform = *cmp.Or(maybe(d, asset.UVTransform{Offset: d.vector().Vec2(), Scale: d.vector().Vec2(), Rotation: d.share()}), &asset.UVTransform{})
	}
	return m
}

// options are all of the kind that glTF can say exactly.
func (d dice) options() asset.MaterialOptions {
	m, s, c := d.textureMap, d.share, d.color
	o := asset.MaterialOptions{
		Name: fmt.Sprint("paint ", d.IntN(9)), Color: c().WithAlpha(s()), ColorMap: m(), NormalMap: m(), OcclusionMap: m(),
		Emissive: c(), EmissiveMap: m(), AlphaMode: asset.AlphaMode(d.IntN(3)), DoubleSided: d.oneIn(2),
		Transmission: maybe(d, asset.Transmission{Strength: s(), Map: m(), Thickness: s(), ThicknessMap: m(), AttenuationColor: c(), AttenuationDistance: s(), Dispersion: s()}),
		Clearcoat:    maybe(d, asset.Clearcoat{Strength: s(), Map: m(), Roughness: s(), RoughnessMap: m(), NormalMap: m()}),
		Sheen:        maybe(d, asset.Sheen{Color: c(), ColorMap: m(), Roughness: s(), RoughnessMap: m()}),
		Iridescence:  maybe(d, asset.Iridescence{Strength: s(), Map: m(), IOR: 1 + s(), Thickness: 500 * s(), MinThickness: s(), ThicknessMap: m()}),
		Anisotropy:   maybe(d, asset.Anisotropy{Strength: s(), Rotation: s(), Map: m()}),
	}
	if d.oneIn(4) {
		o.SpecularGlossiness = &asset.SpecularGlossiness{Specular: c(), Glossiness: s(), Map: m()}
		o.Roughness = 1 - o.SpecularGlossiness.Glossiness
	} else {
		o.Metallic, o.Roughness, o.MetallicRoughnessMap, o.IOR = s(), s(), m(), 1+s()
		o.Specular = maybe(d, asset.Specular{Strength: s() / 2, Map: m(), Color: c(), ColorMap: m()})
	}
	if o.NormalMap.Texture != nil {
		o.NormalScale = s()
	}
	if o.OcclusionMap.Texture != nil {
		o.OcclusionStrength = s()
	}
	if o.AlphaMode == asset.Mask {
		o.AlphaCutoff = s()
	}
	return o
}

func (d dice) drawable() components.Drawable {
	o := d.options()
	o.Shading = asset.Shading(max(d.IntN(6)-3, 0))
	return components.Drawable{Mesh: d.mesh(), Material: asset.NewMaterial(o)}
}

func (d dice) model() *model.Model {
	m, nodes := &model.Model{Name: "dice", ZUp: d.oneIn(4), Variants: []string{"", "red"}}, []*model.Node(nil)
	pool, looks := []components.Drawable{d.drawable(), d.drawable(), d.drawable(), {Mesh: d.mesh()}}, map[*model.Node][]components.Drawable{}
	for i := range 2 + d.IntN(8) {
		n := &model.Node{Name: fmt.Sprint("node ", i), Transform: maybe(d, d.place(0)), Weights: some(d, d.IntN(4), d.share), Camera: maybe(d, components.Camera{Orthographic: d.oneIn(2)})}
		n.Drawables = some(d, 1+d.IntN(3), func() components.Drawable { return pool[d.IntN(len(pool))] })
		n.Instances, n.Tints = some(d, d.IntN(3), func() components.Transform { return d.place(0) }), some(d, 2, d.color)
		n.SpotLight, n.DirectionalLight = maybe(d, components.SpotLight{Inner: 2 * d.Float64()}), maybe(d, components.DirectionalLight{Direction: d.place(0).Position})
		siblings := &m.Roots
		if i > 0 && !d.oneIn(4) {
			siblings = &nodes[d.IntN(i)].Children
		}
		*siblings, nodes = append(*siblings, n), append(nodes, n)
		for _, own := range n.Drawables {
			looks[n] = append(looks[n], components.Drawable{Mesh: own.Mesh, Material: pool[d.IntN(len(pool))].Material})
		}
	}
	anyNode := func() *model.Node { return nodes[d.IntN(len(nodes))] }
	for _, n := range nodes {
		if joints := some(d, randomJoints, anyNode); joints != nil && n.Instances == nil {
			n.Skin = &model.Skin{Joints: joints, InverseBinds: slices.Repeat([]mgl32.Mat4{mgl32.Translate3D(d.vector().Elem())}, randomJoints)}
		}
	}
	m.LoadVariant = func(int) model.Variant { return model.Variant{Drawables: looks} }
	m.Clips = []*model.Clip{testkit.Must(model.NewClip("dance", d.track(nil), d.track(anyNode()), d.track(anyNode()), d.track(anyNode())))}
	return m
}

// track moves a node, by itself or by its name, or else the root.
func (d dice) track(node *model.Node) model.Track {
	t := model.Track{Property: model.Property(d.IntN(3)), Interpolation: model.Interpolation(d.IntN(3))}
	if node != nil && len(node.Drawables) > 0 && d.oneIn(2) {
		t.Property = model.Weights
	}
	if t.Node = node; node != nil && d.oneIn(2) {
		t.Node, t.Target = nil, node.Name
	}
	width := []int{3, 4, 3, 1 + d.IntN(4)}[t.Property]
	time := -float64(d.IntN(2)) / 3
	if t.Property == model.Rotation && t.Interpolation == model.Cubic {
		time = 0 // Such a spline leaves the unit sphere, and a key may not, so it cannot be cut exactly.
	}
	for ; len(t.Times) == 0 || !d.oneIn(4); time += float64(d.IntN(3)) / 4 {
		t.Times = append(t.Times, time)
		for i := range width * []int{1, 1, 3}[t.Interpolation] {
			t.Values = append(t.Values, d.Float64()+float64(i%width/3))
		}
	}
	for value := range slices.Chunk(t.Values, 4) {
		if t.Property == model.Rotation {
			copy(value, new(mgl64.Vec4(value).Normalize())[:])
		}
	}
	return t
}

// checkSameShape wants the same primitives in the same places, once the model has been stood up.
func checkSameShape(t *testing.T, got, want *model.Pose, tolerance float64) {
	t.Helper()
	a, b := got.Summarize(), want.Summarize()
	equal(t, "triangles, lines, points and lights", []int{a.Triangles, a.Lines, a.Points, a.Lights}, []int{b.Triangles, b.Lines, b.Points, b.Lights})
	var gotSum, wantSum mgl64.Vec3
	bounds, count := asset.EmptyBounds(), 0.0
	for corner := range want.Corners() {
		bounds.Extend(corner)
		wantSum, count = wantSum.Add(corner.Sub(a.Bounds.Min)), count+1
	}
	for corner := range got.Corners() {
		gotSum = gotSum.Add(corner.Sub(a.Bounds.Min))
	}
	if off := max(a.Bounds.Min.Sub(bounds.Min).Len(), a.Bounds.Max.Sub(bounds.Max).Len(), gotSum.Sub(wantSum).Len()/count); count > 0 && !(off <= tolerance) {
		t.Errorf("the corners are off by %g: bounds %v, want %v", off, a.Bounds, bounds)
	}
}

func TestRandomModelsKeepTheirShapeAndMotion(t *testing.T) {
	for seed := range uint64(300) {
		m := dice{rand.New(rand.NewPCG(seed, 0))}.model()
		file, _ := written(t, m)
		again, _ := written(t, m)
		equal(t, "the same bytes each time", bytes.Equal(file, again), true)
		back := testkit.Must(loadBytes(file))
		equal(t, "warnings", back.Warnings, nil)
		equal(t, "variants", back.Variants, m.Variants)
		checkSameShape(t, back.Pose(nil, 0), m.Pose(nil, 0), 1e-4)
		for _, time := range []float64{0.1, 0.6, 9} {
			checkSameShape(t, back.Pose(back.Clips[0], time), m.Pose(m.Clips[0], time), 1e-4)
		}
		if t.Failed() {
			t.Fatal("seed", seed)
		}
	}
}

func TestWhatLiesFarOutKeepsItsMillimetres(t *testing.T) {
	d, trees, ship := dice{rand.New(rand.NewPCG(1, 0))}, drawing(flat(), nil), drawing(flat(), nil)
	for i := range 20 {
		trees.Instances = append(trees.Instances, d.place(6e6+float64(i%3)*1e5))
	}
	ship.Name, ship.Transform = "ship", new(d.place(7e6))
	m := of(trees, ship)
	m.Clips = []*model.Clip{testkit.Must(model.NewClip("sail", model.PositionTrack("ship", []float64{0, 1}, d.place(7e6).Position, d.place(7e6+900).Position)))}
	back := outAndBack(t, m)
	checkSameShape(t, back.Pose(nil, 0), m.Pose(nil, 0), 0.001)
	checkSameShape(t, back.Pose(back.Clips[0], 0.3), m.Pose(m.Clips[0], 0.3), 0.001)
}

func checkSameMaterial(t *testing.T, what string, got, want components.Drawable) {
	t.Helper()
	equal(t, what, factorsOf(got), factorsOf(want))
	maps := got.MaterialOptions().Maps()
	for i, m := range want.MaterialOptions().Maps() {
		if m.Texture != nil && sameTexture(maps[i].Texture, m.Texture) {
			m.Texture = maps[i].Texture
		}
		if maps[i] != m {
			t.Errorf("%s: map %d is %v, want %v", what, i, maps[i], m)
		}
	}
}

// sameTexture decodes neither, if both have their files.
func sameTexture(got, want *asset.Texture) bool {
	if want.Encoded() != nil {
		return slices.Equal(got.Encoded(), want.Encoded())
	}
	return got.Size() == want.Size() && slices.Equal(got.Image().Pix, want.Image().Pix)
}

// factorsOf leaves out the maps, and what has no effect.
func factorsOf(d components.Drawable) asset.MaterialOptions {
	o := d.MaterialOptions()
	if o.NormalMap.Texture == nil {
		o.NormalScale = 0
	}
	if o.OcclusionMap.Texture == nil {
		o.OcclusionStrength = 0
	}
	clearMaps(reflect.ValueOf(&o).Elem())
	if o.Emissive.A = 1; o.Shading == asset.Unlit {
		o.Metallic, o.Roughness = 0, 0
	}
	if o.AlphaMode != asset.Mask {
		o.AlphaCutoff = 0
	}
	return o
}

func clearMaps(options reflect.Value) {
	for _, field := range options.Fields() {
		if field.Type() == reflect.TypeFor[asset.Map]() {
			field.SetZero()
		} else if field.Kind() == reflect.Pointer && !field.IsNil() {
			clearMaps(field.Elem())
		}
	}
}

func TestRandomMaterialsComeBackAsTheyWere(t *testing.T) {
	box := asset.Box(1, 1, 1)
	for seed := range uint64(200) {
		own := components.Drawable{Mesh: box, Material: asset.NewMaterial(dice{rand.New(rand.NewPCG(seed, 1))}.options())}
		var text bytes.Buffer
		equal(t, "warnings", testkit.Must(gltf.WriteText(t.Context(), &text, of(&model.Node{Drawables: []components.Drawable{own}}))), nil)
		checkSameMaterial(t, fmt.Sprint("seed ", seed), testkit.Must(loadBytes(text.Bytes())).Roots[0].Drawables[0], own)
	}
}
