// Package views turns each leaf of the frame graph into a [RenderView], and has that emit its
// [RenderCommand]s. The stages are, in order, [Setup.Run], [Setup.Group], [RenderView.Filter],
// [RenderView.Sort] and [Emitter.Run].
package views

import (
	"cmp"
	"image"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/records"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl64"
)

// RenderCommand is one draw call, complete with its pipeline, its bind groups and its vertices.
type RenderCommand = frame.Draw

// RenderView is one leaf of the frame graph in one frame. A leaf that draws shadow maps has one
// for each map. The fields are listed in the order in which the stages fill them.
type RenderView struct {
	// Index is its place among the frame's views, and StepIndex that of its step in the plan.
	Index, StepIndex int
	Step             *plan.Step
	// Material is what the step runs or reads, if it does not draw entities.
	Material *resources.Material
	Layer    int
	// FullViewport is the step's viewport in its target. Viewport is the part that this frame draws, in
	// images whose corner is at Origin.
	FullViewport, Viewport image.Rectangle
	Origin                 image.Point
	// HasCamera is false without pixels or a camera that works.
	HasCamera    bool
	CameraEntity ecs.Entity
	// The query's Camera sees Viewport. Its Viewer sees all of FullViewport or, in a shadow map, is the
	// camera that the map is for. ViewerHeight is that of the viewer's viewport, in pixels.
	culling.Query
	ViewerHeight int
	// Shadow says that it draws a shadow map, and Idle that it draws what blends and nothing does.
	Shadow, Idle bool
	// HasDepth is false if its target has none to test.
	HasDepth bool
	// SecondSample says that crowded parts of it may get one.
	SecondSample bool
	// Margin is how many pixels an object may reach beyond its bounds.
	Margin float32
	// Exposure is its camera's, in stops.
	Exposure float32

	// ExtensionDraws come before the entities.
	ExtensionDraws []*ExtensionDraw
	// Visible is nil unless it draws entities and has a camera.
	Visible *culling.Visible

	// Items are the visible objects that it draws, in order, and Batches are runs of them.
	// An object that is drawn in pieces has an item for each. Drawables lists those of the items, once each.
	Items     []culling.Item
	Drawables []arbiter.ID
	Batches   []DrawBatch
	// HasPieces says that some item may be less than a whole mesh, and HasParts that it may be only a region of one.
	HasPieces, HasParts bool
	// Hidden are the items that were dropped for being behind others.
	Hidden []Hidden
	// Marked, unless nil, picks the items whose place in the picture matters even when they are behind others.
	Marked func(*culling.Item) bool
	// Wireframes are the items that were dropped for showing only their edges. Picks and sensors still find their surfaces.
	Wireframes []culling.Item
	Cutter

	// These let it draw over part of what its target holds. It first clears all the depth of its layer, and
	// runs a feature's Own command unless that is zero. It then draws only within Scissor, unless that is zero.
	ClearsLayer bool
	Own         RenderCommand
	Scissor     image.Rectangle
	Changes

	// Target is nil if it touches no image in this frame. Source is what a step that copies reads.
	// Whole is nil unless Target has only some images of that one.
	Target, Source, Whole *targets.Target
	Commands              []RenderCommand
	Dispatches            []frame.Dispatch
	Counts                Counts
	// Animated says that one of its shaders reads the time.
	Animated bool
	Report   report.Report

	// original is the plan's view that a feature's is like. HandedOver says that such views draw its items.
	original   *RenderView
	handedOver bool

	tree      *rendertree.Tree
	overrides []*resources.Material
	// nearTo are the positions of the step's proximity filters.
	nearTo []mgl64.Vec3
	*scratch
}

// scratch is the memory that a view keeps from frame to frame.
type scratch struct {
	sorter
	// reasons holds, for each drawable, one more than its [Reason], or zero until that is known.
	reasons []Reason
	// slots are the records to draw, in order.
	slots []uint32
	draw  drawing
	loop  viewLoop
	// step is for a view that has none in the plan.
	step plan.Step
}

// DrawBatch is a run of objects that share an instanced draw.
type DrawBatch struct {
	Kind  culling.Kind
	Piece uint32
	// Objects counts its items. FirstSlot and Slots are its run of the view's list of record positions,
	// in which a two-sided object that blends has two entries.
	Objects, FirstSlot, Slots uint32
	// Partial says that only Ranges are drawn, and not all of the mesh for each slot.
	Partial bool
	Ranges  []Range
	Cutting
}

// Hidden is an object, or a piece of one, and an entity in front of it.
type Hidden struct {
	rendertree.Object
	By uint32
}

// Range is some of a mesh's indices or vertices, drawn for a run of a view's slots.
type Range struct{ FirstSlot, Slots, First, Count uint32 }

// ExtensionDraw is a draw or a dispatch that an extension adds.
type ExtensionDraw struct {
	Material *resources.Material
	Params   resources.DrawParams
	// A draw has these instances of a mesh, which all share one record.
	Mesh                     *resources.Mesh
	FirstInstance, Instances uint32
	Record                   records.Request
	// Workgroups are a dispatch's. Its bindings last for one frame.
	Workgroups [3]uint32
}

// Counts are how much a view draws.
type Counts struct {
	Objects, Triangles, Points int
	// Simplified are among the Objects. Hidden are behind others, and Kept are in a shadow map already.
	Simplified, Hidden, Kept int
	// Resampled are the items that were drawn again, for a second sample.
	Resampled int
}

