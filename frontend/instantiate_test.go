package frontend_test

import (
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// all returns the components of a type in root's subtree.
func all[T any](s *frontend.Scene, root ecs.Entity) (found []T) {
	for e := range s.Subtree(root) {
		if component, ok := ecs.Lookup[T](s.World(), e); ok {
			found = append(found, component)
		}
	}
	return found
}

// deformable returns a point with joints and two morph targets.
func deformable(t *testing.T) components.Drawable {
	mesh, err := asset.NewMesh(asset.Geometry{
		Topology: asset.Points, Positions: []mgl32.Vec3{{}},
		Joints: [][4]uint16{{}}, Weights: []mgl32.Vec4{{1}}, Targets: make([]asset.MorphTarget, 2),
	})
	equal(t, "error", err, nil)
	return components.Drawable{Mesh: mesh}
}

func TestAModelBringsItsLightsButNotItsCameras(t *testing.T) {
	m := &model.Model{Roots: []*model.Node{
		{Camera: &components.Camera{FOV: 1}, DirectionalLight: &components.DirectionalLight{}},
		{PointLight: &components.PointLight{Candela: 3}, SpotLight: &components.SpotLight{Outer: 1}},
	}}
	s := frontend.NewScene()
	root := s.Instantiate(m)
	equal(t, "cameras", len(portOf(s).Cameras()), 0)
	equal(t, "sun", all[components.DirectionalLight](s, root)[0].Direction, mgl64.Vec3{0, 0, -1})
	equal(t, "bulb", all[components.PointLight](s, root)[0].Candela, 3)
	equal(t, "spot", all[components.SpotLight](s, root)[0].Outer, 1)

	root = s.InstantiateWith(frontend.InstanceOptions{NoLights: true, Cameras: true}, m)
	equal(t, "camera", all[components.Camera](s, root)[0].FOV, 1)
	equal(t, "lights", len(all[components.DirectionalLight](s, root))+len(all[components.PointLight](s, root))+len(all[components.SpotLight](s, root)), 0)
}

func TestEachCopyHasItsOwnJointsAndWeights(t *testing.T) {
	bone := &model.Node{Name: "bone"}
	body := &model.Node{
		Drawables: []components.Drawable{deformable(t), {Mesh: asset.Box(1, 1, 1)}, deformable(t)},
		Skin:      &model.Skin{Joints: []*model.Node{bone}, InverseBinds: []mgl32.Mat4{mgl32.Ident4()}},
		Weights:   []float32{0.5},
	}
	s := frontend.NewScene()
	for range 2 {
		root := s.Instantiate(&model.Model{Roots: []*model.Node{body, bone}})
		joint, _ := s.FindIn(root, "bone")
		skin := components.Skin{Joints: []ecs.Entity{joint}, InverseBinds: body.Skin.InverseBinds}
		equal(t, "skins", all[components.Skin](s, root), []components.Skin{skin, skin})
		morphs := all[components.Morph](s, root)
		equal(t, "morphs", morphs, slices.Repeat([]components.Morph{{Weights: []float32{0.5, 0}}}, 2))
		morphs[0].Weights[0] = 1
	}
	mustPanic(t, "joint 0 of a skin is not", func() { s.Instantiate(&model.Model{Roots: []*model.Node{body}}) })
}

func TestInstancesBecomeChildren(t *testing.T) {
	at := components.At(0, 1, 0)
	s := frontend.NewScene()
	root := s.Instantiate(&model.Model{Roots: []*model.Node{{
		Transform: &at, Drawables: []components.Drawable{{Mesh: asset.Box(1, 1, 1)}},
		Instances: []components.Transform{components.At(2, 0, 0), components.At(0, 0, 0).Scaled(0, 0, 0), {Position: mgl64.Vec3{3, 0, 0}}},
	}}})
	var places []mgl64.Mat4
	for e := range s.Subtree(root) {
		if ecs.Has[components.Drawable](s.World(), e) {
			places = append(places, s.WorldMatrix(e))
		}
	}
	equal(t, "places", places, []mgl64.Mat4{mgl64.Translate3D(2, 1, 0), {13: 1, 15: 1}, mgl64.Translate3D(3, 1, 0)})
}
