package draco

import "context"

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
