package laz

// predictor decodes a part of a record, which holds its last value and gets the next.
type predictor interface {
	decode(c *coder, field []byte)
}

// rgb predicts the low and the high bytes of a colour apart. Green is expected
// to change as red did, and blue as both did.
type rgb struct {
	changes *symbolModel
	bytes   [6]*symbolModel
}

func (p *rgb) decode(c *coder, field []byte) {
	const red, green, blue, notGrey = 0, 2, 4, 1 << 6
	color := (*[6]byte)(field)
	changes := c.symbol(&p.changes, 128)
	last := *color
	for half := range uint32(2) {
		if changes>>(red+half)&1 != 0 {
			color[red+half] += c.byte(&p.bytes[red+half])
		}
	}
	if changes&notGrey == 0 {
		color[green], color[green+1], color[blue], color[blue+1] = color[red], color[red+1], color[red], color[red+1]
		return
	}
	for half := range uint32(2) {
		r, g, b := red+half, green+half, blue+half
		change := int32(color[r]) - int32(last[r])
		if changes>>g&1 != 0 {
			color[g] = c.byte(&p.bytes[g]) + clampByte(int32(last[g])+change)
		}
		if changes>>b&1 != 0 {
			change = (change + int32(color[g]) - int32(last[g])) / 2
			color[b] = c.byte(&p.bytes[b]) + clampByte(int32(last[b])+change)
		}
	}
}

func clampByte(v int32) uint8 { return uint8(min(max(v, 0), 255)) }

type infrared struct {
	changes *symbolModel
	bytes   [2]*symbolModel
}

func (p *infrared) decode(c *coder, field []byte) {
	changes := c.symbol(&p.changes, 4)
	for half := range p.bytes {
		if changes>>half&1 != 0 {
			field[half] += c.byte(&p.bytes[half])
		}
	}
}

// extra predicts that each of some bytes stays as it is.
type extra []*symbolModel

func (p extra) decode(c *coder, field []byte) {
	for i := range p {
		field[i] += c.byte(&p[i])
	}
}

// waveform predicts where a point's waveform is stored, and the line that it lies along.
type waveform struct {
	descriptor *symbolModel
	// move is how the last offset followed from the one before.
	move                    uint32
	moves                   [4]*symbolModel
	step                    int32
	steps, size, peak, line residuals
}

func (p *waveform) decode(c *coder, field []byte) {
	const offsetAt, sizeAt, peakAt, lineAt = 1, 9, 13, 17
	const adjacent, near, far = 1, 2, 3
	field[0] = c.byte(&p.descriptor)
	offset := le.Uint64(field[offsetAt:])
	switch p.move = c.symbol(&p.moves[p.move], 4); p.move {
	case adjacent:
		offset += uint64(le.Uint32(field[sizeAt:]))
	case near:
		p.step = correct(c, &p.steps, p.step, 0)
		offset += uint64(p.step)
	case far:
		offset = c.raw64()
	}
	le.PutUint64(field[offsetAt:], offset)
	correct32 := func(r *residuals, at, context uint32) {
		le.PutUint32(field[at:], correct(c, r, le.Uint32(field[at:]), context))
	}
	correct32(&p.size, sizeAt, 0)
	correct32(&p.peak, peakAt, 0)
	for axis := range uint32(3) {
		correct32(&p.line, lineAt+4*axis, axis)
	}
}
