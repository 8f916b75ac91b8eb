package gltf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// floats adds an accessor of floats, with this many in an element.
func (f *file) floats(width int, numbers ...float32) *file {
	kind := map[int]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[width]
	return f.accessor(fmt.Sprintf(`"type":%q,"componentType":5126,"count":%d`, kind, len(numbers)/width), pack(numbers))
}

// skinned returns a triangle whose every vertex has these joints and weights, four to a
// set. The skin's nine joints are nodes 1 to 9, at z = 1 to 9.
func skinned(joints []uint16, weights ...float32) *file {
	f, attributes := nodes(`{"mesh":0,"skin":0,"translation":[50,0,0]}`), `"POSITION":0`
	for n := range len(joints) / 4 {
		f.accessor(`"type":"VEC4","componentType":5123,"count":3`, pack(slices.Repeat(joints[4*n:][:4], 3)))
		f.floats(4, slices.Repeat(weights[4*n:][:4], 3)...)
		attributes += fmt.Sprintf(`,"JOINTS_%d":%d,"WEIGHTS_%d":%d`, n, 2*n+1, n, 2*n+2)
	}
	return f.primitives(`{"attributes":{`+attributes+`}}`).add("nodes", numbered(9, `{"translation":[0,0,%d]}`)...).
		list("skins", `{"joints":[1,2,3,4,5,6,7,8,9]}`)
}

func rigid() *file { return skinned([]uint16{1, 0, 0, 0}, 1, 0, 0, 0) }

// wantOrigin checks where the triangle's first corner is.
func wantOrigin(t *testing.T, pose *model.Pose, want mgl64.Vec3) {
	t.Helper()
	if got := slices.Collect(pose.Corners())[0]; !(got.Sub(want).Len() < 1e-4) {
		t.Errorf("the first corner is at %v, want %v", got, want)
	}
}

func TestWeightsAreMadeToSumToOne(t *testing.T) {
	nan := float32(math.NaN())
	for z, f := range map[float64]*file{
		2.5: skinned([]uint16{0, 2, 65535, 0}, 0.1, 0.3, 0, 0),
		5:   skinned([]uint16{3, 4, 5, 6}, 200, 0, 200, -1),
		7:   skinned([]uint16{6, 1, 2, 3, 4, 4, 4, 4}, 0, 0, nan, 0, 0, 0, 0, 0),
	} {
		wantOrigin(t, f.model(t).Pose(nil, 0), mgl64.Vec3{0, 0, z})
	}
}

func TestTheFourHeaviestJointsAreKept(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		var joints []uint16
		var weights []float32
		for _, joint := range random.Perm(8) {
			joints, weights = append(joints, uint16(joint)), append(weights, float32(joint+1)/36)
		}
		g := geometry(skinned(joints, weights...).model(t, "lose up to 28% of their weight"))
		equal(t, "joints", g.Joints[2], [4]uint16{7, 6, 5, 4})
		equal(t, "weights", g.Weights[2].Sub(mgl32.Vec4{8, 7, 6, 5}.Mul(1.0/26)).Len() < 1e-6, true)
	}
}

func TestASkinMayHaveThousandsOfJoints(t *testing.T) {
	f := skinned([]uint16{4999, 0, 0, 0}, 1, 0, 0, 0).list("nodes", `{"mesh":0,"skin":0}`).add("nodes", numbered(5000, `{"translation":[0,0,%d]}`)...)
	f.list("skins", `{"joints":[`+joined(numbered(5000, "%d"))+`]}`)
	wantOrigin(t, f.model(t).Pose(nil, 0), mgl64.Vec3{0, 0, 5000})
}

func TestJointsOutsideTheSceneAreBroughtIn(t *testing.T) {
	bind := mgl32.Translate3D(0, 3, 0)
	f := rigid().floats(16, slices.Repeat(bind[:], 2)...).list("skins", `{"joints":[1,2],"inverseBindMatrices":3}`).
		add("nodes", `{"mesh":0,"children":[2],"scale":[2,2,2]}`).list("scenes", `{"nodes":[0]}`)
	m := f.model(t)
	wantOrigin(t, m.Pose(nil, 0), mgl64.Vec3{0, 6, 4})
	equal(t, "triangles", m.Summarize().Triangles, 1)
	equal(t, "merged", testkit.Must(f.merged(t)).Positions[0], mgl32.Vec3{0, 6, 4})
}

