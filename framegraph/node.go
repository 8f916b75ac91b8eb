package framegraph

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
)

// Node is an immutable subgraph, which may appear in any number of places. The
// zero Node does nothing.
type Node struct {
	kind, name string
	children   []Node
	// enter changes what the node's subtree inherits, and may add steps before it.
	enter func(r *resolver, inherited *place) error
	// expand, if not nil, returns what to run in place of the children.
	expand func(r *resolver, inherited *place, children []Node) []Node
	// leave may add steps after the subtree.
	leave func(r *resolver, inherited place)
	// empty is true for nodes that make sense with no children.
	empty bool
}

func branch(kind string, children []Node, enter func(*resolver, *place) error) Node {
	return Node{kind: kind, children: slices.Clone(children), enter: enter}
}

// setting is a branch that only changes what its children inherit, and cannot fail.
func setting(kind string, children []Node, set func(*place)) Node {
	return branch(kind, children, func(_ *resolver, s *place) error {
		set(s)
		return nil
	})
}

// IsZero reports whether n is the zero Node.
func (n Node) IsZero() bool { return n.kind == "" }

// Named returns n with a name, which errors and printed plans show.
func (n Node) Named(name string) Node {
	n.name = name
	return n
}

// String lists n and the nodes beneath it, one a line, as they were declared. [Resolve] gives the
// steps that they come to.
func (n Node) String() string {
	var lines []string
	var list func(n Node, depth int)
	list = func(n Node, depth int) {
		if !n.IsZero() && len(lines) < maxNodes && depth < maxDepth {
			lines = append(lines, strings.Repeat("  ", depth)+n.label())
			for _, child := range n.children {
				list(child, depth+1)
			}
		}
	}
	list(n, 0)
	return strings.Join(lines, "\n")
}

// Group runs its children in order.
func Group(children ...Node) Node {
	return Node{kind: "Group", children: slices.Clone(children), empty: true}
}

// Camera draws its children as an entity with a Camera component sees them.
// Outside any Camera node, views use the oldest camera that is not hidden.
func Camera(camera ecs.Entity, children ...Node) Node {
	return branch("Camera", children, func(_ *resolver, s *place) error {
		if camera == 0 {
			return errors.New("the camera is the zero entity; spawn it before building the graph")
		}
		s.Camera = camera
		return nil
	})
}

// Viewport confines its children to part of the enclosing viewport.
func Viewport(part Rect, children ...Node) Node {
	return branch("Viewport", children, func(_ *resolver, s *place) error {
		s.Viewport = plan.Rect(part).Within(s.Viewport)
		return part.validate()
	})
}

// Clear fills the viewport with a colour and forgets its depth, once, before
// its children.
func Clear(color asset.Color, children ...Node) Node {
	return clearing("Clear", plan.Step{Action: plan.ClearAll, Color: color}, children)
}

// ClearDepth forgets the viewport's depth, so that its children draw over
// whatever is there.
func ClearDepth(children ...Node) Node {
	return clearing("ClearDepth", plan.Step{Action: plan.ClearDepthOnly}, children)
}

func clearing(kind string, step plan.Step, children []Node) Node {
	n := branch(kind, children, func(r *resolver, s *place) error {
		r.add(step, *s)
		c := step.Color
		if sum := float64(c.R + c.G + c.B + c.A); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fmt.Errorf("the colour %v is not finite", c)
		}
		return nil
	})
	n.empty = true
	return n
}

// Layers lets its children draw only the entities that pass the filter.
func Layers(filter LayerFilter, children ...Node) Node {
	return setting("Layers", children, func(s *place) {
		s.Filters = slices.Concat(s.Filters, []plan.LayerFilter{plan.LayerFilter(filter)})
	})
}

// FrustumCulling says whether its children skip the entities that the camera
// cannot see. It is on by default, and never changes the picture.
func FrustumCulling(on bool, children ...Node) Node {
	return setting("FrustumCulling", children, func(s *place) { s.NoCulling = !on })
}

// OcclusionCulling says whether its children skip what is wholly behind other things. It is on by
// default, and never changes the picture.
func OcclusionCulling(on bool, children ...Node) Node {
	return setting("OcclusionCulling", children, func(s *place) { s.Occlusion = on })
}

// Detail lets its children draw a mesh with fewer triangles, where that moves what they show by
// no more than about this many pixels. Outside any Detail node that is 0.3. Zero draws every triangle.
// What looks small may move by 1.75 times as much, where it may get a [SecondSample].
func Detail(pixels float64, children ...Node) Node {
	return branch("Detail", children, func(_ *resolver, s *place) error {
		if s.Detail = pixels; !(pixels >= 0 && pixels <= plan.MaxDetail) {
			return fmt.Errorf("it allows an error of %g pixels; give 0 to %d", pixels, plan.MaxDetail)
		}
		return nil
	})
}

