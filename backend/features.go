package backend

import (
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/features/ambientocclusion"
	"github.com/diorama3d/diorama/backend/internal/features/clipping"
	"github.com/diorama3d/diorama/backend/internal/features/depthshading"
	"github.com/diorama3d/diorama/backend/internal/features/detail"
	"github.com/diorama3d/diorama/backend/internal/features/edges"
	"github.com/diorama3d/diorama/backend/internal/features/environment"
	"github.com/diorama3d/diorama/backend/internal/features/environment/ibl"
	"github.com/diorama3d/diorama/backend/internal/features/filtering"
	"github.com/diorama3d/diorama/backend/internal/features/glass"
	"github.com/diorama3d/diorama/backend/internal/features/grid"
	"github.com/diorama3d/diorama/backend/internal/features/instances"
	"github.com/diorama3d/diorama/backend/internal/features/lights"
	"github.com/diorama3d/diorama/backend/internal/features/lines"
	"github.com/diorama3d/diorama/backend/internal/features/materials"
	"github.com/diorama3d/diorama/backend/internal/features/occlusion"
	"github.com/diorama3d/diorama/backend/internal/features/outlines"
	"github.com/diorama3d/diorama/backend/internal/features/particles"
	"github.com/diorama3d/diorama/backend/internal/features/points"
	"github.com/diorama3d/diorama/backend/internal/features/scalars"
	"github.com/diorama3d/diorama/backend/internal/features/secondsample"
	"github.com/diorama3d/diorama/backend/internal/features/sensors"
	"github.com/diorama3d/diorama/backend/internal/features/shadowonly"
	"github.com/diorama3d/diorama/backend/internal/features/shadows"
	"github.com/diorama3d/diorama/backend/internal/features/skins"
	"github.com/diorama3d/diorama/backend/internal/features/smalltriangles"
	"github.com/diorama3d/diorama/backend/internal/features/tonemap"
	"github.com/diorama3d/diorama/backend/internal/features/transparency"
)

// newFeatures lists the features, in the order in which they are called and their WGSL is joined.
func (b *Backend) newFeatures(cache *Cache) []feature.Feature {
	lit := lights.New(b.tree, b.assets, b.shaders, b.gpu, &b.report)
	repeated := instances.New(b.tree)
	cut := clipping.New(b.tree, b.assets, b.shaders, b.gpu, &b.report)
	poses := skins.New(b.tree, b.shaders)
	var (
		panoramas *ibl.Cache
		levels    *detail.Cache
	)
	if cache != nil {
		panoramas, levels = &cache.panoramas, &cache.levels
	}
	return []feature.Feature{
		b.extensions.Feature(),
		lit.Feature(),
		tonemap.New(b.shaders, &b.report),
		filtering.New(b.shaders),
		environment.New(b.tree, b.shaders, b.gpu, &b.report, panoramas),
		secondsample.New(&b.cameras, b.assets, b.emitter.Targets, b.gpu),
		cut.Feature(),
		edges.New(b.tree, b.shaders, b.gpu, &b.report),
		grid.New(&b.cameras, b.shaders, &b.report),
		ambientocclusion.New(b.assets, &b.layout, b.emitter.Targets, b.shaders),
		shadowonly.New(b.shaders),
		depthshading.New(&b.layout, b.emitter.Targets, b.shaders),
		scalars.New(b.tree, b.shaders, &b.report),
		glass.New(b.assets, &b.layout, b.emitter.Targets, b.shaders),
		materials.New(b.shaders),
		transparency.New(b.tree, b.assets, b.emitter.Targets, b.shaders),
		detail.New(b.tree, b.assets, &b.layout, b.gpu, levels, &b.frame.waiting),
		occlusion.New(b.tree, b.assets),
		shadows.New(lit, &b.cameras, b.assets, b.emitter.Targets, b.log, b.shaders, b.gpu, &b.report),
		outlines.New(b.tree, &b.layout, b.emitter.Targets, b.gpu),
		sensors.New(&b.cameras, b.assets, b.emitter.Targets, b.shaders, &b.report),
		smalltriangles.New(b.tree, b.assets, &b.layout, b.emitter.Targets, b.gpu),
		points.New(b.tree, b.gpu),
		lines.New(b.shaders, b.gpu),
		poses,
		cut.AfterPoses(poses),
		repeated.Feature(),
		particles.New(b.tree, repeated),
	}
}

// addFeature hands each stage its hooks.
func (b *Backend) addFeature(f feature.Feature) {
	b.features, b.meshHooks, b.modifiers = append(b.features, f), append(b.meshHooks, f.Meshes), append(b.modifiers, f.Bounds)
	b.setup.Hooks = append(b.setup.Hooks, f.Views)
	b.emitter.Hooks = b.setup.Hooks
	b.last.Join(f.Picks)
	if f.Raycast != nil {
		b.last.Raycasters = append(b.last.Raycasters, f.Raycast)
	}
}
