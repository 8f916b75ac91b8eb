// Package particles is the feature that draws an Emitter's particles, as instances. Each is a
// function of the scene's time, and of the trail that the scene keeps for an emitter that leaves them
// behind. So nothing is simulated, and a snapshot needs no state of the backend's.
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
	past := trails{}
	repeater.Sources = append(repeater.Sources, instances.Source{Scope: emitters.Scope, Animated: true, Fill: func(owner uint32, in *rendertree.Instances) error {
		return emit(emitters.Of(owner), past[owner], now, in, tree.Pool)
	}})
	return feature.Feature{Apply: func(b *arbiter.Batch) {
		changes := arbiter.Emitters.In(b)
		emitters.Apply(changes)
		for n, e := range changes.Entities {
			*emitters.Of(e.Index()) = changes.Values[n].WithDefaults()
		}
		past.apply(arbiter.Trails.In(b))
		now = b.Clock.Time
	}}
}

func emit(e *components.Emitter, past trail, now float64, in *rendertree.Instances, pool *jobs.Pool) error {
	if err := e.Validate(); err != nil {
		return err
	}
	if !in.Generated {
		in.Instances, in.Generated = components.Instances{}, true
	}
	first, end := e.Alive(now)
	count := end - first
	in.First, in.Positions, in.Scales, in.Colors = first, arrays.Resized(in.Positions, count), arrays.Resized(in.Scales, count), arrays.Resized(in.Colors, count)
	// An emitter has no trail until its first update.
	if in.InWorld, in.Rotations = e.LeftBehind && len(past) > 0, in.Rotations[:0]; in.InWorld {
		in.Rotations = arrays.Resized(in.Rotations, count)
		pool.For(count, instances.Grain, func(lo, hi int) { leaveBehind(e, past, now, in, lo, hi) })
		return nil
	}
	pool.For(count, instances.Grain, func(lo, hi int) {
		for n := lo; n < hi; n++ {
			var size float64
			in.Positions[n], size, in.Colors[n] = e.Particle(first+n, now)
			in.Scales[n] = mgl64.Vec3{size, size, size}
		}
	})
	return nil
}

// leaveBehind places some of the particles in the world.
func leaveBehind(e *components.Emitter, past trail, now float64, in *rendertree.Instances, lo, hi int) {
	var place components.Transform
	poses := past.from(e.Born(in.First + lo))
	for n := lo; n < hi; n++ {
		var size float64
		velocity := poses.at(e.Born(in.First+n), &place)
		in.Positions[n], size, in.Colors[n] = e.ParticleFrom(&place, velocity, in.First+n, now)
		in.Rotations[n], in.Scales[n] = place.Rotation, place.Scale.Mul(size)
	}
}