// Near lets its children draw only the entities whose middle is within a distance
// of an entity's origin. Once that entity has died, they draw none.
func Near(entity ecs.Entity, distance float64, children ...Node) Node {
	return branch("Near", children, func(_ *resolver, s *place) error {
		if s.Near = slices.Concat(s.Near, []plan.Proximity{{Entity: entity, Distance: distance}}); entity == 0 || !(distance >= 0) {
			return fmt.Errorf("it needs an entity and a distance of 0 or more, not %v and %g", entity, distance)
		}
		return nil
	})
}

// Switch runs its children only while the scene has turned on the switch of this
// name. Switches start off.
func Switch(name string, children ...Node) Node {
	return setting("Switch", children, func(s *place) { s.Switches = slices.Concat(s.Switches, []string{name}) }).Named(name)
}

// NoDraw keeps its children from drawing and computing. They still clear and capture.
func NoDraw(children ...Node) Node {
	return setting("NoDraw", children, func(s *place) { s.noDraw = true })
}

// NoPicking keeps its children's views out of picking. It draws as a Group does.
func NoPicking(children ...Node) Node {
	return setting("NoPicking", children, func(s *place) { s.NoPicking = true })
}

// PointBudget is the most points of clouds that each view under it draws; without one,
// four million. A cloud is a mesh of over 16,384 points. Where they have more, they are
// thinned so as to lie evenly over the picture, the farthest most.
func PointBudget(points int, children ...Node) Node {
	return branch("PointBudget", children, func(_ *resolver, s *place) error {
		if s.PointBudget = points; points < 1 {
			return fmt.Errorf("a budget of %d points draws none", points)
		}
		return nil
	})
}

// Sort orders its children's draws. Each key orders the ties of the one before;
// then come the keys of outer Sort nodes, the leaf's own order, and the entity.
func Sort(keys []SortKey, children ...Node) Node {
	keys = slices.Clone(keys)
	return branch("Sort", children, func(_ *resolver, s *place) error {
		s.Sort = slices.Concat(converted[plan.SortKey](keys), s.Sort)
		if len(keys) > 0 && slices.Max(keys) > ByEntity {
			return fmt.Errorf("SortKey(%d) is not a sort key", slices.Max(keys))
		}
		return nil
	})
}

// Antialias smooths the edges of the whole picture, with four samples a pixel, in place of any [SmoothEdges].
func Antialias(children ...Node) Node {
	return branch("Antialias", children, func(r *resolver, _ *place) error {
		r.plan.Antialias = true
		return nil
	})
}

// Linear makes the whole picture hold linear values instead of sRGB ones, for
// pictures that are data. A window still shows it rightly, but with banding in
// the darks. A driver that runs on the CPU draws it faster.
func Linear(children ...Node) Node {
	return branch("Linear", children, func(r *resolver, _ *place) error {
		r.plan.Linear = true
		return nil
	})
}

// Capture offers the viewport, as its children leave it, under a name that the
// scene can ask for. It costs nothing until then. One around the whole graph has the
// overlay too; one with no children, after the rest, has the picture without it.
func Capture(name string, children ...Node) Node {
	n := branch("Capture", children, func(r *resolver, _ *place) error {
		if len(children) > 0 {
			r.enclosing = append(r.enclosing, name)
		}
		return r.claimCapture(name)
	})
	n.leave = func(r *resolver, s place) { r.add(plan.Step{Action: plan.TakeCapture, Capture: name}, s) }
	n.empty = true
	return n
}

// Opaque draws the entities whose materials do not blend, in as few calls as it can. Outside any
// [Sort], the nearest in each call come first where that cannot change the picture.
func Opaque() Node { return leaf("Opaque", plan.DrawOpaque, ByMaterial) }

// Blended draws the entities whose materials blend or let light through, back to front. Outside any
// [Sort] that holds for each pixel, up to a number of [BlendLayers].
func Blended() Node { return leaf("Blended", plan.DrawBlended, BackToFront) }

func leaf(kind string, action plan.Action, order SortKey) Node {
	return Node{kind: kind, empty: true, leave: func(r *resolver, s place) {
		if len(s.Sort) > 0 {
			s.BlendLayers = 0
		}
		s.WidensHighlights, s.NearFirst = true, action == plan.DrawOpaque && len(s.Sort) == 0
		s.Action, s.Sort = action, plan.Decisive(append(slices.Clip(s.Sort), plan.SortKey(order)))
		r.add(s.Step, s)
	}}
}

// Forward draws everything: [Opaque], then [Blended].
func Forward() Node {
	return branch("Forward", []Node{Opaque(), Blended()}, nil)
}
