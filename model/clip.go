package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/lookup"
	"github.com/go-gl/mathgl/mgl64"
)

// Clip is tracks that play together. It never changes, so any number of entities,
// scenes and goroutines can share it. The zero Clip moves nothing.
type Clip struct {
	name     string
	duration float64
	tracks   []Track
}

// NewClip returns a clip with copies of the tracks, or the reason why one is not valid.
func NewClip(name string, tracks ...Track) (*Clip, error) {
	c := &Clip{name: name, tracks: slices.Clone(tracks)}
	for i := range c.tracks {
		t := &c.tracks[i]
		if err := t.check(); err != nil {
			return nil, fmt.Errorf("clip %.40q: track %d, of %.40q: %w", name, i, t.Target, err)
		}
		t.Times, t.Values = slices.Clone(t.Times), slices.Clone(t.Values)
		if t.Property == Rotation && t.Interpolation != Cubic {
			for q := range slices.Chunk(t.Values, 4) {
				normalize((*[4]float64)(q))
			}
		}
		c.duration = max(c.duration, t.Times[len(t.Times)-1])
	}
	return c, nil
}

// Name returns what the clip is called, which may be "".
func (c *Clip) Name() string { return c.name }

// Duration returns the seconds from zero to the clip's last key.
func (c *Clip) Duration() float64 { return c.duration }

// Tracks returns the clip's tracks, which are shared and must not be written to.
func (c *Clip) Tracks() []Track { return slices.Clip(c.tracks) }

// Clip returns the first of the model's clips with this name or, failing that, the one
// at this index, written in decimal. The error lists those that there are.
func (m *Model) Clip(nameOrIndex string) (*Clip, error) {
	var names []string
	for _, c := range m.Clips {
		names = append(names, c.name)
	}
	i, err := lookup.NameOrIndex("clip", "the model", names, nameOrIndex)
	if err != nil {
		return nil, err
	}
	return m.Clips[i], nil
}

// Property is what a track changes.
type Property uint8

// The properties, with the numbers that make one value.
const (
	Position Property = iota // x, y, z
	Rotation                 // a quaternion's x, y, z, w
	Scale                    // x, y, z
	Weights                  // one for each morph target
)

// Interpolation is how a track passes from one key to the next.
type Interpolation uint8

// The interpolations.
const (
	// Linear goes at an even pace. A rotation takes the shorter way, so keep its keys
	// under half a turn apart.
	Linear Interpolation = iota
	// Step holds each value until the next key.
	Step
	// Cubic is a Hermite spline. Each key has three values: the slope on arriving, per
	// second, the value itself, and the slope on leaving.
	Cubic
)

// Track is one property of one target over time. Before its first key and after its
// last, it holds their values.
type Track struct {
	// Target is the name of what it moves. With no Node either, "" is the entity that
	// the clip is played on.
	Target string
	// Node, if not nil, is preferred to the name wherever there is a copy of it.
	Node *Node

	Property      Property
	Interpolation Interpolation
	// Times are the keys' seconds, in order.
	Times []float64
	// Values are the keys' numbers, end to end.
	Values []float64
}

// PositionTrack returns a linear track with one position for each time.
func PositionTrack(target string, times []float64, positions ...mgl64.Vec3) Track {
	return vectorTrack(target, Position, times, positions)
}

// ScaleTrack returns a linear track with one scale for each time.
func ScaleTrack(target string, times []float64, scales ...mgl64.Vec3) Track {
	return vectorTrack(target, Scale, times, scales)
}

func vectorTrack(target string, property Property, times []float64, vectors []mgl64.Vec3) Track {
	t := Track{Target: target, Property: property, Times: times}
	for _, v := range vectors {
		t.Values = append(t.Values, v[:]...)
	}
	return t
}

// RotationTrack returns a linear track with one rotation for each time.
func RotationTrack(target string, times []float64, rotations ...mgl64.Quat) Track {
	t := Track{Target: target, Property: Rotation, Times: times}
	for _, q := range rotations {
		t.Values = append(t.Values, q.X(), q.Y(), q.Z(), q.W)
	}
	return t
}

