package draco

import "context"

// The methods of prediction.
const (
	unpredicted          = -2
	byDifference         = 0
	byParallelogram      = 1
	byAllParallelograms  = 2
	byFloatTexCoords     = 3
	bySomeParallelograms = 4
	byTexCoords          = 5
	byFaceNormals        = 6
)

// The transforms, which make a value of a prediction and a correction.
const (
	wrapped            = 1
	onOctahedron       = 2
	onTurnedOctahedron = 3
)

func (d *decoder) method(c *column) (method, transform int) {
	if method = int(int8(d.uint8())); method == unpredicted {
		return method, 0
	}
	transform = d.uint8()
	switch forNormals := transform == onOctahedron || transform == onTurnedOctahedron; {
	case method < byDifference || method > byFaceNormals:
		d.fail("prediction method %d does not exist", method)
	case forNormals != (c.coding == octahedral) || !forNormals && transform != wrapped:
		d.fail("transform %d does not suit coding %d", transform, c.coding)
	case c.walk == nil || forNormals && method != byFaceNormals:
		method = byDifference // which stands in for any method that cannot be used
	case method == byAllParallelograms || method == byFloatTexCoords || method >= byTexCoords && d.version < v2_0:
		d.retired("prediction method")
	case method == byFaceNormals && !forNormals:
		d.fail("the encoder has spoilt these integer normals, as it does from level 7 up; encode them as floats")
	case method == byTexCoords && c.Components != 2:
		d.fail("it has %d components, but is predicted as texture coordinates", c.Components)
	}
	return method, transform
}

// prediction reads what a method needs, and returns what turns corrections into values, in place.
func (d *decoder) prediction(c, positions *column, count, method, transform int) func(numbers []int32) error {
	switch {
	case method == unpredicted:
		return func(numbers []int32) error {
			for i, n := range numbers {
				numbers[i] = signed(n)
			}
			return nil
		}
	case c.coding == octahedral:
		return d.normalPrediction(c, positions, count, method, transform)
	case method == byTexCoords:
		return d.texCoordPrediction(c, positions, count)
	case method == bySomeParallelograms:
		return d.creasePrediction(c, count)
	}
	p := d.predictor(c)
	return func(numbers []int32) (err error) {
		if p.numbers = numbers; method == byDifference {
			return inOrder(d.ctx, count, p.differences)
		}
		if p.walk, err = c.walk(); err != nil {
			return err
		}
		return inOrder(d.ctx, count, p.parallelograms)
	}
}

// predictor restores values whose corrections wrap around within their range.
type predictor struct {
	*walk
	numbers   []int32
	width     int
	low, high int32
}

func (d *decoder) predictor(c *column) *predictor {
	p := &predictor{width: c.Components, low: d.int32(), high: d.int32()}
	if p.low > p.high {
		d.fail("its range runs backwards, from %d to %d", p.low, p.high)
	}
	return p
}

func (p *predictor) value(i int32) []int32 { return p.numbers[int(i)*p.width:][:p.width] }

func (p *predictor) correct(predicted, correction int32) int32 {
	n := min(max(predicted, p.low), p.high) + signed(correction)
	if n > p.high {
		return n - (p.high - p.low + 1)
	}
	if n < p.low {
		return n + (p.high - p.low + 1)
	}
	return n
}

// follow predicts a value to be like an earlier one, or to be zero if that is none.
func (p *predictor) follow(i, earlier int32) {
	value := p.value(i)
	for k := range value {
		var predicted int32
		if earlier != none {
			predicted = p.numbers[int(earlier)*p.width+k]
		}
		value[k] = p.correct(predicted, value[k])
	}
}

func (p *predictor) differences(lo, hi int) error {
	for i := int32(lo); i < int32(hi); i++ {
		p.follow(i, i-1)
	}
	return nil
}

// parallelograms predicts each value from the triangle that the walk came from.
func (p *predictor) parallelograms(lo, hi int) error {
	for i := int32(lo); i < int32(hi); i++ {
		base := p.bases[i]
		if !base.precedes(i) {
			p.follow(i, i-1)
			continue
		}
		value, first, second, third := p.value(i), p.value(base.a), p.value(base.b), p.value(base.far)
		for k := range value {
			value[k] = p.correct(first[k]+second[k]-third[k], value[k])
		}
	}
	return nil
}

