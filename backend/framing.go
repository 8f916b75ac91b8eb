package backend

import (
	"image"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/jobs"
)

// framing is where a step draws, and from where it looks.
type framing struct {
	step  *plan.Step
	layer int
	// whole is the step's viewport in its target, and viewport the part that the
	// frame draws, in images that start at origin.
	whole, viewport image.Rectangle
	origin          image.Point

	// casts is the shadow map that it is, if any.
	casts *shadowMap
	// seen is false without pixels or a camera. Then the rest is zero.
	seen bool
	// eye sees the viewport. Viewer is the camera for all of whole or, in a shadow map,
	// the one that the map is for.
	eye, viewer eye
	// shadows are those received, and clusters the lamps in view. Either may be nil.
	shadows  *shadowMaps
	clusters *clusters
}

// frame places a step on its target, without a camera.
func (b *Backend) frame(step *plan.Step) framing {
	size, part := b.extentOf(step.Target)
	whole := step.Viewport.Pixels(size.X, size.Y)
	return framing{step: step, layer: step.Layer, whole: whole, viewport: whole.Intersect(part).Sub(part.Min), origin: part.Min}
}

// findViewer returns a camera as it sees all of a viewport of a target, and which camera that was.
func (b *Backend) findViewer(camera ecs.Entity, aspect float64, target string, viewport plan.Rect) (eye, ecs.Entity, error) {
	viewer, camera, err := b.findEye(camera, aspect)
	if err != nil {
		return viewer, camera, err
	}
	if b.inRoom(&viewer, target, viewport) {
		viewer = b.request.Room.viewer(viewer)
	}
	b.fitPlanes(&viewer)
	return viewer, camera, nil
}

// look gives a framing its camera, and returns which that was.
func (b *Backend) look(f *framing) (ecs.Entity, error) {
	viewer, camera, err := b.findViewer(f.step.Camera, aspect(f.whole), f.step.Target, f.step.Viewport)
	if err != nil {
		return camera, err
	}
	f.seen, f.viewer, f.eye, f.shadows = true, viewer, viewer, b.shadowsCalled(f.step.Shadows)
	if room := b.request.Room; viewer.surround && room.Shown >= 0 {
		f.eye = room.through(&room.Screens[room.Shown], &f.viewer, b.windowSize(""))
	}
	if !f.viewport.Empty() {
		f.eye = f.eye.cropped(f.whole, f.viewport.Add(f.origin))
	}
	return camera, nil
}

func aspect(r image.Rectangle) float64 { return float64(max(r.Dx(), 1)) / float64(max(r.Dy(), 1)) }

// frameSteps finds the lights, and from where each step looks.
func (b *Backend) frameSteps(*jobs.Context) error {
	b.views, b.screens, b.sights, b.clusters = b.views[:0], b.screens[:0], b.sights[:0], b.clusters[:0]
	b.fitter.asked, b.fitter.answers = b.fitter.asked[:0], b.fitter.answers[:0]
	b.gatherLights()
	b.fitShadows()
	for i := range b.plan.Steps {
		switch step := &b.plan.Steps[i]; {
		case step.Action == plan.DrawScreen || step.Action == plan.Dispatch:
			b.screens = append(b.screens, b.frameScreen(step))
		case !step.Action.Draws():
		case b.isShadows(step.Target):
			b.addCasters(step)
		default:
			f := b.frame(step)
			if !f.viewport.Empty() {
				if camera, err := b.look(&f); err != nil {
					b.reportView(step, camera, err)
				}
			}
			f.clusters = b.clustersFor(&f)
			b.addView(&f)
		}
	}
	return nil
}

// frameScreen frames a step that runs one material. That may have no use for a
// camera, so it needs one only if it names one.
func (b *Backend) frameScreen(step *plan.Step) framing {
	if step.Sky && !b.lights.scene.Environment {
		return framing{step: step}
	}
	f := b.frame(step)
	if camera, err := b.look(&f); err != nil && step.Camera != 0 {
		b.out.problem(camera, "%s has no camera: %v", step.Path, err)
	}
	if step.Action == plan.DrawScreen && b.assets.mentions(b.planMaterial(step.Material), "shade") {
		f.clusters = b.clustersFor(&f)
	}
	return f
}

func (b *Backend) addView(f *framing) {
	v := next(&b.views, b.newView)
	v.framing, v.sight, v.commands, v.origins, v.anchored = *f, nil, v.commands[:0], v.origins[:0], v.anchored[:0]
	if !f.seen {
		return
	}
	v.sight = b.sightOf(f)
	for _, near := range f.step.Near {
		v.origins = append(v.origins, b.tree.originOf(near.Entity))
	}
}