// WeightsTrack returns a linear track with one list of morph weights for each time.
// Short lists are filled up with zeros.
func WeightsTrack(target string, times []float64, weights ...[]float64) Track {
	width := 0
	for _, list := range weights {
		width = max(width, len(list))
	}
	t := Track{Target: target, Property: Weights, Times: times, Values: make([]float64, width*len(weights))}
	for i, list := range weights {
		copy(t.Values[i*width:], list)
	}
	return t
}

// Width returns how many numbers make one of the track's values.
func (t *Track) Width() int {
	switch t.Property {
	case Rotation:
		return 4
	case Weights:
		return len(t.Values) / max(t.valueCount(), 1)
	}
	return 3
}

func (t *Track) valueCount() int {
	if t.Interpolation == Cubic {
		return 3 * len(t.Times)
	}
	return len(t.Times)
}

func (t *Track) check() error {
	switch width := t.Width(); {
	case t.Property > Weights || t.Interpolation > Cubic:
		return fmt.Errorf("property %d or interpolation %d does not exist", t.Property, t.Interpolation)
	case len(t.Times) == 0 || width == 0 || len(t.Values) != width*t.valueCount():
		return fmt.Errorf("%d numbers do not make the %d values that %d times need", len(t.Values), t.valueCount(), len(t.Times))
	}
	for i, time := range t.Times {
		if time*0 != 0 || i > 0 && time < t.Times[i-1] {
			return fmt.Errorf("time %d is %g, but times must be finite and in order", i, time)
		}
	}
	if i := slices.IndexFunc(t.Values, func(v float64) bool { return v*0 != 0 }); i >= 0 {
		return fmt.Errorf("value %d holds %g, which is not finite", i/t.Width(), t.Values[i])
	}
	return nil
}

// Sample writes the value at a time into the first [Track.Width] numbers of value.
// The track must be one of a [Clip]'s. It does not allocate.
func (t *Track) Sample(seconds float64, value []float64) {
	width := t.Width()
	value = value[:width]
	key, span, share := t.locate(seconds)
	switch {
	case t.Interpolation == Cubic:
		hermite(value, t.Values[(3*key+1)*width:], span, share)
		if t.Property == Rotation {
			normalize((*[4]float64)(value))
		}
	case t.Interpolation == Step || share == 0:
		copy(value, t.Values[key*width:])
	case t.Property == Rotation:
		affine.Slerp((*[4]float64)(value), (*[4]float64)(t.Values[4*key:]), (*[4]float64)(t.Values[4*key+4:]), share)
	default:
		from, to := t.Values[key*width:], t.Values[(key+1)*width:]
		for i := range value {
			value[i] = from[i] + share*(to[i]-from[i])
		}
	}
}

// locate returns the last key that is not after seconds, the time from it to the next,
// and the share of that which has passed. Outside the keys, the share is zero.
func (t *Track) locate(seconds float64) (key int, span, share float64) {
	times, last := t.Times, len(t.Times)-1
	if !(seconds >= times[0]) {
		return 0, 0, 0
	}
	if seconds >= times[last] {
		return last, 0, 0
	}
	// Most keys are evenly spaced, and then a guess saves the search.
	key = min(max(int((seconds-times[0])/(times[last]-times[0])*float64(last)), 0), last-1)
	if seconds < times[key] || seconds >= times[key+1] {
		key, _ = slices.BinarySearch(times, math.Nextafter(seconds, math.Inf(1)))
		key--
	}
	span = times[key+1] - times[key]
	return key, span, (seconds - times[key]) / span
}

// hermite reads a key's value and leaving slope, then the next's arriving slope and value.
func hermite(value, numbers []float64, span, share float64) {
	if share == 0 {
		copy(value, numbers)
		return
	}
	width, left := len(value), 1-share
	ease, leaving, arriving := share*share*(3-2*share), span*share*left*left, -span*share*share*left
	for i := range value {
		value[i] = numbers[i] + ease*(numbers[3*width+i]-numbers[i]) + leaving*numbers[width+i] + arriving*numbers[2*width+i]
	}
}

// normalize makes a unit quaternion of q, and no rotation of zero.
func normalize(q *[4]float64) {
	if length := mgl64.Vec4(*q).Len(); length > 0 && length <= math.MaxFloat64 {
		*q = mgl64.Vec4(*q).Mul(1 / length)
	} else {
		*q = [4]float64{3: 1}
	}
}
