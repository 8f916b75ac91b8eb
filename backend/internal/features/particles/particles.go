// Package particles is the feature that draws an Emitter's particles, as instances. Each is a
// function of the scene's time, so nothing is simulated and a snapshot needs no state.
package particles

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/features/instances"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// New returns the feature.
func New(tree *rendertree.Tree, repeater *instances.Repeater) feature.Feature {
	emitters := rendertree.NewModifying[components.Emitter](tree, rendertree.FromGroups)
	var now float64
	repeater.Sources = append(repeater.Sources, instances.Source{Scope: emitters.Scope, Animated: true, Fill: func(owner uint32, in *rendertree.Instances) error {
		return emit(emitters.Of(owner), now, in, tree.Pool)
	}})
	return feature.Feature{Apply: func(b *arbiter.Batch) {
		changes := arbiter.Emitters.In(b)
		emitters.Apply(changes)
		for n, e := range changes.Entities {
			*emitters.Of(e.Index()) = changes.Values[n].WithDefaults()
		}
		now = b.Clock.Time
	}}
}

func emit(e *components.Emitter, now float64, in *rendertree.Instances, pool *jobs.Pool) error {
	if err := e.Validate(); err != nil {
		return err
	}
	if !in.Generated {
		in.Instances, in.Generated = components.Instances{}, true
	}
	first, end := e.Alive(now)
	count := end - first
	in.First, in.Positions, in.Scales, in.Colors = first, arrays.Resized(in.Positions, count), arrays.Resized(in.Scales, count), arrays.Resized(in.Colors, count)
	pool.For(count, instances.Grain, func(lo, hi int) {
		for n := lo; n < hi; n++ {
			var size float64
			in.Positions[n], size, in.Colors[n] = e.Particle(first+n, now)
			in.Scales[n] = mgl64.Vec3{size, size, size}
		}
	})
	return nil
}
