package tiff

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

type sampleType struct{ format, bits int }

var little = binary.LittleEndian

// unpack turns a row's bytes into samples, and undoes the predictor.
func (c *cursor) unpack() {
	size := c.sampleBytes()
	switch {
	case c.predictor == predictFloat:
		// Bytes are differences, and a row holds every number's most significant byte first, whatever the file's byte order.
		accumulate(c.raw, 1, c.stride())
		gatherPlanes(c.samples, c.raw, size)
		return
	case c.bits%8 != 0:
		widen(c.samples, c.raw, uint(c.bits))
	case c.order == binary.BigEndian && size > 1:
		for sample := range slices.Chunk(c.samples, size) {
			slices.Reverse(sample)
		}
	}
	if c.predictor == predictHorizontal {
		accumulate(c.samples, size, c.stride())
	}
}

// accumulate adds to each number of a size the one that is a stride before it.
func accumulate(data []byte, size, stride int) {
	step := size * stride
	for first := 0; first < step; first += size {
		var sum uint64
		switch size {
		case 1:
			for i := first; i < len(data); i += step {
				sum += uint64(data[i])
				data[i] = byte(sum)
			}
		case 2:
			for i := first; i < len(data); i += step {
				sum += uint64(little.Uint16(data[i : i+2]))
				little.PutUint16(data[i:i+2], uint16(sum))
			}
		case 4:
			for i := first; i < len(data); i += step {
				sum += uint64(little.Uint32(data[i : i+4]))
				little.PutUint32(data[i:i+4], uint32(sum))
			}
		default:
			for i := first; i < len(data); i += step {
				sum += little.Uint64(data[i : i+8])
				little.PutUint64(data[i:i+8], sum)
			}
		}
	}
}

func gatherPlanes(samples, planes []byte, size int) {
	count := len(planes) / size
	if size == 4 {
		a, b, c, d := planes[:count], planes[count:][:count], planes[2*count:][:count], planes[3*count:][:count]
		for i := range a {
			little.PutUint32(samples[4*i:4*i+4], uint32(a[i])<<24|uint32(b[i])<<16|uint32(c[i])<<8|uint32(d[i]))
		}
		return
	}
	for plane := range size {
		for i, b := range planes[plane*count:][:count] {
			samples[i*size+size-1-plane] = b
		}
	}
}

// widen gives whole bytes to samples of under 16 bits, which are stored with their highest bit first.
func widen(samples, packed []byte, bits uint) {
	var held, count uint
	for i := 0; i < len(samples); i++ {
		for ; count < bits; count += 8 {
			held, packed = held<<8|uint(packed[0]), packed[1:]
		}
		count -= bits
		sample := held >> count & (1<<bits - 1)
		if samples[i] = byte(sample); bits > 8 {
			i++
			samples[i] = byte(sample >> 8)
		}
	}
}

// band is one of a row's bands: its pixel i has size bytes at data[i*step].
type band struct {
	data       []byte
	size, step int
}

// at returns a sample of one or two bytes.
func (b band) at(i int) int {
	if b.size == 1 {
		return int(b.data[i*b.step])
	}
	return int(little.Uint16(b.data[i*b.step:]))
}

// values has a loop of its own for each of the usual types, since reading spends much of its time here.
func (b band) values(t sampleType, into []float64) {
	data, step := b.data, b.step
	switch {
	case t == sampleType{formatFloat, 32}:
		for i := range into {
			into[i] = float64(math.Float32frombits(little.Uint32(data[i*step : i*step+4])))
		}
	case t == sampleType{formatSigned, 16}:
		for i := range into {
			into[i] = float64(int16(little.Uint16(data[i*step : i*step+2])))
		}
	case t.format == formatUnsigned && b.size <= 2:
		for i := range into {
			into[i] = float64(b.at(i))
		}
	default:
		for i := range into {
			var sample [8]byte
			copy(sample[:], data[i*step:][:b.size])
			into[i] = t.number(little.Uint64(sample[:]))
		}
	}
}

// number returns the value of a sample's bits.
func (t sampleType) number(sample uint64) float64 {
	switch {
	case t.format == formatSigned:
		return float64(int64(sample<<(64-t.bits)) >> (64 - t.bits))
	case t.format == formatUnsigned:
		return float64(sample)
	case t.bits == 32:
		return float64(math.Float32frombits(uint32(sample)))
	case t.bits == 16:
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
