package draco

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
