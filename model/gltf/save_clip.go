package gltf

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// target returns the node that a track moves, as a scene would find it, or nil.
func (t *tree) target(track *model.Track) *model.Node {
	switch {
	case t.rootOf[track.Node] != nil:
		return track.Node
	case track.Node == nil && track.Target == "":
		return t.top
	}
	return t.named[track.Target]
}

// readTargets notes the nodes that clips need: the top, and parents for those that move far out.
func (w *writer) readTargets() {
	for _, clip := range w.model.Clips {
		for _, track := range clip.Tracks() {
			node := w.tree.target(&track)
			w.tree.needsTop = w.tree.needsTop || node == w.tree.top
			if _, shifted := w.shifts[node]; !shifted && track.Property == model.Position && slices.ContainsFunc(track.Values, roundsBadly) {
				var start mgl64.Vec3
				track.Sample(0, start[:])
				w.shifts[node] = cellOf(start)
			}
		}
	}
}

func (w *writer) addClips() error {
	for _, clip := range w.model.Clips {
		if err := w.ctx.Err(); err != nil {
			return err
		}
		if a := w.animation(clip); len(a.Channels) > 0 {
			push(&w.doc.Animations, a)
		} else {
			w.warn("clips that move nothing are left out, such as %s", label("clip", clip.Name()))
		}
	}
	return nil
}

func (w *writer) animation(clip *model.Clip) animationJSON {
	type slot struct {
		node     whole
		property model.Property
	}
	a, channels := animationJSON{Name: clip.Name()}, map[slot]int{}
	// A channel may not repeat, and the last track is the one that a pose shows.
	for _, track := range slices.Backward(clip.Tracks()) {
		node := w.tree.target(&track)
		for _, moved := range w.holders(node, track.Property) {
			if channels[slot{moved.index, track.Property}]++; channels[slot{moved.index, track.Property}] > 1 {
				w.warn("of tracks that move the same thing only the last is kept, as in %s", label("clip", clip.Name()))
				continue
			}
			var c channelJSON
			c.Target.Node, c.Target.Path = &moved.index, trackPaths[track.Property]
			a.Channels, a.Samplers = append(a.Channels, c), append(a.Samplers, w.keysOf(fromZero(track), moved.targets, w.shifts[node]))
		}
	}
	slices.Reverse(a.Channels)
	slices.Reverse(a.Samplers)
	for i := range a.Channels {
		a.Channels[i].Sampler = whole(i)
	}
	return a
}

// holders returns the file's nodes that have a node's property. The weights of one that draws
// nothing are those of its descendants, as in a scene.
func (w *writer) holders(node *model.Node, property model.Property) (found []morphedNode) {
	switch {
	case node == nil:
		return nil
	case property != model.Weights:
		return []morphedNode{{index: w.nodes[node]}}
	case len(node.Drawables) > 0:
		return w.morphed[node]
	}
	for below := range (&model.Model{Roots: node.Children}).Nodes() {
		found = append(found, w.morphed[below]...)
	}
	return found
}

// fromZero returns a track whose keys before zero, which glTF forbids, are replaced by one at zero.
func fromZero(t model.Track) model.Track {
	if t.Times[0] >= 0 {
		return t
	}
	first, _ := slices.BinarySearch(t.Times, math.SmallestNonzeroFloat64)
	key := make([]float64, t.Width())
	t.Sample(0, key)
	if t.Interpolation == model.Cubic {
		const moment = 1e-7
		slope := make([]float64, len(key))
		t.Sample(moment, slope)
		for i := range slope {
			slope[i] = (slope[i] - key[i]) / moment
		}
		key = slices.Concat(slope, key, slope)
	}
	t.Times, t.Values = slices.Concat([]float64{0}, t.Times[first:]), slices.Concat(key, t.Values[first*len(key):])
	return t
}

// keysOf writes a track's keys, for a mesh with this many targets or a node that is shifted so far.
func (w *writer) keysOf(t model.Track, targets int, shift mgl64.Vec3) keysJSON {
	from := t.Width()
	if t.Interpolation == model.Cubic && len(t.Times) == 1 { // A spline needs two.
		t.Interpolation, t.Values = model.Linear, t.Values[from:2*from]
	}
	width := from
	if t.Property == model.Weights {
		width = targets
	}
	values, value := make([]float32, 0, len(t.Values)/from*width), make([]float64, width)
	for i := range len(t.Values) / from {
		copy(value, t.Values[i*from:][:from])
		if isSlope := t.Interpolation == model.Cubic && i%3 != 1; !isSlope {
			w.adjust(value, t.Property, shift)
		}
		for _, number := range value {
			values = append(values, float32(number))
		}
	}
	times, input := risingTimes(t.Times), accessorOf("SCALAR", float)
	input.Min, input.Max = []float64{float64(times[0])}, []float64{float64(times[len(times)-1])}
	output := accessorOf(valueTypes[t.Property], float)
	if t.Property != model.Weights {
		output.Count = whole(len(values) / width)
	}
	return keysJSON{Input: w.storeKeys("times", input, times), Output: w.storeKeys(output.Type, output, values), Interpolation: interpolations[t.Interpolation]}
}

func (w *writer) adjust(value []float64, property model.Property, shift mgl64.Vec3) {
	switch property {
	case model.Position:
		if copy(value, new(mgl64.Vec3(value).Sub(shift))[:]); slices.ContainsFunc(value, roundsBadly) {
			w.warn("clips that travel many kilometres lose precision, as glTF keeps their keys in float32")
		}
	case model.Rotation:
		q := unitRotation(mgl64.Quat{V: mgl64.Vec3(value), W: value[3]})
		copy(value, []float64{q.X(), q.Y(), q.Z(), q.W})
	}
}

// risingTimes parts those that are equal in float32. The last of them keeps its time, as its value
// is the one that shows then.
func risingTimes(seconds []float64) []float32 {
	times, next := make([]float32, len(seconds)), float32(math.Inf(1))
	for i, t := range slices.Backward(seconds) {
		times[i] = max(min(float32(t), math.Nextafter32(next, -1)), 0)
		next = times[i]
	}
	for i := 1; i < len(times) && times[i] <= times[i-1]; i++ {
		times[i] = math.Nextafter32(times[i-1], 1)
	}
	return times
}

// storeKeys writes the same numbers once, since tracks mostly share their times, and copies of a model all their keys.
func (w *writer) storeKeys(use string, a accessorJSON, numbers []float32) *whole {
	const loadedBytes = 8
	numbers = w.finite(numbers)
	key := use + string(arrays.Cast[byte](numbers))
	index, known := w.keys[key]
	if !known || !w.mayOmit(loadedBytes*len(numbers)) {
		index = store(w, a, 0, numbers)
		w.keys[key] = index
	}
	return &index
}
