package laz

// These predictors are the first version's, which LASzip wrote until 2011.

type oldPoint struct {
	changes                           *symbolModel
	x, y, z, intensity, angle, source residuals
	// xSteps and ySteps are the last three, the newest first.
	xSteps, ySteps       [3]int32
	returns, class, user successor
}

// step adds a residual to the median of some steps, and makes that the newest.
func step(steps *[3]int32, residual int32) int32 {
	a, b, c := steps[0], steps[1], steps[2]
	*steps = [3]int32{max(min(a, b), min(max(a, b), c)) + residual, a, b}
	return steps[0]
}

func (p *oldPoint) decode(c *coder, field []byte) {
	const newSource, newUser, newAngle, newClass, newReturns, newIntensity = 1, 2, 4, 8, 16, 32
	dx, xSize := c.residual(&p.x, 32, 0)
	dy, ySize := c.residual(&p.y, 32, min(xSize, 19))
	move(field, step(&p.xSteps, dx), step(&p.ySteps, dy))
	size := (xSize + ySize) / 2
	le.PutUint32(field[8:], correct(c, &p.z, le.Uint32(field[8:]), min(size, 19)))

	changes := c.symbol(&p.changes, 64)
	if changes&newIntensity != 0 {
		correct16(c, &p.intensity, field[intensityAt:], 0)
	}
	if changes&newReturns != 0 {
		p.returns.decode(c, &field[returnsAt])
	}
	if changes&newClass != 0 {
		p.class.decode(c, &field[classAt])
	}
	if changes&newAngle != 0 {
		field[angleAt] = correct(c, &p.angle, field[angleAt], flag(size < 3))
	}
	if changes&newUser != 0 {
		p.user.decode(c, &field[userAt])
	}
	if changes&newSource != 0 {
		correct16(c, &p.source, field[sourceAt:], 0)
	}
}

type oldClock struct {
	pace
	unpaced, paced *symbolModel
	steps          residuals
}

func (t *oldClock) decode(c *coder, field []byte) {
	const mostSteps, far, same = 509, 510, 511
	var symbol uint32
	if t.step == 0 {
		symbol = [...]uint32{same, 1, far}[c.symbol(&t.unpaced, 3)]
	} else {
		symbol = c.symbol(&t.paced, same+1)
	}
	var step int32
	switch symbol {
	case same:
	case far:
		le.PutUint64(field, c.raw64())
	case 0:
		step = correct(c, &t.steps, t.step/4, 2)
		t.outlier(step)
	case 1:
		step = correct(c, &t.steps, t.step, flag(t.step != 0))
		t.pace = pace{step: step}
	default:
		step = correct(c, &t.steps, int32(symbol)*t.step, 3+flag(symbol >= 10)+flag(symbol >= 50))
		if symbol == mostSteps {
			t.outlier(step)
		}
	}
	le.PutUint64(field, le.Uint64(field)+uint64(step))
}

type oldRGB struct {
	changes *symbolModel
	bytes   residuals
}

func (p *oldRGB) decode(c *coder, field []byte) {
	changes := c.symbol(&p.changes, 64)
	for i := range uint32(6) {
		if changes>>i&1 != 0 {
			field[i] = correct(c, &p.bytes, field[i], i)
		}
	}
}

// oldExtra has a model of sizes for each byte, which are more than residuals have contexts for.
type oldExtra struct {
	sizes []*symbolModel
	bytes residuals
}

func (p *oldExtra) decode(c *coder, field []byte) {
	for i := range p.sizes {
		p.bytes.sizes[0] = p.sizes[i]
		field[i] = correct(c, &p.bytes, field[i], 0)
		p.sizes[i] = p.bytes.sizes[0]
	}
}
