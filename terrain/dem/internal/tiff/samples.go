package tiff

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// unpack turns a row's bytes into samples, and undoes the predictor.
func (c *cursor) unpack() {
	if c.predictor == predictFloat {
		c.unpackPlanes()
		return
	}
	c.unpackNumbers()
	if c.predictor == predictHorizontal {
		stride, mask := c.stride(), uint64(math.MaxUint64)>>(64-c.bits)
		for i := stride; i < len(c.samples); i++ {
			c.samples[i] = (c.samples[i] + c.samples[i-stride]) & mask
		}
	}
}

func (c *cursor) unpackNumbers() {
	raw, samples, size := c.raw, c.samples, c.bits
	switch size {
	case 16:
		for i := range samples {
			samples[i] = uint64(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	case 32:
		for i := range samples {
			samples[i] = uint64(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	case 64:
		for i := range samples {
			samples[i] = binary.LittleEndian.Uint64(raw[8*i:])
		}
	default:
		for i := range samples {
			samples[i] = uint64(raw[i*size/8] << (i * size % 8) >> (8 - size))
		}
		return
	}
	if c.order == binary.BigEndian {
		for i, sample := range samples {
			samples[i] = bits.ReverseBytes64(sample) >> (64 - size)
		}
	}
}

// unpackPlanes undoes the floating-point predictor: bytes are differences, and a row
// holds every number's most significant byte first, whatever the file's byte order.
func (c *cursor) unpackPlanes() {
	raw, samples, stride := c.raw, c.samples, c.stride()
	for i := stride; i < len(raw); i++ {
		raw[i] += raw[i-stride]
	}
	clear(samples)
	for ; len(raw) > 0; raw = raw[len(samples):] {
		for i, b := range raw[:len(samples)] {
			samples[i] = samples[i]<<8 | uint64(b)
		}
	}
}

// number returns the value of a sample's bits.
func (l *Layout) number(sample uint64) float64 {
	switch {
	case l.format == formatSigned:
		return float64(int64(sample<<(64-l.bits)) >> (64 - l.bits))
	case l.format == formatUnsigned:
		return float64(sample)
	case l.bits == 32:
		return float64(math.Float32frombits(uint32(sample)))
	case l.bits == 16:
		return float64(float16.Frombits(uint16(sample)).Float32())
	}
	return math.Float64frombits(sample)
}

// noData returns the number that marks a void, or NaN, which no sample equals. Blank is the
// sample that a sparse file leaves out: that number, or else zero.
func (l *Layout) noData() (v float64, blank uint64) {
	text := l.text(tagGDALNoData)
	if text == "" {
		return math.NaN(), 0
	}
	// Some writers use their locale's decimal comma.
	v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if lower := strings.ToLower(text); strings.Contains(lower, "nan") || strings.Contains(lower, "#in") {
		v = math.NaN()
	} else if err != nil && !math.IsInf(v, 0) {
		l.err = fmt.Errorf("the nodata value %.40q is not a number", text)
	}
	switch {
	case l.format != formatFloat:
		if blank = uint64(int64(v)) & (math.MaxUint64 >> (64 - l.bits)); l.number(blank) != v {
			return v, 0
		}
	case l.bits == 32:
		blank = uint64(math.Float32bits(float32(v)))
	case l.bits == 16:
		blank = uint64(float16.Fromfloat32(float32(v)).Bits())
	default:
		blank = math.Float64bits(v)
	}
	return l.number(blank), blank
}
