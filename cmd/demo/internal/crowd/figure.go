package crowd

import (
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// newFigure makes the model that everyone is a copy of. A tint colours a whole
// entity, so each part is a node, and they share one skin.
func newFigure() (*model.Model, error) {
	skin, matte := newSkin(), asset.NewMaterial(asset.MaterialOptions{Roughness: 0.75})
	figure := &model.Model{Name: "person", Roots: []*model.Node{skin.Joints[hips]}}
	for _, p := range parts {
		var g asset.Geometry
		for _, t := range p.tubes {
			t.addTo(&g)
		}
		mesh, err := asset.AdoptMesh(g)
		if err != nil {
			return nil, fmt.Errorf("the figure's %s: %w", p.name, err)
		}
		figure.Roots = append(figure.Roots, &model.Node{Name: p.name, Skin: skin, Drawables: []components.Drawable{{Mesh: mesh, Material: matte}}})
	}
	return figure, nil
}

// part is what has one colour on a person, out of a choice of them.
type part struct {
	name   string
	colors []asset.Color
	tubes  []tube
}

var parts = [...]part{
	{"body", skinColors, []tube{face, forearm}},
	{"shirt", shirtColors, []tube{torso, sleeve}},
	{"trousers", trouserColors, []tube{seat, leg}},
	{"hair and shoes", hairColors, []tube{hair, eye, shoe}},
}

var (
	skinColors  = []asset.Color{asset.SRGB(246, 206, 176), asset.SRGB(226, 172, 130), asset.SRGB(184, 126, 86), asset.SRGB(124, 80, 54)}
	shirtColors = []asset.Color{
		asset.SRGB(232, 62, 52), asset.SRGB(252, 200, 44), asset.SRGB(244, 244, 240), asset.SRGB(44, 122, 226), asset.SRGB(28, 178, 156),
		asset.SRGB(250, 136, 40), asset.SRGB(150, 88, 210), asset.SRGB(244, 120, 168), asset.SRGB(132, 204, 70),
	}
	trouserColors = []asset.Color{asset.SRGB(44, 62, 104), asset.SRGB(48, 50, 58), asset.SRGB(200, 184, 150), asset.SRGB(84, 120, 168)}
	hairColors    = []asset.Color{asset.SRGB(36, 30, 30), asset.SRGB(52, 38, 30), asset.SRGB(100, 62, 36), asset.SRGB(170, 120, 56)}
)

// Each ring is a height, a depth, two radii and two joints.
var (
	face = tube{0, []ring{
		{1.77, 0, 0, 0, head, head}, {1.73, 0, 0.09, 0.1, head, head}, {1.65, 0, 0.112, 0.122, head, head},
		{1.55, -0.01, 0.088, 0.098, head, head}, {1.51, 0, 0.048, 0.05, chest, head}, {1.44, 0, 0.052, 0.052, chest, chest},
	}}
	hair = tube{0, []ring{
		{1.805, 0, 0, 0, head, head}, {1.78, 0, 0.08, 0.095, head, head}, {1.71, 0.008, 0.122, 0.135, head, head},
		{1.62, 0.045, 0.115, 0.105, head, head}, {1.55, 0.06, 0, 0, head, head},
	}}
	eye   = tube{0.045, []ring{{1.67, -0.102, 0, 0, head, head}, {1.65, -0.102, 0.016, 0.014, head, head}, {1.63, -0.102, 0, 0, head, head}}}
	torso = tube{0, []ring{
		{1.48, 0, 0, 0, chest, chest}, {1.43, 0, 0.19, 0.09, chest, chest}, {1.3, 0, 0.19, 0.125, chest, chest},
		{1.08, 0, 0.155, 0.11, chest, hips}, {0.94, 0, 0.18, 0.125, hips, hips},
	}}
	sleeve = tube{armX, []ring{
		{1.45, 0, 0, 0, shoulder, shoulder}, {1.41, 0, 0.066, 0.068, shoulder, shoulder}, {1.21, 0, 0.058, 0.06, shoulder, shoulder},
	}}
	forearm = tube{armX, []ring{
		{1.24, 0, 0.048, 0.05, shoulder, shoulder}, {elbowY, 0, 0.046, 0.05, shoulder, elbow}, {1.05, 0, 0.045, 0.046, elbow, elbow},
		{0.9, 0, 0.03, 0.032, elbow, elbow}, {0.83, 0, 0.036, 0.05, elbow, elbow}, {0.76, 0, 0, 0, elbow, elbow},
	}}
	seat = tube{0, []ring{{0.98, 0, 0.16, 0.108, hips, hips}, {0.86, 0, 0.17, 0.115, hips, hips}, {0.78, 0, 0, 0, hips, hips}}}
	leg  = tube{legX, []ring{
		{0.93, 0, 0.075, 0.085, hips, thigh}, {0.78, 0, 0.088, 0.095, thigh, thigh}, {0.56, 0, 0.068, 0.072, thigh, thigh},
		{kneeY, 0, 0.065, 0.072, thigh, knee}, {0.41, 0, 0.063, 0.068, knee, knee}, {ankleY, 0, 0.046, 0.05, knee, knee},
	}}
	shoe = tube{legX, []ring{
		{0.11, 0, 0, 0, ankle, ankle}, {0.06, -0.04, 0.056, 0.115, ankle, ankle}, {0.005, -0.05, 0.062, 0.135, ankle, ankle}, {0, -0.05, 0, 0, ankle, ankle},
	}}
)

const tubeSides = 8

// ring is a level ellipse of vertices, which follow two joints equally. A ring with no
// size closes its tube.
type ring struct {
	y, z         float32
	radiusX      float32
	radiusZ      float32
	upper, lower joint
}

// tube is an upright surface through rings, from the top down. One that is off the
// middle is made on both sides.
type tube struct {
	x     float32
	rings []ring
}

func (t tube) addTo(g *asset.Geometry) {
	t.addSide(g, left)
	if t.x != 0 {
		t.addSide(g, right)
	}
}

func (t tube) addSide(g *asset.Geometry, s side) {
	for i, r := range t.rings {
		first := uint32(len(g.Positions))
		above, below := t.rings[max(i-1, 0)], t.rings[min(i+1, len(t.rings)-1)]
		for n := range uint32(tubeSides) {
			down := below.point(n).Sub(above.point(n))
			around := above.tangent(n).Add(below.tangent(n)).Add(r.tangent(n))
			g.Positions = append(g.Positions, r.point(n).Add(mgl32.Vec3{float32(s) * t.x, 0, 0}))
			g.Normals = append(g.Normals, around.Cross(down).Normalize())
			g.Joints = append(g.Joints, [4]uint16{uint16(r.upper.on(s)), uint16(r.lower.on(s))})
			g.Weights = append(g.Weights, mgl32.Vec4{0.5, 0.5})
			if i > 0 {
				a, b := first+n, first+(n+1)%tubeSides
				g.Indices = append(g.Indices, a-tubeSides, b-tubeSides, a, a, b-tubeSides, b)
			}
		}
	}
}

func (r ring) point(n uint32) mgl32.Vec3 {
	sin, cos := math.Sincos(2 * math.Pi * float64(n) / tubeSides)
	return mgl32.Vec3{r.radiusX * float32(cos), r.y, r.z + r.radiusZ*float32(sin)}
}

func (r ring) tangent(n uint32) mgl32.Vec3 { return r.point(n + 1).Sub(r.point(n + tubeSides - 1)) }

// joint is an index into the skeleton.
type joint uint16

// Each joint on the right follows its twin on the left.
const (
	hips joint = iota
	chest
	head
	shoulder
	rightShoulder
	elbow
	rightElbow
	thigh
	rightThigh
	knee
	rightKnee
	ankle
	rightAnkle
	jointCount
)

// side is the sign of X on one side of a figure, which faces -Z.
type side float64

const left, right side = -1, 1

var sides = [...]side{left, right}

// on returns a left joint's twin on a side. The spine's joints are their own.
func (j joint) on(s side) joint {
	if s == right && j > head {
		return j + 1
	}
	return j
}

// The figure at rest, in metres, with its arms hanging.
const (
	hipY, kneeY, ankleY = 0.9, 0.49, 0.08
	shoulderY, elbowY   = 1.39, 1.12
	armX, legX          = 0.225, 0.09
)

// skeleton lists parents before their children, at places in the model's space.
var skeleton = [jointCount]struct {
	name   string
	parent joint
	at     mgl64.Vec3
}{
	hips:          {name: "hips", at: mgl64.Vec3{0, hipY, 0}},
	chest:         {"chest", hips, mgl64.Vec3{0, 1.08, 0}},
	head:          {"head", chest, mgl64.Vec3{0, 1.5, 0}},
	shoulder:      {"left shoulder", chest, mgl64.Vec3{-armX, shoulderY, 0}},
	rightShoulder: {"right shoulder", chest, mgl64.Vec3{armX, shoulderY, 0}},
	elbow:         {"left elbow", shoulder, mgl64.Vec3{-armX, elbowY, 0}},
	rightElbow:    {"right elbow", rightShoulder, mgl64.Vec3{armX, elbowY, 0}},
	thigh:         {"left thigh", hips, mgl64.Vec3{-legX, hipY, 0}},
	rightThigh:    {"right thigh", hips, mgl64.Vec3{legX, hipY, 0}},
	knee:          {"left knee", thigh, mgl64.Vec3{-legX, kneeY, 0}},
	rightKnee:     {"right knee", rightThigh, mgl64.Vec3{legX, kneeY, 0}},
	ankle:         {"left ankle", knee, mgl64.Vec3{-legX, ankleY, 0}},
	rightAnkle:    {"right ankle", rightKnee, mgl64.Vec3{legX, ankleY, 0}},
}

// newSkin makes a node for each joint. None is turned at rest, so an inverse bind
// only takes away its joint's position.
func newSkin() *model.Skin {
	skin := &model.Skin{}
	for j, bone := range skeleton {
		place := components.At(bone.at.Elem())
		node := &model.Node{Name: bone.name, Transform: &place}
		if joint(j) != hips {
			place.Position = bone.at.Sub(skeleton[bone.parent].at)
			parent := skin.Joints[bone.parent]
			parent.Children = append(parent.Children, node)
		}
		skin.Joints = append(skin.Joints, node)
		skin.InverseBinds = append(skin.InverseBinds, mgl32.Translate3D(-float32(bone.at.X()), -float32(bone.at.Y()), -float32(bone.at.Z())))
	}
	return skin
}
