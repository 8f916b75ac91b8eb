// Package smalltriangles is the feature that leaves out the triangles of a dense mesh that cover no
// pixel's sample, which changes no pixel. It is for a single still, which has no time to make levels of
// detail: a scan then has several triangles to a pixel, and a CPU driver sets up each on one thread.
package smalltriangles

import (
	"image"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/frame"
)

// fewest is the least triangles that repay a buffer of their own.
const fewest = 1 << 15

type culler struct {
	tree    *rendertree.Tree
	assets  *resources.Assets
	layout  *targets.Layout
	targets *targets.Pool
	gpu     *frame.Builder

	// made holds this frame's lists, which views with the same sight share. Used says which a view draws a mesh by.
	made  map[sight]list
	used  map[use]list
	sieve sieve
}

// sight is all that decides which triangles of an object show.
type sight struct {
	object            rendertree.Object
	camera            camera.Camera
	viewport, scissor image.Rectangle
	atCorners         bool
	// side is the sign of the area of the triangles that are drawn, or zero for both.
	side int64
}

type use struct {
	view *views.RenderView
	mesh *resources.Mesh
}

// list is a buffer of indices. It is zero if all of the mesh is drawn.
type list struct {
	buffer frame.ID
	count  uint32
}

// New returns the feature. It must follow the views after all that add any.
func New(tree *rendertree.Tree, assets *resources.Assets, layout *targets.Layout, images *targets.Pool, gpu *frame.Builder) feature.Feature {
	c := &culler{tree: tree, assets: assets, layout: layout, targets: images, gpu: gpu, made: map[sight]list{}, used: map[use]list{}}
	return feature.Feature{Follow: c.follow, Views: views.Hooks{Draw: c.draw}}
}

func (c *culler) follow(all []*views.RenderView) []*views.RenderView {
	for _, l := range c.made {
		c.gpu.Release(&l.buffer)
	}
	clear(c.made)
	clear(c.used)
	for _, v := range all {
		if c.layout.Plan.SingleStill && v.DrawsItems() && c.targets.Shape(v.Step.Target).Samples == 1 {
			c.cull(v)
		}
	}
	c.sieve = sieve{}
	return all
}

func (c *culler) cull(v *views.RenderView) {
	// A list suits one object, so a mesh that the view has twice is drawn whole.
	alone := map[*resources.Mesh]*culling.Item{}
	for i := range v.Items {
		if m := v.Drawable(&v.Items[i]).Mesh; m.Topology == asset.Triangles && m.Geometry.Primitives() >= fewest {
			_, again := alone[m]
			if alone[m] = &v.Items[i]; again {
				alone[m] = nil
			}
		}
	}
	for mesh, item := range alone {
		if item == nil || item.Piece != 0 || item.Kind.Pose() != 0 {
			continue
		}
		pixels, m := v.Footprint(item).Size(), v.Drawable(item).Material
		if m.Billboard != 0 || c.assets.MovesVertices(m) || 4*mesh.Geometry.Primitives() < pixels.X*pixels.Y {
			continue
		}
		s := sight{item.Object, v.Camera, v.Viewport, v.Scissor, v.AtCorners, sideOf(v, item)}
		if _, ok := c.made[s]; !ok {
			c.made[s] = c.upload(c.sieve.run(c.tree, mesh, &s))
		}
		c.used[use{v, mesh}] = c.made[s]
	}
}

func sideOf(v *views.RenderView, item *culling.Item) int64 {
	for _, s := range v.Drawable(item).Material.Passes(v.Step, shader.ForMeshes) {
		if v.Shadow || item.Kind&culling.Cut != 0 || v.State.Over(s).Cull != asset.CullBack {
			return 0
		}
	}
	// Rows count downwards, so what winds counter-clockwise has a negative area.
	if item.Kind&rendertree.Mirrored != 0 {
		return 1
	}
	return -1
}

func (c *culler) upload(runs [][]uint32) (l list) {
	if runs == nil {
		return l
	}
	for _, run := range runs {
		l.count += uint32(len(run))
	}
	l.buffer = c.gpu.NewBuffer("triangles that show", frame.IndexBuffer, 4*int(max(l.count, 1)))
	at := 0
	for _, run := range runs {
		c.gpu.Write(l.buffer, at, arrays.Cast[byte](run))
		at += 4 * len(run)
	}
	return l
}

func (c *culler) draw(d *views.MeshDraw) {
	if len(c.used) == 0 {
		return
	}
	if l := c.used[use{d.View, d.Mesh}]; l.buffer != 0 && !d.Key.OneRecord {
		d.Indices, d.Count = frame.Slice{Buffer: l.buffer}, l.count
	}
}
