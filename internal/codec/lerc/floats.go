package lerc

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Lossless floats are coded as a plane for each of their bytes, after one of these predictors.
const (
	predictNothing = iota
	predictFromLeft
	predictFromLeftAndAbove
)

// The codings of a plane.
const (
	planeHuffman = iota
	planeConstant
	planePlain
	planeRuns
)

// mostSums is the most times that a plane's bytes may have been replaced by their differences.
const mostSums = 5

func (r *Raster[T]) readFloats() {
	predictor := r.byte()
	if predictor > predictFromLeftAndAbove {
		r.fail("there is no predictor %d", predictor)
	}
	r.unpacker.highFirst = false
	r.words, r.symbols = arrays.Resized(r.words, len(r.Values)), arrays.Resized(r.symbols, len(r.Values))
	words, plane := r.words, r.symbols
	clear(words)
	for range r.kind.bytes() {
		index, sums := int(r.byte()), int(r.byte())
		if index >= r.kind.bytes() || sums > mostSums {
			r.fail("a plane of bytes is damaged")
		}
		if r.within(r.int32(), func() { r.readPlane(plane) }); r.err != nil {
			return
		}
		for from := min(sums, len(plane)) - 1; from >= 0; from-- {
			accumulate(plane[from:])
		}
		for i, b := range plane {
			words[i] |= uint64(b) << (8 * index & 63)
		}
	}
	r.unpredict(predictor)
	if r.kind == kindFloat64 {
		for i, word := range words {
			r.Values[i] = T(math.Float64frombits(word))
		}
		return
	}
	for i, word := range words {
		// The exponent has the top byte to itself, and the sign comes after it.
		w := uint32(word)
		r.Values[i] = T(math.Float32frombits(w&(1<<23-1) | w>>24<<23 | w>>23<<31))
	}
}

func accumulate(steps []byte) {
	var sum byte
	for i, step := range steps {
		sum += step
		steps[i] = sum
	}
}

func (r *Raster[T]) readPlane(into []byte) {
	switch coding := r.byte(); coding {
	case planeHuffman:
		r.huffman.read(&r.reader, &r.unpacker, into)
	case planeConstant, planePlain:
		r.run(into, len(into), coding == planeConstant)
	case planeRuns:
		for len(into) > 0 && r.err == nil {
			if n := int(r.byte()); n < 128 {
				into = r.run(into, n+1, false)
			} else {
				into = r.run(into, n-126, true)
			}
		}
	default:
		r.fail("a plane of bytes has no coding %d", coding)
	}
}

// unpredict adds each word's neighbours to it. No carry passes from the fraction to the bits above.
func (r *Raster[T]) unpredict(predictor byte) {
	if predictor == predictNothing {
		return
	}
	fraction, width := uint64(1<<52-1), r.Width
	if r.kind == kindFloat32 {
		fraction = 1<<23 - 1
	}
	if r.Depth > 1 {
		width = r.Depth // Each pixel counts as a row.
	}
	add := func(a, b uint64) uint64 { return (a+b)&fraction | (a&^fraction + b&^fraction) }
	var above []uint64
	for row := range slices.Chunk(r.words, width) {
		var sum uint64
		for i, word := range row {
			sum = add(sum, word)
			row[i] = sum
		}
		for i, word := range above {
			row[i] = add(row[i], word)
		}
		if predictor == predictFromLeftAndAbove {
			above = row
		}
	}
}
