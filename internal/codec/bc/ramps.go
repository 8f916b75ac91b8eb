package bc

// setColors decodes two colours and a 2-bit index for each texel. In BC1 the colours'
// order may make the last index stand for a texel with no colour, which is blank.
func (t *texels) setColors(block uint64, bc1 bool, blank uint32) {
	a, b := uint16(block), uint16(block>>16)
	ar, ag, ab := widen565(a)
	br, bg, bb := widen565(b)
	palette := [4]uint32{rgb(ar, ag, ab), rgb(br, bg, bb)}
	if bc1 && a <= b {
		palette[2], palette[3] = rgb((ar+br)/2, (ag+bg)/2, (ab+bb)/2), blank
	} else {
		palette[2] = rgb((2*ar+br)/3, (2*ag+bg)/3, (2*ab+bb)/3)
		palette[3] = rgb((ar+2*br)/3, (ag+2*bg)/3, (ab+2*bb)/3)
	}
	indices := block >> 32
	for i := 0; i < len(t); i, indices = i+side, indices>>8 {
		row := t[i:][:side]
		row[0], row[1], row[2], row[3] = palette[indices&3], palette[indices>>2&3], palette[indices>>4&3], palette[indices>>6&3]
	}
}

func widen565(c uint16) (r, g, b uint32) {
	return widen(uint32(c>>11), 5), widen(uint32(c>>5&63), 6), widen(uint32(c&31), 5)
}

// widen makes eight bits of four or more, by repeating the highest.
func widen(v uint32, width uint8) uint32 {
	v <<= (8 - width) & 7
	return v | v>>(width&15)
}

func rgb(r, g, b uint32) uint32 { return r | g<<8 | b<<16 | opaque }

// setChannel decodes two values and a 3-bit index for each texel. The result is
// shifted into place beside the bits that are kept.
func (t *texels) setChannel(block uint64, signed bool, shift uint8, keep uint32) {
	ramp := rampOf(uint32(block&0xff), uint32(block>>8&0xff), signed)
	for i := range ramp {
		ramp[i] <<= shift & 31
	}
	indices := block >> 16
	for i := 0; i < len(t); i, indices = i+side, indices>>12 {
		row := t[i:][:side]
		row[0], row[1] = row[0]&keep|ramp[indices&7], row[1]&keep|ramp[indices>>3&7]
		row[2], row[3] = row[2]&keep|ramp[indices>>6&7], row[3]&keep|ramp[indices>>9&7]
	}
}

// rampOf returns the ends, and then six values between them, or four and the extremes.
func rampOf(a, b uint32, signed bool) [8]uint32 {
	if signed {
		a, b = a^0x80, b^0x80
	}
	six := a > b
	if signed {
		a, b = fromSigned(a), fromSigned(b)
	}
	if six {
		return [8]uint32{a, b, (6*a + b) / 7, (5*a + 2*b) / 7, (4*a + 3*b) / 7, (3*a + 4*b) / 7, (2*a + 5*b) / 7, (a + 6*b) / 7}
	}
	return [8]uint32{a, b, (4*a + b) / 5, (3*a + 2*b) / 5, (2*a + 3*b) / 5, (a + 4*b) / 5, 0, 255}
}

// fromSigned takes a value plus 128. Both -128 and -127 stand for -1.
func fromSigned(v uint32) uint32 { return ((max(v, 1)-1)*255 + 127) / 254 }
