// Package feature says how a feature joins the stages of a frame.
package feature

import (
	"context"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/picking"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
)

// Feature lists a feature's hooks, in the order of the stages that call them. It sets only those
// that it needs. Each stage calls the features in the order of the backend's list.
type Feature struct {
	// Apply mirrors the feature's components. It must not keep the batch.
	Apply func(*arbiter.Batch)
	// Meshes derives data from meshes, and Bounds bends or repeats entities.
	Meshes resources.MeshHooks
	Bounds rendertree.Modifier
	// Prepare runs once world transforms and bounds are up to date, before there are views.
	Prepare func()
	// Views takes part in setting up views and in emitting their commands.
	Views views.Hooks
	// Update and then Cull see all the views, and may spawn jobs. The jobs of Update end before
	// Cull is called, and those of Cull run beside culling.
	Update, Cull func(*jobs.Context, []*views.RenderView)
	// Select runs once the views have their items, and before they sort them. It may drop items, or
	// replace them with pieces of their meshes.
	Select func([]*views.RenderView)
	// Follow sees the views once they are sorted, and returns them with any of its own among them. Those
	// only draw: picks and explanations do not see them.
	Follow func([]*views.RenderView) []*views.RenderView
	// Read may add passes that read images back, once the frame has its own, and knows where its picture is.
	Read func(*frame.Frame, frame.Pane)
	// Raycast lets rays hit what the feature draws by itself.
	Raycast picking.Raycaster
	// Picks turns hits down, or adds others.
	Picks picking.Hooks
	// Close ends its background jobs.
	Close func()
}

// Request says how the current frame treats what takes long to make.
type Request struct {
	// Hurry lets it go without. Otherwise it waits, until Context ends, which may be nil.
	Hurry   bool
	Context context.Context
}
