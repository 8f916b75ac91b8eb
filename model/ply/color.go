package ply

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/mesh"
)

// palette reads the colours of an element.
type palette struct {
	// channels are the properties of red, green and blue, or nil.
	channels []int
	value    scalar
}

func paletteOf(e *element) palette {
	channels := e.findAll("red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue")
	if channels == nil {
		return palette{}
	}
	return palette{channels, e.properties[channels[0]].value}
}

// read returns a colour as it was written, for decode.
func (p palette) read(r *record) asset.Color {
	c := r.vector(p.channels)
	for i, v := range c {
		// Writers call unsigned values signed, and so the bright half comes out negative.
		if v < 0 && (p.value == int8s || p.value == int16s) {
			c[i] += math.Ldexp(1, 8*p.value.bytes())
		}
	}
	return asset.RGB(float32(c[0]), float32(c[1]), float32(c[2]))
}

// decode converts all of the element's colours in place, since only together do they tell their scale.
func (p palette) decode(colors []asset.Color) {
	full := float32(math.MaxUint8)
	switch peak := mesh.Peak(colors); {
	case p.value >= float32s:
		full = mesh.RealScale(peak)
	case p.value.bytes() > 1:
		full = mesh.WholeScale(peak)
	}
	for i, c := range colors {
		colors[i] = mesh.SRGB(c.R, c.G, c.B, full)
	}
}