// morphing returns a triangle with a target that does nothing, and one that moves it along Z.
func morphing() *file {
	return triangle().floats(3, 0, 0, 1, 0, 0, 1, 0, 0, 1).add("accessors", `{"type":"VEC3","componentType":5126,"count":3}`).
		list("meshes", `{"weights":[0,0.5],"extras":{"targetNames":["still"]},"primitives":[
			{"attributes":{"POSITION":0,"NORMAL":1},"targets":[{"POSITION":2},{"POSITION":1,"NORMAL":0,"TANGENT":1}]}]}`)
}

func TestMorphTargets(t *testing.T) {
	m := morphing().add("nodes", `{"mesh":0,"weights":[1,2,3]}`).model(t)
	equal(t, "targets", geometry(m).Targets, []asset.MorphTarget{{Name: "still"}, {Positions: slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 3), Normals: corners()}})
	equal(t, "weights", [][]float32{m.Roots[0].Weights, m.Roots[1].Weights}, [][]float32{{0, 0.5}, {1, 2}})
	equal(t, "merged", testkit.Must(morphing().merged(t)).Positions[0], mgl32.Vec3{0, 0, 0.5})

	f := triangle().list("meshes", `{"extras":"hello","primitives":[{"attributes":{"POSITION":0},"targets":[{"COLOR_0":0}]}]}`)
	f.model(t, "colours are not applied")
}

// animated adds an animation of node 0 with keys at 1 and 3 seconds.
func (f *file) animated(path, interpolation string, width int, values ...float32) *file {
	input := len(f.arrays["accessors"])
	return f.floats(1, 1, 3).floats(width, values...).add("animations", fmt.Sprintf(
		`{"channels":[{"sampler":0,"target":{"node":0,"path":%q}}],"samplers":[{"input":%d,"output":%d,"interpolation":%q}]}`,
		path, input, input+1, interpolation))
}

func TestAnimations(t *testing.T) {
	for want, f := range map[mgl64.Vec3]*file{
		{2, 0, 0}:    triangle().animated("translation", "LINEAR", 3, 0, 0, 0, 4, 0, 0),
		{1, 0, 0}:    triangle().animated("translation", "STEP", 3, 1, 0, 0, 4, 0, 0),
		{0, 0, 2}:    morphing().animated("scale", "", 3, 1, 1, 2, 1, 1, 6),
		{0, -0.5, 0}: morphing().animated("rotation", "LINEAR", 4, 0, 0, 0, 1, 1, 0, 0, 0),
		{0, 0, 3}:    morphing().animated("weights", "LINEAR", 1, 9, 2, 9, 4),
		{0, 0, 2.25}: morphing().animated("weights", "CUBICSPLINE", 1, 9, 9, 9, 0, 9, 8, 9, 1, 9, 1, 9, 9),
	} {
		m := f.model(t)
		wantOrigin(t, m.Pose(m.Clips[0], 2), want)
		equal(t, "duration", m.Clips[0].Duration(), 3)
	}
}

func TestChannelsWithNothingToMoveAreDropped(t *testing.T) {
	f := triangle().add("nodes", `{}`).list("scenes", `{"nodes":[0]}`).list("animations", `{"name":"idle","channels":[
		{"target":{"path":"pointer"}},{"target":{"node":1,"path":"scale"}},{"target":{"node":0,"path":"weights"}},{"target":{"node":0,"path":"glow"}}]}`)
	clip := f.model(t, `animations of "glow" are not applied`).Clips[0]
	equal(t, "clip", fmt.Sprint(clip.Name(), clip.Tracks()), "idle[]")
}

func instanced(attributes string) *file {
	return nodes(`{"mesh":0,"translation":[0,0,1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{`+attributes+`}}}}`).
		accessor(`"type":"VEC4","componentType":5120,"normalized":true,"count":3`, pack([]int8{0, 0, 0, 127, 0, 127, 0, 0, 0, 0, 0, 0})).
		add("accessors", `{"type":"VEC3","componentType":5126,"count":0}`, `{"type":"VEC3","componentType":5126,"count":3e9}`)
}

