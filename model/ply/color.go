package ply

import (
	"context"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/mesh"
)

// palette reads the colours of an element.
type palette struct {
	// channels are the properties of red, green, blue and any alpha, or nil.
	channels []int
	// value is the type of the colours, or none if they are known to run to 1.
	value, alphaValue scalar
}

func paletteOf(e *element) palette {
	channels := e.findAll("red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue")
	if channels == nil {
		return palette{}
	}
	p := palette{channels: channels, value: e.properties[channels[0]].value}
	if alpha := e.findAll("alpha", "diffuse_alpha", "red green blue a", "r g b a"); alpha != nil {
		p.channels = append(p.channels, alpha[len(alpha)-1])
		p.alphaValue = e.properties[p.channels[3]].value
	}
	return p
}

// unsigned returns a channel's value. Writers call unsigned types signed, and so the bright half comes out negative.
func (s scalar) unsigned(v float64) float32 {
	if v < 0 && (s == int8s || s == int16s) {
		v += float64(int(1) << (8 * s.bytes()))
	}
	return float32(v)
}

// fullScale returns the value that means all, among those of this type up to a peak.
func (s scalar) fullScale(peak func() float32) float32 {
	switch {
	case s == none:
		return 1
	case s >= float32s:
		return mesh.RealScale(peak())
	case s.bytes() > 1:
		return mesh.WholeScale(peak())
	}
	return math.MaxUint8
}

// appendAll appends the colours of a record's run as they were written, for decode.
func (p palette) appendAll(to []asset.Color, r *record) []asset.Color {
	red, green, blue := r.columns(p.channels)
	for values := r.run; len(values) > 0; values = values[len(r.values):] {
		c := asset.RGB(p.value.unsigned(values[red]), p.value.unsigned(values[green]), p.value.unsigned(values[blue]))
		if p.alphaValue != none {
			c.A = p.alphaValue.unsigned(values[r.starts[p.channels[3]]])
		}
		to = append(to, c)
	}
	return to
}

// decode converts all of the element's colours in place, since only together do they tell their scale.
func (p palette) decode(ctx context.Context, colors []asset.Color) error {
	var alphaScale func(float32) float32
	if p.alphaValue != none {
		alphaScale = func(peak float32) float32 { return p.alphaValue.fullScale(func() float32 { return peak }) }
	}
	return mesh.DecodeColors(ctx, colors, p.value.fullScale(func() float32 { return mesh.Peak(colors) }), alphaScale)
}
