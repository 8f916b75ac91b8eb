package arbiter

import (
	"context"
	"weak"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/go-gl/mathgl/mgl64"
)

// Picker answers questions about the last frame committed. Points are in pixels
// from a window's top left, and a view is named by its place in the plan.
type Picker interface {
	// Raycast returns the nearest hit.
	Raycast(Ray, PickRules) (Hit, bool)
	// Pick returns what the picture shows at a point, and the view that drew it.
	Pick(window string, x, y float64, rules PickRules) (hit Hit, view int, ok bool)
	// ViewAt returns the topmost view at a point.
	ViewAt(window string, x, y float64) (view int, ok bool)
	// CameraOf returns the camera of a view that ViewAt gave.
	CameraOf(view int) ecs.Entity
	// RayThrough returns a view's ray through a point, which may lie outside it.
	RayThrough(view int, x, y float64) (Ray, bool)
}

// PickRules are what the scene says of one pick. The zero value hits every surface, and no line or point.
type PickRules struct {
	// Radius is how many pixels beyond their thickness lines and points are hit.
	Radius float64
	// Wants, unless nil, may have it pass through an entity. Surface is false for lines and points.
	Wants func(e ecs.Entity, surface bool) bool
	// Context, unless nil, is for loading lazy meshes.
	Context context.Context
	// Sought, unless nil, has the only entities that a pick is for. It may then hit nothing in place of any other.
	Sought func(ecs.Entity) bool
	// Loaded, unless nil, has a lazy mesh hit as its box while it loads in the background. It is called from there afterwards.
	Loaded func()
}

// Ray is the scene's Ray, with a unit direction and its MaxDistance filled in.
type Ray struct {
	Origin, Direction mgl64.Vec3
	MaxDistance       float64
	Layers            framegraph.LayerFilter
}

// Hit is the scene's Hit.
type Hit struct {
	Entity        ecs.Entity
	Instance      int
	Triangle      int
	Point, Normal mgl64.Vec3
	Distance      float64
	Topology      asset.Topology
	Index         int
}

// Loader names a version of a lazy mesh, so that a pick, which runs on the scene's goroutine, can load it again.
type Loader struct {
	mesh    weak.Pointer[asset.Mesh]
	version uint64
}

// Loader returns the zero value unless the mesh is lazy, and did not come as bytes.
func (m *Mesh) Loader() Loader { return m.loader }

// Load reports false if it fails, or the mesh has changed since it was sent.
func (l Loader) Load(ctx context.Context) (asset.Geometry, bool) {
	mesh := l.mesh.Value()
	if mesh == nil || mesh.Since(l.version).Version != l.version {
		return asset.Geometry{}, false
	}
	g, err := mesh.Load(ctx)
	return g, err == nil
}
