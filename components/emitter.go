package components

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// maxParticles is how many of one emitter may be alive at once.
const maxParticles = 1 << 22

// Emitter draws this entity's [Drawable] once for each of its particles, instead of
// once; on an entity with none, those of its descendants, as [Instances] does.
//
// A particle is a function of the seed, its index and the time, so nothing is
// simulated. All of it is in the entity's space: particles move with the entity, unless
// they are LeftBehind, and changing a field changes those already in flight. Its zero fields
// are filled in by each update, so it can be set again; to start afresh, give a Start.
type Emitter struct {
	Seed uint64
	// Start is the scene's time at which the first is born. Zero means when the
	// component is added.
	Start float64
	// Rate is how many are born each second, and Count how many in all, with zero
	// for no end. With a Count alone all are born at once; with neither, Rate is 100.
	Rate  float64
	Count int
	// Life is the most seconds that one lasts; each lasts at least half. Zero means 1.
	Life float64

	// Each is born within Radius of the origin, moving at Velocity plus up to Spread
	// in any direction.
	Radius, Spread float64
	Velocity       mgl64.Vec3
	// Gravity accelerates it, and Drag slows it by a factor of e in 1/Drag seconds.
	Gravity mgl64.Vec3
	Drag    float64

	// Size scales the mesh at birth, and changes evenly to EndSize. Zero means 1 for Size.
	Size, EndSize float64
	// Color tints it at birth, and changes evenly to EndColor. Zero means white for
	// Color, and Color for EndColor.
	Color, EndColor asset.Color

	// LeftBehind has each keep the place, rotation and scale that the entity had in the world at
	// its birth, as smoke does. Gravity is then along the world's axes.
	LeftBehind bool
	// Inherit is the share of the entity's velocity that one that is LeftBehind is born with.
	Inherit float64
}

// WithDefaults returns e with its zero fields filled in, but for Start.
func (e Emitter) WithDefaults() Emitter {
	if e.Rate == 0 && e.Count == 0 {
		e.Rate = 100
	}
	e.Life, e.Size, e.Color = cmp.Or(e.Life, 1), cmp.Or(e.Size, 1), cmp.Or(e.Color, asset.White())
	e.EndColor = cmp.Or(e.EndColor, e.Color)
	return e
}

// Validate says why e cannot be drawn, or returns nil.
func (e Emitter) Validate() error {
	sum := e.Start + e.Rate + e.Life + e.Radius + e.Spread + e.Velocity.Len() + e.Gravity.Len() + e.Drag + e.Size + e.EndSize + e.Inherit
	if sum*0 != 0 || min(e.Rate, e.Life, e.Drag, e.Size, e.EndSize) < 0 || e.Count < 0 {
		return fmt.Errorf("its emitter needs finite numbers, and no negative rate, count, life, drag or size: %+v", e)
	}
	if (e.Count == 0 || e.Count > maxParticles) && (e.Rate*e.Life > maxParticles || e.Rate == 0 && e.Count > 0) {
		return fmt.Errorf("its emitter would have over %d particles at once", maxParticles)
	}
	return nil
}

// End returns the time by which the last particle has died, which may be infinite.
func (e Emitter) End() float64 {
	if e.Count == 0 && e.Rate > 0 {
		return math.Inf(1)
	}
	return e.Born(max(e.Count-1, 0)) + e.Life
}

// Born returns the time at which a particle is.
func (e *Emitter) Born(index int) float64 {
	if e.Rate == 0 {
		return e.Start
	}
	return e.Start + float64(index)/e.Rate
}

// Alive returns the range of the indices of the particles that may be alive at a time.
func (e Emitter) Alive(time float64) (first, end int) {
	if time < e.Start || time >= e.End() {
		return 0, 0
	}
	if e.Rate == 0 {
		return 0, e.Count
	}
	bornBy := func(t float64) int { return int(mgl64.Clamp((t-e.Start)*e.Rate+1, 0, float64(cmp.Or(e.Count, 1<<52)))) }
	return bornBy(time - e.Life), bornBy(time)
}

// Particle returns one particle at a time, in the entity's space. Its size is zero unless it is alive.
func (e *Emitter) Particle(index int, time float64) (position mgl64.Vec3, size float64, color asset.Color) {
	return e.ParticleFrom(nil, mgl64.Vec3{}, index, time)
}

// ParticleFrom is [Emitter.Particle] for one that was left behind, in the world: at its birth the
// entity had this place there, and this velocity. A nil place is the origin, at rest.
func (e *Emitter) ParticleFrom(place *Transform, velocity mgl64.Vec3, index int, time float64) (position mgl64.Vec3, size float64, color asset.Color) {
	var source rand.PCG
	source.Seed(e.Seed, uint64(index)*0x9e3779b97f4a7c15)
	random := func() float64 { return float64(source.Uint64()>>11) / (1 << 53) }
	inBall := func() mgl64.Vec3 {
		for {
			if v := (mgl64.Vec3{2*random() - 1, 2*random() - 1, 2*random() - 1}); v.LenSqr() <= 1 {
				return v
			}
		}
	}
	age := time - e.Born(index)
	spent := age / (e.Life * (1 - random()/2))
	if !(spent >= 0 && spent < 1) {
		return position, 0, color
	}
	// These are the integrals of the velocity's decay, once and twice.
	coasted, fallen := age, age*age/2
	if e.Drag*age > 1e-6 {
		coasted = -math.Expm1(-e.Drag*age) / e.Drag
		fallen = (age - coasted) / e.Drag
	}
	position = inBall().Mul(e.Radius).Add(e.Velocity.Add(inBall().Mul(e.Spread)).Mul(coasted))
	if place != nil {
		var m affine.Matrix
		m.Compose(&place.Position, &place.Rotation, &place.Scale)
		position[0], position[1], position[2] = m.Apply(position[0], position[1], position[2])
		position = position.Add(velocity.Mul(e.Inherit * coasted))
	}
	position = position.Add(e.Gravity.Mul(fallen))
	mix := func(from, to float32) float32 { return from + (to-from)*float32(spent) }
	color = asset.Color{R: mix(e.Color.R, e.EndColor.R), G: mix(e.Color.G, e.EndColor.G), B: mix(e.Color.B, e.EndColor.B), A: mix(e.Color.A, e.EndColor.A)}
	return position, e.Size + (e.EndSize-e.Size)*spent, color
}
