package framegraph

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/plan"
)

// ShadowOptions say how shadows are drawn. Only lights with Shadows set cast them,
// and without such a light they cost nothing.
type ShadowOptions struct {
	// Size is the side of each map of a directional light: a power of two from 256 to
	// 8,192 texels, of 4 bytes each. Zero means 2,048.
	Size int
	// Cascades is the most maps, up to 4, that each directional light has, from fine near
	// the camera to coarse far from it. Zero means 4, or 3 with a Distance, or 1 with Bounds.
	Cascades int
	// Distance is how far from the camera they reach, in metres. Zero fits them to what is
	// around the camera, at any scale.
	Distance float64
	// Bounds, if not zero, is a box in the world that one map covers, wherever the camera
	// is. Any further Cascades are used while the camera is close to something.
	Bounds asset.Bounds

	// LampSize is the side of each map of a point or spot light: a power of two from 64
	// to Size. Zero means a quarter of Size.
	LampSize int
	// Lamps is how many of those lights, up to 32, cast at once: the nearest to the
	// camera. Zero means 8.
	Lamps int

	// Redraw has every map drawn afresh in each frame. Otherwise only the parts in which something
	// changed are, which gives the same picture.
	Redraw bool
}

func (o ShadowOptions) withDefaults() ShadowOptions {
	o.Size = cmp.Or(o.Size, 2048)
	o.LampSize, o.Lamps = cmp.Or(o.LampSize, o.Size/4), cmp.Or(o.Lamps, 8)
	switch {
	case o.Cascades != 0:
	case o.Bounds != (asset.Bounds{}):
		o.Cascades = 1
	case o.Distance != 0:
		o.Cascades = 3
	default:
		o.Cascades = 4
	}
	return o
}

func (o ShadowOptions) validate() error {
	powerOfTwo := func(n, least, most int) bool { return n >= least && n <= most && n&(n-1) == 0 }
	positive := func(x float64) bool { return x > 0 && x < math.MaxFloat32 }
	switch {
	case !powerOfTwo(o.Size, 256, 8192) || !powerOfTwo(o.LampSize, 64, o.Size):
		return fmt.Errorf("it needs powers of two for Size, from 256 to 8192, and LampSize, from 64 to Size, not %d and %d", o.Size, o.LampSize)
	case o.Cascades < 1 || o.Cascades > 4 || o.Lamps < 1 || o.Lamps > 32:
		return fmt.Errorf("it takes 1 to 4 Cascades and 1 to 32 Lamps, not %d and %d", o.Cascades, o.Lamps)
	case o.Distance != 0 && !positive(o.Distance) || o.Bounds != (asset.Bounds{}) && (o.Bounds.Empty() || !positive(o.Bounds.Size().Len())):
		return fmt.Errorf("its Distance and Bounds must be finite and not empty, not %g and %v", o.Distance, o.Bounds)
	}
	return nil
}

// Shadows has everything opaque cast shadows on what its children draw. It is a
// [CastShadows] of [Opaque], and then a [ReceiveShadows] of the children. Put it
// inside the Camera and the Viewport that the shadows should suit.
func Shadows(options ShadowOptions, children ...Node) Node {
	n := branch("Shadows", children, nil)
	n.expand = func(_ *resolver, at *place, children []Node) []Node {
		return []Node{CastShadows(at.Path, options, Opaque()).Named(""), ReceiveShadows(at.Path, children...).Named("")}
	}
	return n
}

// CastShadows runs its children once for each shadow map, as its light sees the
// scene, into a depth target of this name. They can filter and draw entities, and
// do nothing else.
func CastShadows(name string, options ShadowOptions, children ...Node) Node {
	options = options.withDefaults()
	return branch("CastShadows", children, func(r *resolver, s *place) error {
		if name == "" || r.plan.Target(name) != nil {
			return errors.New("it needs a name that no other target has")
		}
		r.plan.AddShadows(plan.ShadowMaps{ShadowOptions: plan.ShadowOptions(options), Name: name, Camera: s.Camera, Target: s.Target, Viewport: s.Viewport})
		s.Target, s.Layer, s.Offscreen, s.Viewport, s.Shadows = name, 0, true, plan.Whole(), ""
		s.Smoothed = false
		// Pushing casters back keeps a sloping surface out of its own shadow.
		s.State = asset.State{DepthBias: -1.5}
		return options.validate()
	}).Named(name)
}

// ReceiveShadows darkens what its children light, by the maps of an earlier [CastShadows].
func ReceiveShadows(name string, children ...Node) Node {
	return branch("ReceiveShadows", children, func(r *resolver, s *place) error {
		if s.Shadows = name; !r.plan.IsShadows(name) {
			return fmt.Errorf("no CastShadows before it is called %q", name)
		}
		return nil
	}).Named(name)
}

const skySource = `
@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    let direction = direction_at(in.uv);
    return vec4f(fogged(engine_displayed(sky(direction)), direction * 1e9), 1.0);
}`

// Sky shows the scene's Environment wherever nothing has written depth. Without one
// it does nothing. Put it before whatever blends.
func Sky() Node {
	material := asset.NewMaterial(asset.MaterialOptions{Name: "Sky", Effect: asset.EffectOf(asset.NewShader("Sky", skySource))})
	return running("Sky", plan.DrawScreen, material, func(_ *resolver, s *place) error {
		s.TechniqueKeys, s.PassKeys, s.Shadows, s.Sky = nil, nil, "", true
		s.State = s.State.Over(asset.State{DepthTest: asset.LessOrEqual})
		return nil
	})
}