const maxParallelograms = 4

// creasePredictor predicts each value by the mean of the parallelograms around it, but for
// those that are marked as folding over a crease.
type creasePredictor struct {
	*predictor
	place
	// creases has the marks for the values with one parallelogram, those with two, and so on.
	creases [][]bool
}

func (d *decoder) creasePrediction(c *column, count int) func([]int32) error {
	at := d.place
	if d.version < v2_2 {
		d.choice("parallelogram mode", 1)
	}
	creases := make([]task[[]bool], maxParallelograms)
	for i := range creases {
		creases[i] = ready[[]bool](nil)
		if n := d.count("crease flags", v1_1, maxParallelograms*count); n > 0 {
			creases[i] = d.flags(n)
		}
	}
	p := &creasePredictor{predictor: d.predictor(c), place: at}
	return func(numbers []int32) (err error) {
		p.numbers = numbers
		if p.creases, err = all(creases); err != nil {
			return err
		}
		if p.walk, err = c.walk(); err != nil {
			return err
		}
		return p.restore(d.ctx)
	}
}

// fan is the parallelograms that can predict a value.
type fan struct {
	found [maxParallelograms]parallelogram
	count int32
}

func (p *creasePredictor) restore(ctx context.Context) error {
	// Finding them is most of the work, and needs no values, so it is shared out a block at a time.
	const block = 4 * grain
	fans := make([]fan, min(len(p.values), block))
	for first := 0; first < len(p.values); first += block {
		fans = fans[:min(block, len(p.values)-first)]
		err := inAnyOrder(ctx, len(fans), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				p.around(int32(first+i), &fans[i])
			}
		})
		if err != nil {
			return err
		}
		for i := range fans {
			if !p.average(int32(first+i), fans[i].found[:fans[i].count]) {
				return p.errorf("value %d lacks its crease flags", first+i)
			}
		}
	}
	return nil
}

// around finds the parallelograms of earlier values around one. It turns left from where
// the walk met the value, and if that leads to an open edge, right.
func (w *walk) around(i int32, f *fan) {
	first, base := w.corners[i], w.bases[i]
	f.found[0], f.count = base, oneIf(base.precedes(i))
	after, before := others(first)
	// Each triangle shares a vertex with the last, and the corner across their edge has its other one.
	for beside, shared := w.opposite[after], base.b; beside != none; {
		corner, ahead := others(beside)
		if corner == first {
			return
		}
		added := w.valueAt(beside)
		if max(uint32(shared), uint32(added)) < uint32(i) {
			f.add(w, i, corner, shared, added)
		}
		beside, shared = w.opposite[ahead], added
	}
	for beside, shared := w.opposite[before], base.a; beside != none; {
		ahead, corner := others(beside)
		added := w.valueAt(beside)
		if max(uint32(shared), uint32(added)) < uint32(i) {
			f.add(w, i, corner, shared, added)
		}
		beside, shared = w.opposite[ahead], added
	}
}

func (f *fan) add(w *walk, i, corner, a, b int32) {
	if across := w.opposite[corner]; across != none && f.count < maxParallelograms {
		far := w.valueAt(across)
		f.found[f.count] = parallelogram{a, b, far}
		f.count += oneIf(far < i)
	}
}

func (p *creasePredictor) average(i int32, found []parallelogram) bool {
	var used int32
	if len(found) > 0 {
		creases := &p.creases[len(found)-1]
		if len(*creases) < len(found) {
			return false
		}
		for k, crease := range (*creases)[:len(found)] {
			found[used] = found[k]
			used += oneIf(!crease)
		}
		*creases = (*creases)[len(found):]
	}
	if used == 0 {
		p.follow(i, i-1)
		return true
	}
	value := p.value(i)
	for k := range value {
		var sum int32
		numbers := p.numbers[k:]
		for _, f := range found[:used] {
			sum += numbers[int(f.a)*p.width] + numbers[int(f.b)*p.width] - numbers[int(f.far)*p.width]
		}
		value[k] = p.correct(sum/used, value[k])
	}
	return true
}
