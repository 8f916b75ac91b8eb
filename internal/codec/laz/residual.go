package laz

import "unsafe"

// residuals has the models for the errors of a field's predictions. An error is coded as its
// size in bits, in a context that the field picks, and then as its place among those of that size.
type residuals struct {
	sizes  [22]*symbolModel
	places [32]*symbolModel
	// small tells apart 0 and 1, whose size counts as 0.
	small bitModel
}

// residual decodes the error of a field that is this many bits wide.
func (c *coder) residual(r *residuals, width, context uint32) (residual int32, size uint32) {
	const modelled = 8 // The lower bits of a place are noise.
	var place uint32
	switch size = c.symbol(&r.sizes[context], width+1); {
	case size == 0:
		return int32(c.bit(&r.small)), 0
	case size <= modelled:
		place = c.symbol(&r.places[size], 1<<size)
	case size < 32:
		place = c.symbol(&r.places[size], 1<<modelled) << (size - modelled)
		place |= c.raw(size - modelled)
	default:
		return -1 << 31, size
	}
	// The upper half of the places is for positive errors.
	negative := place>>((size-1)&31) - 1
	return int32(place + 1 - negative&(1<<(size&31))), size
}

// correct decodes a number from its prediction.
func correct[T uint8 | uint16 | int32 | uint32](c *coder, r *residuals, prediction T, context uint32) T {
	residual, _ := c.residual(r, 8*uint32(unsafe.Sizeof(prediction)), context)
	return prediction + T(residual)
}

// correct16 decodes a field of two bytes that is predicted to stay as it is.
func correct16(c *coder, r *residuals, field []byte, context uint32) {
	le.PutUint16(field, correct(c, r, le.Uint16(field), context))
}
