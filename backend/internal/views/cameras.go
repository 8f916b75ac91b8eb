package views

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/fitting"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/plan"
)

// Cameras mirrors a scene's cameras, and places them for views.
type Cameras struct {
	Tree   *rendertree.Tree
	Fitter *fitting.Fitter
	Layout *targets.Layout
	// Room is nil unless the picture is on screens around a viewer.
	Room *camera.Room

	lenses rendertree.Sparse[components.Camera]
	// order is oldest first.
	order []ecs.Entity
}

// Apply takes in a batch.
func (c *Cameras) Apply(b *arbiter.Batch) {
	c.lenses.Apply(arbiter.Cameras.In(b))
	c.order = append(c.order[:0], b.CameraOrder...)
}

// Viewer returns a camera as it sees all of a viewport of a target, with its planes fitted. For the
// zero entity it takes the oldest camera that is not hidden. It also returns which it took.
func (c *Cameras) Viewer(e ecs.Entity, target string, viewport plan.Rect) (viewer camera.Camera, _ ecs.Entity, err error) {
	if e == 0 {
		switch i := slices.IndexFunc(c.order, func(e ecs.Entity) bool { return !c.Tree.Hidden(e.Index()) }); {
		case len(c.order) == 0:
			return viewer, 0, errors.New("the scene has no camera; spawn an entity with components.Camera")
		case i < 0:
			return viewer, 0, errors.New("every camera is hidden or has a broken transform")
		default:
			e = c.order[i]
		}
	}
	lens := c.lenses.Of(e)
	if lens == nil {
		return viewer, e, fmt.Errorf("%v is not alive or has no Camera component", e)
	}
	size, _ := c.Layout.Extent(target)
	pixels, world := viewport.Pixels(size.X, size.Y), c.Tree.World(e)
	if viewer, err = camera.New(*lens, &world, float64(max(pixels.Dx(), 1))/float64(max(pixels.Dy(), 1))); err != nil {
		return viewer, e, fmt.Errorf("the camera %s %w", c.Tree.Describe(e), err)
	}
	if c.Room != nil && !viewer.Orthographic && c.Layout.FollowsPicture(target) && viewport == plan.Whole() {
		viewer = c.Room.Viewer(viewer)
	}
	c.Fitter.FitPlanes(&viewer)
	return viewer, e, nil
}

// aim gives a view its camera.
func (c *Cameras) aim(v *RenderView) (err error) {
	var viewer camera.Camera
	if viewer, v.CameraEntity, err = c.Viewer(v.Step.Camera, v.Step.Target, v.Step.Viewport); err != nil {
		return err
	}
	v.HasCamera, v.Viewer, v.Camera, v.ViewerHeight = true, viewer, viewer, v.FullViewport.Dy()
	if viewer.Surround && c.Room.Shown >= 0 {
		v.Camera = c.Room.Through(&c.Room.Screens[c.Room.Shown], &viewer, c.Layout.Size)
	}
	if !v.Viewport.Empty() {
		v.Camera = v.Camera.Cropped(v.FullViewport, v.Viewport.Add(v.Origin))
	}
	return nil
}

// At returns the camera that sees all of a view, as it does at one pixel. In a room that depends on the screen.
func (c *Cameras) At(v *RenderView, x, y float64) camera.Camera {
	if v.Viewer.Surround {
		return c.Room.Through(c.Room.Nearest(x, y), &v.Viewer, c.Layout.Size)
	}
	return v.Viewer
}
