package xyz

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/diorama3d/diorama/model/internal/cloud"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/stream"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/x448/float16"
)

// rows are those of one block.
type rows struct {
	signal, noise          []point
	lines, lost, announced int
	// wide counts the points whose colours do not fit a byte.
	wide int
	peak float32
}

// values are those of one row, by role.
type values [roleCount]float64

func (v *values) unpack(rgb uint64) {
	v[red], v[green], v[blue] = float64(rgb>>16&0xff), float64(rgb>>8&0xff), float64(rgb&0xff)
}

func (t *table) parse(b *stream.Block, r *rows) error {
	*r = rows{signal: r.signal[:0], noise: r.noise[:0]}
	number := b.First - 1
	var v values
	for line := range bytes.Lines(b.Data) {
		number++
		if t.isBlank(line) || isComment(line) && t.roles[0] != hexColor {
			continue
		}
		var err error
		if number >= t.first {
			if err = t.read(line, &v); err == nil && !t.isNoData(v[z]) && r.add(&v) {
				continue
			}
		}
		switch {
		case t.counted && t.count(line) >= 0:
			r.announced += t.count(line)
		case number < t.first || isComment(bytes.TrimSpace(line)) || t.isHeader(line):
		case err == nil:
			r.lost++
		case bytes.Count(line, []byte{'"'})%2 == 1:
			return fmt.Errorf("line %d: a cell in quotes has a line break; take that out", number)
		default:
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	r.lines = number + 1 - b.First
	return nil
}

// isBlank allows for a spreadsheet's empty row, a Markdown fence, DOS's end mark and no-break spaces.
func (t *table) isBlank(line []byte) bool {
	for _, c := range line {
		switch c {
		case '"', ',', ';', '|', '`', 0xc2, 0xa0:
		default:
			if c > ' ' {
				return false
			}
		}
	}
	return true
}

// isNoData finds the heights that stand for none in a grid that is saved as points.
func (t *table) isNoData(height float64) bool {
	return height < lowestGround && !t.deep && slices.Contains(noData, height)
}

const lowestGround = -9000

var noData = []float64{-9999, -32767, -32768, -99999}

// isHeader finds it again, in files that have been joined.
func (t *table) isHeader(line []byte) bool {
	return bytes.Equal(bytes.Trim(line, " \r\n\ufeff"), bytes.Trim(t.header, " \r\n"))
}

// add fails for a point that is not finite.
func (r *rows) add(v *values) bool {
	p := point{position: mgl64.Vec3{v[x], v[y], v[z]}}
	if !mesh.Finite(p.position) {
		return false
	}
	const highestHalf = 65504
	for c, level := range v[red : blue+1] {
		if level > 0 {
			level := float32(min(level, highestHalf))
			p.RGB[c], r.peak = float16.Fromfloat32(level).Bits(), max(r.peak, level)
		}
	}
	if v[red] > math.MaxUint8 || v[green] > math.MaxUint8 || v[blue] > math.MaxUint8 {
		r.wide++
	}
	if math.Abs(v[intensity]) <= math.MaxFloat32 {
		p.Intensity = float32(v[intensity])
	}
	if v[class] > 0 && v[class] <= math.MaxUint8 {
		p.Class = uint8(v[class])
	}
	if cloud.IsNoise(p.Class) {
		r.noise = append(r.noise, p)
	} else {
		r.signal = append(r.signal, p)
	}
	return true
}

func (t *table) read(line []byte, v *values) (err error) {
	at, mark := 0, t.decimal
	if mark == t.separator { // Fractions are then in quotes.
		mark = math.MaxUint8
	}
	for i, r := range t.roles {
		if at == len(line) {
			return fmt.Errorf("it has %d of the %d columns; the file may be truncated", i, len(t.roles))
		}
		number, end, plain := stream.Decimal(line, t.skipBlanks(line, at), mark)
		if plain {
			end, plain = t.after(line, end)
		}
		if plain && r < hexColor {
			v[r], at = number, end
		} else if at, err = t.readField(line, at, r, v); err != nil {
			return fmt.Errorf("column %d: %w", i+1, err)
		}
	}
	if at < len(line) && !t.ragged {
		if field, _ := t.cut(line, at); t.isNumber(field) {
			return fmt.Errorf("it has more numbers than the %d columns of the other points", len(t.roles))
		}
	}
	return nil
}

// readField reads one that is not a plain number.
func (t *table) readField(line []byte, at int, r role, v *values) (next int, err error) {
	field, next := t.cut(line, at)
	switch r {
	case unread:
	case hexColor:
		rgb, err := strconv.ParseUint(string(bytes.TrimPrefix(field, []byte("#"))), 16, 24)
		if err != nil && len(field) > 0 {
			return 0, fmt.Errorf("%.32q is not a colour such as #ff8800", field)
		}
		v.unpack(rgb)
	case packedColor:
		rgb, _ := t.number(field)
		v.unpack(uint64(int64(rgb)))
	default:
		var ok bool
		if v[r], ok = t.number(field); !ok {
			return 0, fmt.Errorf("%.32q is not a number, where %q marks decimals", field, t.decimal)
		}
	}
	return next, nil
}
