package frontend

import (
	"cmp"
	"image"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl64"
)

// View is a leaf of the frame graph that draws entities, with its camera as it was when
// [Scene.Views] was called.
type View struct {
	// Path names the nodes from the root to the leaf.
	Path string
	// Camera is zero if the view has none that is alive.
	Camera ecs.Entity
	// Window and Target are empty for the main window, and for its picture.
	Window, Target string
	Viewport       framegraph.Rect
	// Pickable says that it ends up where it is in its window, and is under no NoPicking.
	Pickable bool

	scene *Scene
	step  *plan.Step
	// pixels is empty unless points can be projected.
	pixels image.Rectangle
	camera camera.Camera
	// surround is nil unless a wall's screens take the place of the lens.
	surround func(mgl64.Vec3) (mgl64.Vec2, bool)
}

// Size returns that of the main picture, in pixels, or zeros until an engine has updated the scene.
func (s *Scene) Size() (width, height int) { return s.engine.Width, s.engine.Height }

// Views lists those of the frame graph, in order, that are not under a Switch that is off.
// Those that draw shadow maps are among them.
func (s *Scene) Views() (views []View) {
	usual := s.defaultCamera()
	for i := range s.graph.whole.Steps {
		step := &s.graph.whole.Steps[i]
		if !step.Action.Draws() || s.graph.offSwitch(*step) >= 0 {
			continue
		}
		v := View{
			Path: step.Path, Camera: cmp.Or(step.Camera, usual), Window: step.Window, Target: step.Target, Viewport: framegraph.Rect(step.Viewport),
			Pickable: !step.Offscreen && !step.NoPicking, scene: s, step: step,
		}
		if !s.world.Alive(v.Camera) || !ecs.Has[components.Camera](s.world, v.Camera) {
			v.Camera = 0
		} else if !step.Offscreen && step.Window == "" {
			v.aim(step.Viewport)
		}
		views = append(views, v)
	}
	return views
}

// Project is the reverse of [Scene.Pick]: it returns where a point of the world is in the first
// view of the main picture that can be picked, and has it in sight.
func (s *Scene) Project(point mgl64.Vec3) (x, y float64, ok bool) {
	for _, v := range s.Views() {
		if pixel, _, seen := v.Project(point); seen && v.Pickable {
			return pixel.X(), pixel.Y(), true
		}
	}
	return 0, 0, false
}

// defaultCamera returns the oldest that is not hidden, or zero.
func (s *Scene) defaultCamera() ecs.Entity {
	for _, e := range s.cameras.list() {
		if !s.Hidden(e) {
			return e
		}
	}
	return 0
}

func (v *View) aim(viewport plan.Rect) {
	engine, world := v.scene.engine, v.scene.worldMatrix(v.Camera)
	v.pixels = viewport.Pixels(engine.Width, engine.Height)
	// The backend reports a lens that does not work. Here it just sees nothing.
	width, height := v.Size()
	aspect := float64(max(width, 1)) / float64(max(height, 1))
	if v.camera, _ = camera.New(ecs.Get[components.Camera](v.scene.world, v.Camera), &world, aspect); !v.camera.Orthographic && viewport == plan.Whole() {
		v.surround = engine.Surround
	}
}

// Project returns where a point of the world is in the picture, in pixels from its top left,
// and its distance from the camera. It reports whether the view has that point in sight,
// though something may cover it. A view that is not in the main window's picture has none,
// and neither does a scene with no engine.
func (v *View) Project(point mgl64.Vec3) (pixel mgl64.Vec2, distance float64, ok bool) {
	c := &v.camera
	p, scale, distance := c.ToLocal(point), 1.0, c.Distance(point[0], point[1], point[2])
	depth := -p[2]
	if !c.Orthographic {
		scale /= depth
	}
	if v.surround != nil {
		pixel, ok = v.surround(p)
		return pixel, distance, ok && distance >= c.Near && distance <= c.Far
	}
	x, y := (p[0]*scale-c.ShiftX)*float64(v.pixels.Dx())/(2*c.HalfWidth), (c.ShiftY-p[1]*scale)*c.PixelsPerMetre(v.pixels.Dy())
	middle := v.pixels.Min.Add(v.pixels.Max)
	ok = depth >= c.Near && depth <= c.Far && 2*math.Abs(x) < float64(v.pixels.Dx()) && 2*math.Abs(y) < float64(v.pixels.Dy())
	return mgl64.Vec2{float64(middle.X)/2 + x, float64(middle.Y)/2 + y}, distance, ok
}

// Admits reports whether a living entity is not hidden, and is on layers that the view draws.
func (v *View) Admits(e ecs.Entity) bool {
	if v.scene.Hidden(e) {
		return false
	}
	layers := components.DefaultLayer
	for ; e != 0 && len(v.step.Filters) > 0; e = v.scene.Parent(e) {
		if own, ok := ecs.Lookup[components.Layers](v.scene.world, e); ok {
			layers = own
			break
		}
	}
	return v.step.Dropping(layers) < 0
}
