package arbiter

import (
	"context"
	"errors"
	"image"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// The planes of what a frame senses. Each has four bytes a pixel.
const (
	// DepthPlane has float32 metres along the view's axis.
	DepthPlane = iota
	// NormalPlane has points of an unfolded octahedron, as two 16-bit fractions.
	NormalPlane
	// SlotPlane has one more than the slot of each object's record.
	SlotPlane
	Planes
)

// Senses asks for the main picture, with a bit for each plane that is wanted beside it.
type Senses uint8

// SenseColor asks for the picture alone.
const SenseColor Senses = 1 << Planes

// Has reports whether a plane is wanted.
func (s Senses) Has(plane int) bool { return s>>plane&1 != 0 }

// Sensed is what one frame saw at the middles of some of the picture's pixels.
type Sensed struct {
	Rect image.Rectangle
	// Planes have tight rows from the top, and zero where nothing is. Those that were not wanted are empty.
	Planes [Planes][]byte
	Views  []SensedView

	// The rest explain the plane of slots. Objects are those that were drawn, and Nodes their
	// entities, each after its ancestors.
	Objects []SensedObject
	Nodes   []SensedNode
	// Groups are all the entities that have instances, seen or not, in order of index.
	Groups []SensedGroup
}

// SensedView is the twin of package sensor's View.
type SensedView struct {
	Viewport     image.Rectangle
	Camera       ecs.Entity
	Intrinsics   components.Intrinsics
	Orthographic bool
	Pose         mgl64.Mat4
}

// SensedObject is a node, or one of its instances.
type SensedObject struct {
	Slot, Node uint32
	// Instance is -1 for an entity that is drawn once.
	Instance int
}

// SensedNode is an entity as that frame had it.
type SensedNode struct {
	Entity ecs.Entity
	Name   string
	// Parent is the place of another, or -1.
	Parent int
}

// SensedGroup is the numbers that an entity's instances have.
type SensedGroup struct {
	Entity       ecs.Entity
	First, Count int
}

// maxSlots is above what any GPU's log of records holds, and above the index of any entity that can be sent.
const maxSlots = 1 << 26

// Check refuses what no backend could have made for a picture of this size.
func (s *Sensed) Check(whole image.Point) error {
	ok := !s.Rect.Empty() && s.Rect.In(image.Rectangle{Max: whole})
	for _, plane := range s.Planes {
		ok = ok && (len(plane) == 0 || len(plane) == 4*s.Rect.Dx()*s.Rect.Dy())
	}
	for i, node := range s.Nodes {
		ok = ok && node.Parent < i && node.Entity.Index() < maxSlots
	}
	if !ok || slices.ContainsFunc(s.Objects, func(o SensedObject) bool { return o.Slot >= maxSlots || int(o.Node) >= len(s.Nodes) }) {
		return errors.New("its depths, normals or entities do not fit its picture")
	}
	return nil
}

// Replayer draws a recording's frame, and answers a request. Only the engine's types have one.
type Replayer func(ctx context.Context, frame int, size image.Point, r Request) (Capture, error)

// Replayed is a recording: [Inside] finds its [Replayer].
type Replayed interface{ private() *Private[Replayer] }