// Add adds another view's.
func (c *Counts) Add(other *Counts) {
	c.Objects, c.Triangles, c.Points = c.Objects+other.Objects, c.Triangles+other.Triangles, c.Points+other.Points
	c.Simplified, c.Hidden, c.Kept = c.Simplified+other.Simplified, c.Hidden+other.Hidden, c.Kept+other.Kept
	c.Resampled += other.Resampled
}

// Hooks let a feature take part in making views. Any may be nil.
type Hooks struct {
	// TakeStep may take over a step, by returning true. It calls add for each view that the step has.
	TakeStep func(step *plan.Step, add func() *RenderView) bool
	// Setup sees each view once it has its viewport and its camera.
	Setup func(*RenderView)
	// Sorted sees the batches of a view that draws entities. Views call it in parallel.
	Sorted func(*RenderView)
	// Bind fills in the feature's part of a view's uniform, its options and its textures.
	Bind func(*RenderView, *shader.Bindings)
	// Draw adjusts one pass of a batch, before its pipeline is found. Views call it in parallel.
	Draw func(*MeshDraw)
}

// DrawsEntities reports whether the view draws entities, and has a camera to do so.
func (v *RenderView) DrawsEntities() bool { return v.HasCamera && v.Step.Action.Draws() }

// Sphere returns one that holds an item, in the world.
func (v *RenderView) Sphere(item *culling.Item) (x, y, z, radius float64) {
	if item.Piece != 0 && v.HasParts && item.Kind.Pose() == 0 {
		d := &v.tree.Drawables[item.Kind.Drawable()]
		if piece := d.Mesh.Piece(item.Piece); piece.Partial && d.Material.Billboard == 0 {
			var world affine.Matrix
			v.tree.Matrix(item.Object, &world)
			x, y, z = world.Apply(affine.Widen(piece.Center).Elem())
			return x, y, z, float64(piece.Radius) * world.Stretch()
		}
	}
	s := v.tree.RoughSphere(item.Object)
	return float64(s.X), float64(s.Y), float64(s.Z), float64(s.Radius)
}

// Drop asks about each item in order, takes out those for which the answer is true, and counts the
// objects of which nothing is left.
func (v *RenderView) Drop(unwanted func(*culling.Item) bool) (objects int) {
	kept, last, gone := v.Items[:0], rendertree.EntityObject(rendertree.None), false
	for i := range v.Items {
		item := &v.Items[i]
		if item.Object != last {
			last, gone, objects = item.Object, true, objects+1
		}
		if !unwanted(item) {
			if kept = append(kept, *item); gone {
				gone, objects = false, objects-1
			}
		}
	}
	v.Items = kept
	return objects
}

// Reason is why a view does not draw an entity, wherever in the picture that would be.
type Reason uint8

// The reasons.
const (
	Drawn Reason = iota
	// WrongQueue is for a material that blends in a view of what is opaque, or the reverse.
	WrongQueue
	CastsNoShadow
	NoTechnique
	NoPass
	WrongLayers
	TooFar
	OutOfRange
)

// Check says whether the view would draw an entity with a mesh of this topology, ignoring frustum
// culling. Picks, explanations and extensions call it, and draws call its parts.
func (v *RenderView) Check(i uint32, topology asset.Topology) Reason {
	if reason := cmp.Or(v.checkMaterial(v.tree.Drawable(i).Material, topology), v.checkEntity(i)); reason != Drawn {
		return reason
	}
	if v.tree.OutOfRange(i, &v.Viewer) != 0 {
		return OutOfRange
	}
	return Drawn
}

func (v *RenderView) checkMaterial(m *resources.Material, topology asset.Topology) Reason {
	blends := m.Traits.Blends()
	if v.Shadow && (m.Dense || m.Patchy) {
		blends = m.AlphaMode == asset.Blend
	}
	switch {
	case blends != (v.Step.Action == plan.DrawBlended):
		return WrongQueue
	case v.Shadow && (m.NoShadow || m.Shading == asset.ShadowOnly || topology != asset.Triangles):
		return CastsNoShadow
	case m.Technique(v.Step.TechniqueKeys) < 0:
		return NoTechnique
	}
	reason := NoPass
	for _, state := range m.Passes(v.Step, shader.ForMeshes) {
		if reason = CastsNoShadow; !v.Shadow || v.casts(&state) {
			return Drawn
		}
	}
	return reason
}

// Plain reports whether the view shows a material just where it is nearest, and in place of what is
// behind. Then the order of its objects makes no difference.
func (v *RenderView) Plain(m *resources.Material) bool {
	for _, s := range m.Passes(v.Step, shader.ForMeshes) {
		if plain := s.DepthWrite == asset.On && s.ColorWrite == asset.On && s.Blending == asset.BlendReplace && TestsDepth(&s); !plain && !v.Shadow {
			return false
		}
	}
	return v.HasDepth
}

// TestsDepth reports whether a pass has no effect where something is in front of it.
func TestsDepth(s *asset.State) bool {
	return (s.DepthTest == asset.LessOrEqual || s.DepthTest == asset.Less) && s.Stencil == asset.Stencil{}
}

// casts reports whether a pass with this state belongs in a shadow map.
func (v *RenderView) casts(state *asset.State) bool {
	return state.DepthWrite == asset.On || v.Step.Action == plan.DrawBlended
}

func (v *RenderView) checkEntity(i uint32) Reason {
	if v.Step.Dropping(v.tree.Layers(i)) >= 0 {
		return WrongLayers
	}
	for n, origin := range v.nearTo {
		x, y, z := v.tree.Center(rendertree.EntityObject(i))
		if !(origin.Sub(mgl64.Vec3{x, y, z}).Len() <= v.Step.Near[n].Distance) {
			return TooFar
		}
	}
	return Drawn
}
