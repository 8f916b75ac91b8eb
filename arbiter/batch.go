// Package arbiter carries what changed in a scene to its backend. It is the engine's inside:
// users' programs must not import it, and it may change in any release.
//
// A [Source] turns the changes in a world into a [Batch], the engine carries that across, and
// [Feedback] comes back. All of it is plain data. The components that cross are listed in
// components.go.
package arbiter

import (
	"slices"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
)

// Batch is what changed in one frame. Its columns are reused from frame to
// frame; what its assets point to is immutable.
type Batch struct {
	Clock Clock
	// IndexLimit is above the index of every entity named.
	IndexLimit int

	// columns has one for each of [Kinds], or is nil. See [BuiltIn.In].
	columns []AnyColumn
	// BrokenSkins are entities whose skin has been found to have a dead joint.
	BrokenSkins []ecs.Entity

	// CameraOrder lists every camera, oldest first, changed or not.
	CameraOrder []ecs.Entity

	Assets Assets
	// Plan is the new frame graph, or nil.
	Plan     *Plan
	Captures []Request
	// Extensions lists every extension of the scene, changed or not.
	Extensions []ExtensionChanges
}

// Plan is [plan.Plan] with ids for materials, and only the steps that are on.
type Plan struct {
	Steps             []plan.Step
	Targets           []plan.TargetOptions
	Shadows           []plan.ShadowMaps
	Windows           []plan.WindowOptions
	Materials         []ID
	Antialias, Linear bool
	// CropMargin is negative if crops must be cut from the whole picture.
	CropMargin int
	// Warnings are empty unless the graph is new.
	Warnings []string
	// SingleStill says that the engine draws one picture, so little is worth making for later ones.
	SingleStill bool
}

// Request asks for this frame's picture, or buffer, at the node of this name.
type Request struct {
	Name   string
	Buffer bool
	// Senses, unless zero, take the place of both.
	Senses Senses
}

// Clock is the only time that a backend knows.
type Clock struct {
	// Frame counts updates from 1.
	Frame uint64
	// Time is since the scene began and Seconds since the last update.
	Time, Seconds float64
	// Unseen says that the frame is only for the scene's rays, and must leave kept targets as they are.
	Unseen bool
}

func (b *Batch) makeColumns() {
	for _, kind := range kinds {
		b.columns = append(b.columns, kind.newColumn())
	}
}

// Copy returns a batch that a second backend can apply. It shares all of b's memory but the
// transforms, which a backend may take for its own.
func (b *Batch) Copy() *Batch {
	transforms := *Transforms.In(b)
	transforms.Values = slices.Clone(transforms.Values)
	copied := *b
	copied.columns = slices.Clone(b.columns)
	copied.columns[Transforms.Number] = &transforms
	return &copied
}

// Rows returns the number of components added, changed or removed.
func (b *Batch) Rows() (n int) {
	for _, column := range b.columns {
		removed, entities, _ := column.Parts()
		n += len(*removed) + len(*entities)
	}
	for _, extension := range b.Extensions {
		for _, column := range extension.Columns {
			n += len(column.Removed) + len(column.Entities)
		}
	}
	return n
}

// DropAssets frees the assets' memory, once the batch has been applied.
func (b *Batch) DropAssets() { b.Assets = Assets{} }