func TestInstances(t *testing.T) {
	f := instanced(`"TRANSLATION":0,"ROTATION":1,"SCALE":0,"_ID":1`)
	equal(t, "second", f.model(t, `"_ID" is not applied`).Roots[0].Instances[1],
		components.Transform{Position: mgl64.Vec3{1, 0, 0}, Rotation: mgl64.Quat{V: mgl64.Vec3{0, 1, 0}}, Scale: mgl64.Vec3{1, 0, 0}})
	equal(t, "merged", testkit.Must(instanced(`"TRANSLATION":0`).merged(t)).Positions[4], mgl32.Vec3{2, 0, 1})
	numbered := instanced(`"TRANSLATION":0,"_COLOR_0":4`).floats(1, 1, 2, 3).model(t, `"_COLOR_0" is not applied: accessors[4]: type is "SCALAR"`).Roots[0]
	equal(t, "instances and tints", []int{len(numbered.Instances), len(numbered.Tints)}, []int{3, 0})
	equal(t, "none", instanced(`"SCALE":2`).model(t).Summarize().Triangles, 0)
}

func TestBrokenSkinsTargetsAndAnimations(t *testing.T) {
	keyed := func(sampler string) *file {
		return triangle().floats(1, 2, 1, 3).floats(1, 1, float32(math.Inf(1))).add("accessors", `{"type":"SCALAR","componentType":5126,"count":3e9}`).
			list("animations", `{"channels":[{"target":{"node":0,"path":"scale"}}],"samplers":[`+sampler+`]}`)
	}
	wantRefused(t, map[string]*file{
		"nodes[0]: its mesh uses joint 9, out of range for the 9 of skins[0]": skinned([]uint16{9, 0, 0, 0}, 1, 0, 0, 0),

		"nodes[0]: skins[0] does not exist":          rigid().list("skins"),
		"skins[0]: joints: nodes[77] does not exist": rigid().list("skins", `{"joints":[1,77]}`),
		"it has 2 joints but 1 inverseBindMatrices":  rigid().floats(16, make([]float32, 16)...).list("skins", `{"joints":[1,2],"inverseBindMatrices":3}`),
		"only one of JOINTS_0 and WEIGHTS_0":         rigid().primitives(`{"attributes":{"POSITION":0,"JOINTS_0":1}}`),
		"accessors[1]: joints must be unsigned":      instanced("").primitives(`{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":1}}`),
		"targets[1]: accessors[1]: POSITION has 4":   row(4).primitives(`{"attributes":{"POSITION":0},"targets":[{},{"POSITION":1}]}`),

		"animations[0]: channels[0]: samplers[0] does not exist": keyed(""),
		"channels[0]: nodes[4] does not exist":                   triangle().list("animations", `{"channels":[{"target":{"node":4}}]}`),
		"samplers[0]: it needs an input and an output":           keyed(`{"input":1}`),
		`interpolation "CATMULLROM" does not exist`:              keyed(`{"interpolation":"CATMULLROM"}`),
		"accessors[1]: times must rise, but 1 follows 2":         keyed(`{"input":1,"output":0}`),
		"accessors[2]: element 1 holds +Inf":                     keyed(`{"input":2,"output":0}`),
		"samplers[0]: accessors[3]: decoded geometry would pass": keyed(`{"input":3,"output":0}`),
		"its output has 6 numbers for 2 times, want 2 for each":  morphing().animated("weights", "LINEAR", 1, make([]float32, 6)...),

		"EXT_mesh_gpu_instancing: accessors[3]: decoded geometry would": instanced(`"SCALE":3`),
		"accessors[2]: TRANSLATION has 0 elements, but the other":       instanced(`"SCALE":0,"TRANSLATION":2`),
		"EXT_mesh_gpu_instancing: accessors[9] does not exist":          instanced(`"_ID":9`),
	})
}

func TestSharedAccessorsCannotAmplify(t *testing.T) {
	repeated := func(n int, item string) string { return joined(slices.Repeat([]string{item}, n)) }
	for name, f := range map[string]*file{
		"targets": row(9000).primitives(`{"mode":0,"attributes":{"POSITION":1},"targets":[` + repeated(5000, `{"POSITION":1}`) + `]}`),
		"channels": row(9000).floats(1, make([]float32, 9000)...).list("animations",
			`{"samplers":[{"input":2,"output":1}],"channels":[`+repeated(5000, `{"target":{"node":0,"path":"scale"}}`)+`]}`),
		"weights": nodes(slices.Repeat([]string{`{"mesh":0}`}, 9000)...).primitives(`{"attributes":{"POSITION":0},"targets":[` + repeated(9000, `{}`) + `]}`),
		"instances": row(9000).list("nodes", `{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":1}}}}`).
			primitives(slices.Repeat([]string{`{"attributes":{"POSITION":0}}`}, 5000)...),
	} {
		t.Run(name, func(t *testing.T) { wantRefused(t, map[string]*file{"decoded geometry would pass the limit": f}) })
	}
}
