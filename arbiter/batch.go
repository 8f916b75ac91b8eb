// Package arbiter is the one seam between a scene and its backend. A [Source]
// turns what changed in a world into a [Batch], a [Ring] carries it across, and
// [Feedback] comes back. All of it is plain data.
package arbiter

import (
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
)

// Batch is what changed in one frame. Its columns are reused from frame to
// frame; the bulk data that its assets point to is immutable.
type Batch struct {
	Clock Clock
	// IndexLimit is above the index of every entity named.
	IndexLimit int

	Transforms   Column[components.Transform]
	Parents      Column[Parent]
	Looks        Column[ID]
	Tints        Column[components.Tint]
	Layers       Column[components.Layers]
	Hidden       Column[components.Hidden]
	Names        Column[components.Name]
	Cameras      Column[components.Camera]
	Suns         Column[components.DirectionalLight]
	Ambients     Column[components.AmbientLight]
	Points       Column[components.PointLight]
	Spots        Column[components.SpotLight]
	Environments Column[Environment]
	Fogs         Column[components.Fog]
	LODs         Column[components.LOD]
	Skins        Column[components.Skin]
	Morphs       Column[components.Morph]
	Instances    Column[components.Instances]
	Emitters     Column[components.Emitter]
	Extents      Column[components.Extent]
	// Disjointed are entities whose skin has been found to have a dead joint.
	Disjointed []ecs.Entity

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
}

// Request asks for this frame's picture, or buffer, at the node of this name.
type Request struct {
	Name   string
	Buffer bool
}

// Clock is the only time that a backend knows.
type Clock struct {
	// Frame counts updates from 1.
	Frame uint64
	// Time is since the scene began and Seconds since the last update.
	Time, Seconds float64
}

// Parent is the component that holds an entity's parent. Being internal, it can
// be changed only through the scene.
type Parent ecs.Entity

// ID names an asset among those of its kind in one scene. IDs are small, zero
// means none, and a released one returns no sooner than the next batch.
type ID uint32

// Rows returns the number of components added, changed or removed.
func (b *Batch) Rows() int {
	n := b.Transforms.rows() + b.Parents.rows() + b.Looks.rows() + b.Tints.rows() + b.Layers.rows() +
		b.Hidden.rows() + b.Names.rows() + b.Cameras.rows() + b.Suns.rows() + b.Ambients.rows() +
		b.Points.rows() + b.Spots.rows() + b.Environments.rows() + b.Fogs.rows() + b.LODs.rows() +
		b.Skins.rows() + b.Morphs.rows() + b.Instances.rows() + b.Emitters.rows() + b.Extents.rows()
	for _, extension := range b.Extensions {
		for _, column := range extension.Columns {
			n += len(column.Removed) + len(column.Entities)
		}
	}
	return n
}

// DropAssets lets go of the bulk data, once the batch has been applied.
func (b *Batch) DropAssets() { b.Assets = Assets{} }
