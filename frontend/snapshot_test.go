package frontend_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// bendyDot is one point at 1,0,0, which follows joint 0 and has a target that lifts it by 1.
func bendyDot() components.Drawable {
	return components.Drawable{Mesh: testkit.Must(asset.NewMesh(asset.Geometry{
		Topology: asset.Points, Positions: []mgl32.Vec3{{1, 0, 0}}, Joints: make([][4]uint16, 1), Weights: []mgl32.Vec4{{1}},
		Targets: []asset.MorphTarget{{Positions: []mgl32.Vec3{{0, 1, 0}}}},
	}))}
}

func following(joint ecs.Entity) components.Skin {
	return components.Skin{Joints: []ecs.Entity{joint}, InverseBinds: []mgl32.Mat4{mgl32.Ident4()}}
}

func wantCorners(t *testing.T, pose *model.Pose, want ...mgl64.Vec3) {
	t.Helper()
	if got := slices.Collect(pose.Corners()); !slices.EqualFunc(got, want, func(a, b mgl64.Vec3) bool { return a.Sub(b).Len() < 1e-6 }) {
		t.Errorf("corners %v, want %v", got, want)
	}
}

func wantWarnings(t *testing.T, m *model.Model, phrases ...string) {
	t.Helper()
	if !slices.EqualFunc(m.Warnings, phrases, strings.Contains) {
		t.Errorf("warnings %q, want %q", m.Warnings, phrases)
	}
}

// puppet has a node of two skinned meshes, one of tinted instances, a clip and a variant.
func puppet() *model.Model {
	bone := &model.Node{Name: "bone", Transform: new(components.At(0, 0, 2)), DirectionalLight: &components.DirectionalLight{}}
	body := &model.Node{
		Name: "body", Transform: new(components.At(0, 0, 0)), Drawables: []components.Drawable{bendyDot(), bendyDot()}, Weights: []float32{0.5},
		Skin: &model.Skin{Joints: []*model.Node{bone}, InverseBinds: []mgl32.Mat4{mgl32.Ident4()}},
	}
	row := &model.Node{
		Name: "row", Transform: new(components.At(0, 9, 0)), Drawables: []components.Drawable{{Mesh: asset.Box(1, 1, 1)}, {Mesh: asset.Plane(1, 1)}}, Noise: true,
		Bare: true, MeshName: "posts", Extras: []byte(`{"id":42}`),
		Instances: []components.Transform{components.At(1, 0, 0), components.At(2, 0, 0)}, Tints: []asset.Color{asset.RGB(1, 0, 0), asset.White()},
	}
	red := asset.NewMaterial(asset.MaterialOptions{Color: asset.RGB(1, 0, 0)})
	return &model.Model{
		Name: "puppet", Roots: []*model.Node{bone, body, row}, Files: []string{"/puppet.glb"}, Variants: []string{"red"},
		Notices: []model.Notice{{Copyright: "Ann"}}, Unread: []string{"XMP"},
		Clips: []*model.Clip{testkit.Must(model.NewClip("rise",
			model.PositionTrack("bone", []float64{0}, mgl64.Vec3{0, 0, 5}), model.WeightsTrack("body", []float64{0}, []float64{1})))},
		LoadVariant: func(int) model.Variant {
			return model.Variant{Drawables: map[*model.Node][]components.Drawable{body: {body.Drawables[0], {Mesh: body.Drawables[1].Mesh, Material: red}}}}
		},
	}
}

func TestAnInstanceBecomesItsModelAgain(t *testing.T) {
	s, own := frontend.NewScene(), puppet()
	m := s.Model(s.Instantiate(own))
	wantWarnings(t, m)
	equal(t, "name and files", append(m.Files, m.Name), []string{"/puppet.glb", "puppet"})
	nodes := m.Roots[0].Children
	equal(t, "body", nodes[1].Drawables, own.Roots[1].Drawables)
	equal(t, "its children", len(nodes[1].Children), 0)
	equal(t, "its joint", nodes[1].Skin.Joints[0] == nodes[0], true)
	equal(t, "row", nodes[2], own.Roots[2])
	equal(t, "variant", testkit.Must(m.Variant("red")).Drawable(nodes[1], 1).Material.Options().Color, asset.RGB(1, 0, 0))
}

func TestOneClipMovesEveryCopyAndOneSunShines(t *testing.T) {
	s, own := frontend.NewScene(), puppet()
	s.Instantiate(own)
	s.Instantiate(own, components.At(10, 0, 0))
	m := s.Model(0)
	equal(t, "clips and lights", []int{len(m.Clips), m.Summarize().Lights}, []int{1, 1})
	wantCorners(t, m.Pose(nil, 0), mgl64.Vec3{1, 0.5, 2}, mgl64.Vec3{1, 0.5, 2}, mgl64.Vec3{11, 0.5, 2}, mgl64.Vec3{11, 0.5, 2})
	wantCorners(t, m.Pose(m.Clips[0], 0), mgl64.Vec3{1, 1, 5}, mgl64.Vec3{1, 1, 5}, mgl64.Vec3{11, 1, 5}, mgl64.Vec3{11, 1, 5})
}

