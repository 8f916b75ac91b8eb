package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// arm returns a point at (2, 0, 0), bound half to a shoulder at the origin and half to an
// elbow at (1, 0, 0). Its target moves it along X.
func arm(t *testing.T) *model.Model {
	mesh, err := asset.NewMesh(asset.Geometry{
		Topology: asset.Points, Positions: []mgl32.Vec3{{2, 0, 0}}, Normals: []mgl32.Vec3{{1, 0, 0}}, Tangents: []mgl32.Vec4{{0, 1, 0, 1}},
		Joints: [][4]uint16{{0, 1, 77}}, Weights: []mgl32.Vec4{{0.5, 0.5}},
		Targets: []asset.MorphTarget{{Positions: []mgl32.Vec3{{1, 0, 0}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	elbow := &model.Node{Name: "elbow", Transform: new(components.At(1, 0, 0))}
	shoulder := &model.Node{Name: "shoulder", Children: []*model.Node{elbow}}
	return &model.Model{Roots: []*model.Node{shoulder, {
		Name: "skin", Transform: new(components.At(50, 0, 0)), Drawables: []components.Drawable{{Mesh: mesh}}, Weights: []float32{1},
		Skin: &model.Skin{Joints: []*model.Node{shoulder, elbow}, InverseBinds: []mgl32.Mat4{mgl32.Ident4(), mgl32.Translate3D(-1, 0, 0)}},
	}}}
}

func TestAPoseMorphsAndThenSkins(t *testing.T) {
	m, now := arm(t), []float64{0}
	bend := model.RotationTrack("elbow", now, mgl64.QuatRotate(math.Pi/2, mgl64.Vec3{0, 0, 1}))
	byNode := model.PositionTrack("shoulder", now, mgl64.Vec3{1, 4, 0})
	byNode.Node = m.Roots[0].Children[0]
	for want, clip := range map[mgl64.Vec3]*model.Clip{
		{3, 0, 0}:         nil,
		{2, 1, 0}:         clipOf(t, bend),
		{3, 2, 0}:         clipOf(t, byNode, model.ScaleTrack("tail", now, mgl64.Vec3{}), model.Track{Node: &model.Node{}, Times: now, Values: []float64{9, 9, 9}}),
		{1.5, 0.5, 0}:     clipOf(t, bend, model.WeightsTrack("skin", now, []float64{0, 5})),
		{3, 6e6 + 0.1, 0}: clipOf(t, model.PositionTrack("", now, mgl64.Vec3{0, 6e6 + 0.1, 0})),
	} {
		wantBounds(t, m.Pose(clip, 0).Summarize().Bounds, want, want)
	}
	g := slices.Collect(m.Pose(clipOf(t, bend), 0).Parts())[0].Geometry()
	half := float32(math.Sqrt2 / 2)
	if g.Normals[0].Sub(mgl32.Vec3{half, half, 0}).Len()+g.Tangents[0].Sub(mgl32.Vec4{-half, half, 0, 1}).Len() > 1e-6 || g.Joints != nil || g.Targets != nil {
		t.Errorf("got %+v", g)
	}
}

func TestAJointFromElsewherePanics(t *testing.T) {
	m := arm(t)
	m.Roots[0].Children = nil
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "joint 1 of a skin") {
			t.Errorf("got the panic %s", got)
		}
	}()
	m.Summarize()
}

func TestInstancesCount(t *testing.T) {
	s := summarize(&model.Node{
		Transform: new(components.At(0, 0, 1).Scaled(2, 2, 2)), Drawables: []components.Drawable{drawing(t, asset.Lines)},
		Instances: []components.Transform{components.At(1, 0, 0), components.At(0, 0, 3)},
	})
	wantBounds(t, s.Bounds, mgl64.Vec3{0, 0, 1}, mgl64.Vec3{4, 4, 7})
	if s.Lines != 6 || s.Meshes != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestAPlaceWithOnlyAPositionKeepsItsSize(t *testing.T) {
	m := &model.Model{Roots: []*model.Node{{
		Transform: &components.Transform{Position: mgl64.Vec3{5, 0, 0}}, Drawables: []components.Drawable{{Mesh: asset.Box(2, 2, 2)}},
		Instances: []components.Transform{{Position: mgl64.Vec3{0, 3, 0}}},
	}}}
	wantBounds(t, m.Pose(nil, 0).Summarize().Bounds, mgl64.Vec3{4, 2, -1}, mgl64.Vec3{6, 4, 1})
}
