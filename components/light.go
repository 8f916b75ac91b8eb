package components

import (
	"cmp"
	"math"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

// DirectionalLight is light from far away, like the sun's. Only the first four in a
// scene cast shadows. A scene with no light of any kind is lit by a default sun and sky.
type DirectionalLight struct {
	// Direction is the way the light travels, in the entity's own space. Zero
	// means the entity's front, -Z, or, for an entity with no Transform, down
	// at a slant.
	Direction mgl64.Vec3
	// Color is the light's colour. Zero means white.
	Color asset.Color
	// Lux is its strength: π shows a matte surface that faces the light in its
	// own colour. Zero means 2.5.
	Lux float32
	// Shadows has it cast them, in views under the frame graph's Shadows node.
	Shadows bool
	// Source, if not zero, names the sun that this is a copy of. Of all with one Source, only
	// the first that is not hidden shines. A model's instances share theirs.
	Source uint64
	// Angle is how wide its disc looks, in radians, up to 1. Its shadows soften with distance from
	// their casters, the more the wider it is. The real sun's is 0.0093, and zero keeps them sharp.
	Angle float64
}

// WithDefaults returns l with its zero fields filled in, as for an entity with
// no Transform.
func (l DirectionalLight) WithDefaults() DirectionalLight {
	l.Direction = cmp.Or(l.Direction, mgl64.Vec3{-2, -6, -3}.Mul(1.0/7))
	l.Color = cmp.Or(l.Color, asset.White())
	l.Lux = cmp.Or(l.Lux, 2.5)
	return l
}

// PointLight shines in all directions from the entity's origin. Its scale makes no
// difference. A pixel pays only for the lights that reach it, so keep Range short.
type PointLight struct {
	// Color is the light's colour. Zero means white.
	Color asset.Color
	// Candela is its strength: the lux that it gives at one metre. Zero means 10.
	Candela float32
	// Range is the distance, in metres, by which it has faded out. While it is zero,
	// that is where the light falls to a thousandth of a lux.
	Range float64
	// Shadows has it cast them, at the cost of six more views of the scene.
	Shadows bool
	// Radius is that of its bulb, in metres, which softens its shadows as a sun's Angle does.
	Radius float64
}

// WithDefaults returns l with its zero fields filled in.
func (l PointLight) WithDefaults() PointLight {
	l.Color, l.Candela = cmp.Or(l.Color, asset.White()), cmp.Or(l.Candela, 10)
	return l
}

// SpotLight is a [PointLight] confined to a cone around the entity's front, -Z.
type SpotLight struct {
	Color   asset.Color
	Candela float32
	Range   float64
	// Inner and Outer are the angles from the cone's axis, in radians, between which
	// the light fades out. Outer is at most π/2, and zero means π/4.
	Inner, Outer float64
	// Shadows has it cast them, at the cost of one more view, or of six if Outer is over 60°.
	Shadows bool
	Radius  float64
}

// WithDefaults returns l with its zero fields filled in.
func (l SpotLight) WithDefaults() SpotLight {
	l.Color, l.Candela, l.Outer = cmp.Or(l.Color, asset.White()), cmp.Or(l.Candela, 10), cmp.Or(l.Outer, math.Pi/4)
	return l
}

// AmbientLight is light from all around, fading from the sky, +Y, to the
// ground. A matte surface shows its own colour times the light that it faces.
// Several add up. The zero value means soft daylight.
type AmbientLight struct {
	Sky asset.Color
	// Ground is the light from below. Zero means the same as Sky.
	Ground asset.Color
}

// WithDefaults returns l with its zero fields filled in.
func (l AmbientLight) WithDefaults() AmbientLight {
	if l == (AmbientLight{}) {
		return AmbientLight{Sky: asset.RGB(0.36, 0.39, 0.45), Ground: asset.RGB(0.15, 0.14, 0.12)}
	}
	l.Ground = cmp.Or(l.Ground, l.Sky)
	return l
}

// Environment lights the scene with a picture of its surroundings, which turns with
// the entity. The frame graph's Sky node shows it. A scene may have one.
type Environment struct {
	// Panorama is the picture. Nil means a clear day's [asset.Sky].
	Panorama *asset.Panorama
	// Strength multiplies its light. Zero means 1.
	Strength float32
}

var clearDay = sync.OnceValue(func() *asset.Panorama { return asset.Sky(asset.SkyOptions{}) })

// WithDefaults returns e with its zero fields filled in.
func (e Environment) WithDefaults() Environment {
	if e.Strength = cmp.Or(e.Strength, 1); e.Panorama == nil {
		e.Panorama = clearDay()
	}
	return e
}

// Fog fades surfaces, and the sky, with their distance from the eye. A scene may have one.
type Fog struct {
	// Color is what they fade to. Zero means a pale grey.
	Color asset.Color
	// Distance is the metres over which a surface keeps 1/e, or 37%, of its own
	// colour. Zero means 100.
	Distance float64
	// Height is the metres of climb over which the fog thins to 37%, from the entity's
	// origin along +Y. While it is zero the fog is even, and hides the sky.
	Height float64
}

// WithDefaults returns f with its zero fields filled in.
func (f Fog) WithDefaults() Fog {
	f.Color, f.Distance = cmp.Or(f.Color, asset.RGB(0.6, 0.65, 0.7)), cmp.Or(f.Distance, 100)
	return f
}