func TestAPartThatWasChangedStaysANode(t *testing.T) {
	s := frontend.NewScene()
	root := s.Instantiate(puppet())
	body, _ := s.FindIn(root, "body")
	ecs.Set(s.World(), s.NextChild(body, 0), components.Morph{Weights: []float32{0}})
	m := s.Model(root)
	wantCorners(t, m.Pose(nil, 0), mgl64.Vec3{1, 0, 2}, mgl64.Vec3{1, 0.5, 2})
	wantCorners(t, m.Pose(m.Clips[0], 0), mgl64.Vec3{1, 1, 5}, mgl64.Vec3{1, 1, 5})
}

func TestASubtreeBringsTheJointsAndClipsThatItNeeds(t *testing.T) {
	s, place := frontend.NewScene(), components.At(3, 4, 5).Scaled(1, 2, 4)
	place.RotateY(1)
	root := s.Instantiate(puppet(), place, components.Tint(asset.RGB(0, 1, 0)))
	body, _ := s.FindIn(root, "body")
	m := s.Model(body)
	wantCorners(t, m.Pose(nil, 0), mgl64.Vec3{1, 0.5, 2}, mgl64.Vec3{1, 0.5, 2})
	wantCorners(t, m.Pose(m.Clips[0], 0), mgl64.Vec3{1, 1, 5}, mgl64.Vec3{1, 1, 5})
	equal(t, "the tint from above", m.Roots[0].Drawables[0].Material.Options().Color, asset.RGB(0, 0.8, 0))
	equal(t, "materials", m.Summarize().Materials, 1)
}

func TestAModelOfASceneIsACopy(t *testing.T) {
	s := frontend.NewScene()
	e := s.Spawn(bendyDot(), components.Morph{Weights: []float32{1}}, components.Instances{Positions: []mgl64.Vec3{{0, 0, 1}}})
	s.Play(e, testkit.Must(model.NewClip("slide", model.PositionTrack("", []float64{0, 1}, mgl64.Vec3{}, mgl64.Vec3{4}))))
	m := s.Model(0)
	ecs.Mut[components.Transform](s.World(), e).Position[0] = 9
	ecs.Mut[components.Morph](s.World(), e).Weights[0] = 0
	ecs.Mut[components.Instances](s.World(), e).Positions[0][2] = 9
	wantCorners(t, m.Pose(nil, 0), mgl64.Vec3{1, 1, 1})
	wantCorners(t, m.Pose(m.Clips[0], 0.5), mgl64.Vec3{3, 1, 1})
}

func TestAGroupsInstancesRepeatItsPose(t *testing.T) {
	s := frontend.NewScene()
	group := s.Spawn(components.At(10, 0, 0), components.Instances{Positions: []mgl64.Vec3{{}, {0, 0, 5}}, Scales: []mgl64.Vec3{{1, 1, 1}, {2, 2, 2}}})
	joint := s.SpawnChild(group, components.At(0, 3, 0), bendyDot())
	s.SpawnChild(group, components.At(7, 7, 7), bendyDot(), following(joint), components.Morph{Weights: []float32{1}})
	m := s.Model(0)
	wantWarnings(t, m, "keeps the pose")
	wantCorners(t, m.Pose(nil, 0), mgl64.Vec3{11, 3, 0}, mgl64.Vec3{12, 6, 5}, mgl64.Vec3{11, 4, 0}, mgl64.Vec3{12, 8, 5})
}

func TestWhatAModelCannotHoldIsOneWarningEach(t *testing.T) {
	s := frontend.NewScene()
	for range 2 {
		hidden, dead := s.Spawn(bendyDot(), components.Hidden{}, components.At(0, 0, 3)), s.Spawn()
		s.Spawn(bendyDot(), following(hidden))
		s.Spawn(bendyDot(), components.LOD{From: 5})
		s.SpawnChild(s.Spawn(components.Emitter{}), bendyDot())
		s.Spawn(bendyDot(), following(dead))
		s.Spawn(components.AmbientLight{}, components.Fog{}, components.Extent{}, components.Layers(2))
		ecs.Set(s.World(), s.Spawn(components.PointLight{}), components.PointLight{Color: asset.White()})
		s.Destroy(dead)
	}
	m := s.Model(0)
	slices.Sort(m.Warnings)
	wantWarnings(t, m, "ambient", "cannot be drawn", "fog", "hidden", "layers", "LOD", "particles", "terrain")
	wantCorners(t, m.Pose(nil, 0), mgl64.Vec3{1, 0, 3}, mgl64.Vec3{1, 0, 3})
	for node := range m.Nodes() {
		if node.PointLight != nil {
			equal(t, "a light that has faded out", node.PointLight.Color, asset.RGB(0, 0, 0))
		}
	}
}

func TestNoticesAndMarksFollowAModelsEntities(t *testing.T) {
	s, own := frontend.NewScene(), puppet()
	row, _ := s.FindIn(s.Instantiate(own), "row")
	s.Instantiate(own)
	group := s.Spawn(components.Instances{Positions: []mgl64.Vec3{{}}})
	s.SetParent(row, group)
	for _, root := range []ecs.Entity{0, row, s.NextChild(row, 0), group} {
		m := s.Model(root)
		equal(t, "notices", m.Notices, []model.Notice{{Name: "puppet", Copyright: "Ann"}})
		equal(t, "unread", m.Unread, own.Unread)
		equal(t, "bare", root == 0 || m.Roots[0].Bare && len(m.Roots[0].Drawables) > 0, true)
	}
}
