// Package secondsample is the feature that takes a second sample a pixel, where edges crowd too
// closely for a filter to follow. It estimates where that is from the meshes, draws those tiles again
// at the pixels' corners, and mixes them in. All that a tile shows moves together, so no crack opens.
package secondsample

import (
	"image"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/tiles"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

type sampler struct {
	cameras *views.Cameras
	assets  *resources.Assets
	targets *targets.Pool
	quads   quads

	// runs are those of this frame that have crowded tiles.
	runs []*run
	// spoiled is keyed by target.
	spoiled map[string]*spoiled
	sums    tiles.Sums
	// traits is indexed by drawable, and describes those of the current view.
	traits []traits
	// unmeasured are the meshes whose outlines are wanted, and measure is a method, bound once so that no frame allocates.
	unmeasured []*resources.Mesh
	measure    func(lo, hi int)

	joined views.Sequence
}

type traits struct {
	// outline is nil if its edges do not count.
	outline *outline
	cutOut  bool
	// once says that it must not be drawn again, so that its tiles go without.
	once bool
	// anywhere says that it may show outside its bounds.
	anywhere bool
}

// New returns the feature. It must see the views before any other drops items from them, since
// what is dropped may depend on the crop.
func New(cameras *views.Cameras, assets *resources.Assets, images *targets.Pool, gpu *frame.Builder) feature.Feature {
	s := &sampler{cameras: cameras, assets: assets, targets: images, spoiled: map[string]*spoiled{}}
	s.quads = quads{gpu: gpu, pipelines: map[shader.Target]pipelines{}, groups: map[frame.ID]group{}}
	s.measure = func(lo, hi int) {
		for _, m := range s.unmeasured[lo:hi] {
			resources.PartOf[*outline](m).measure(&m.Geometry, m.Bounds)
		}
	}
	return feature.Feature{Meshes: resources.MeshHooks{Load: load, Edit: edit}, Select: s.findRuns, Follow: s.follow}
}

// pickTiles fills in a run, and reports whether it has any crowded tile.
func (s *sampler) pickTiles(r *run, all []*views.RenderView, spoiled *spoiled) bool {
	var area image.Rectangle
	for _, v := range all {
		if touches(v) {
			area = area.Union(v.Viewport.Add(v.Origin))
		}
	}
	r.views, r.grid = all, gridOver(area)
	s.sums.Resize(r.size)
	s.sums.Clear()
	spoiled.veto(&s.sums, r.grid)
	for _, v := range all {
		if !touches(v) {
			continue
		}
		if s.writes(v) {
			s.sums.Add(r.touched(v.FullViewport), veto)
		}
		s.addItems(r, v)
	}
	if r.crowded.Pick(&s.sums, crowded*unit, math.MaxInt64); r.crowded.Count(r.crowded.All()) == 0 {
		return false
	}
	s.sums.Clear()
	for t := range r.crowded.Runs(r.crowded.All(), true) {
		s.sums.Add(tiles.Rect{X0: t.X0, Y0: t.Y0, X1: min(t.X1+1, uint16(r.size.X)), Y1: min(t.Y1+1, uint16(r.size.Y))}, 1)
	}
	r.open.Pick(&s.sums, 1, math.MaxInt64)
	return true
}

// writes reports whether what a view draws beside its items has effects.
func (s *sampler) writes(v *views.RenderView) bool {
	return v.Material != nil && s.assets.HasEffects(v.Material) ||
		slices.ContainsFunc(v.ExtensionDraws, func(d *views.ExtensionDraw) bool { return s.assets.HasEffects(d.Material) })
}

// describe fills in the traits of a view's drawables.
func (s *sampler) describe(v *views.RenderView) {
	tree := s.cameras.Tree
	s.traits, s.unmeasured = arrays.Lengthened(s.traits, len(tree.Drawables)), arrays.Emptied(s.unmeasured)
	for _, id := range v.Drawables {
		d, t := &tree.Drawables[id], &s.traits[id]
		// Points are as sharp as they should be, and there are too many to draw twice.
		*t = traits{once: d.Mesh.Topology == asset.Points || s.assets.HasEffects(d.Material), anywhere: v.Unculled || d.Material.LeavesBounds}
		if asks(v) {
			t.outline, t.cutOut = resources.PartOf[*outline](d.Mesh), d.Material.AlphaMode == asset.Mask
		}
		if t.outline != nil && !t.outline.measured {
			t.outline.measured, s.unmeasured = true, append(s.unmeasured, d.Mesh)
		}
	}
	tree.Pool.For(len(s.unmeasured), 1+len(s.unmeasured)/64, s.measure)
}

func (s *sampler) lensOf(r *run, v *views.RenderView) lens {
	return lens{r.grid, s.cameras.Uncropped(v), v.FullViewport}
}

func (s *sampler) addItems(r *run, v *views.RenderView) {
	if len(v.Items) == 0 || v.Camera.Surround {
		return
	}
	s.describe(v)
	if !slices.ContainsFunc(v.Drawables, func(id arbiter.ID) bool { return s.traits[id].once || s.traits[id].outline != nil }) {
		return
	}
	l := s.lensOf(r, v)
	for i := range v.Items {
		switch item, t := &v.Items[i], &s.traits[v.Items[i].Kind.Drawable()]; {
		case t.once && t.anywhere:
			s.sums.Add(r.touched(v.FullViewport), veto)
			return
		case t.once:
			s.sums.Add(l.reached(v, item), veto)
		case t.outline != nil:
			l.addEdges(&s.sums, s.cameras.Tree, item.Object, t.outline, t.cutOut)
		}
	}
}
