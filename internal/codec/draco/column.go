package draco

import (
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// layout is how the values of some attributes belong to points.
type layout struct {
	count task[int]
	// walk is nil, and ofPoints gives nil, if there is a value for each point in turn.
	walk     task[*walk]
	ofPoints task[[]int32]
}

func pointByPoint(points int) *layout {
	return &layout{count: ready(points), ofPoints: ready[[]int32](nil)}
}

// coding is how an attribute's values are stored.
type coding int

const (
	verbatim coding = iota
	integers
	quantized
	octahedral
)

// column is an attribute on its way out of the stream.
type column struct {
	Attribute
	*layout
	name   string
	coding coding

	// stored has verbatim values.
	stored []byte
	// numbers gives the integers of any others. Value i starts at i × stride.
	numbers task[[]int32]
	stride  int
	// bias is added to each component of an integer value, if it is not nil.
	bias []int32
	// A quantized component is its origin, plus its number of steps.
	origin []float32
	step   float32
	// octahedron is the grid of an octahedral one.
	octahedron octahedron
}

// columns reads groups of attributes, one for each layout.
func (d *decoder) columns(layouts []*layout) (all []*column) {
	groups := make([][]*column, len(layouts))
	for i, l := range layouts {
		groups[i] = d.describe(len(all))
		for _, c := range groups[i] {
			c.layout, c.coding = l, coding(d.choice("coding", int(octahedral)+1))
			if c.coding == integers && c.Type > Uint32 || c.coding >= quantized && c.Type != Float32 || c.coding == octahedral && c.Components != 3 {
				d.fail("%s cannot have coding %d", c.name, c.coding)
			}
		}
		all = append(all, groups[i]...)
	}
	var positions *column
	if i := slices.IndexFunc(all, func(c *column) bool { return c.Kind == Position }); i >= 0 {
		positions = all[i]
	}
	for _, group := range groups {
		for _, c := range group {
			d.values(c, positions)
		}
		for _, c := range group {
			if d.part = c.name; d.version >= v2_0 {
				d.scale(c)
			}
		}
	}
	return all
}

func (d *decoder) values(c, positions *column) {
	if d.err != nil {
		return
	}
	d.part = c.name
	count, err := c.count()
	if d.keep(err); c.coding == verbatim {
		c.stored = d.take(uint64(count) * uint64(c.Components*c.Type.Size()))
		return
	}
	if c.stride = c.Components; c.coding == octahedral {
		c.stride = 2
	}
	method, transform := d.method(c)
	if d.version < v2_0 {
		d.scale(c)
	}
	var corrections task[[]int32]
	if d.uint8() != 0 {
		corrections = d.numbers(count, c.stride)
	} else {
		corrections = d.plainNumbers(count*c.stride, d.between("size of a number", 1, 4))
	}
	restore := d.prediction(c, positions, count, method, transform)
	if d.err == nil {
		c.numbers = then(d, corrections, func(numbers []int32) ([]int32, error) { return numbers, restore(numbers) })
	}
}

// scale reads what turns an attribute's integers back into floats.
func (d *decoder) scale(c *column) {
	switch c.coding {
	case quantized:
		c.origin = make([]float32, c.Components)
		for i := range c.origin {
			c.origin[i] = d.float32()
		}
		extent := d.float32()
		c.step = extent / float32(int32(1)<<d.between("quantization bits", 1, maxBits)-1)
	case octahedral:
		c.octahedron = octahedronOf(d.between("quantization bits", 2, maxBits))
	}
}

const maxBits = 30

// finish gives each point its value of each attribute.
func (d *decoder) finish(columns []*column, points int) ([]Attribute, error) {
	tasks := make([]task[Attribute], len(columns))
	for i, c := range columns {
		if d.part = c.name; !d.afford(points, c.Components*c.Type.Size()) {
			return nil, d.err
		}
		tasks[i] = then(d, c.ofPoints, func(ofPoints []int32) (_ Attribute, err error) {
			v := values{ofPoints: ofPoints, stride: c.stride}
			if c.coding != verbatim {
				if v.numbers, err = c.numbers(); err != nil {
					return Attribute{}, err
				}
			}
			a, size := c.Attribute, c.Components*c.Type.Size()
			a.Data = arrays.Cast[byte](make([]uint64, (points*size+7)/8))[:points*size]
			return a, inAnyOrder(d.ctx, points, func(lo, hi int) { c.write(a.Data[lo*size:hi*size], &v, lo) })
		})
	}
	return all(tasks)
}

// values finds the value of a point.
type values struct {
	numbers, ofPoints []int32
	stride            int
}

func (v *values) index(point int) int {
	if v.ofPoints == nil {
		return point
	}
	return int(v.ofPoints[point])
}

func (v *values) of(point int) []int32 { return v.numbers[v.index(point)*v.stride:] }

// write fills out with the values of the points from one on.
func (c *column) write(out []byte, v *values, point int) {
	switch size := c.Components * c.Type.Size(); {
	case c.coding == verbatim:
		for ; len(out) > 0; out, point = out[size:], point+1 {
			copy(out[:size], c.stored[v.index(point)*size:])
		}
	case c.coding == quantized:
		dequantize(arrays.Cast[float32](out), v, point, c.origin, c.step)
	case c.coding == octahedral:
		normals := arrays.Cast[[3]float32](out)
		for i := range normals {
			c.octahedron.unitVector(&normals[i], v.of(point+i))
		}
	case c.Type.Size() == 1:
		narrow(out, v, point, c)
	case c.Type.Size() == 2:
		narrow(arrays.Cast[uint16](out), v, point, c)
	default:
		narrow(arrays.Cast[uint32](out), v, point, c)
	}
}

func dequantize(out []float32, v *values, point int, origin []float32, step float32) {
	for at := 0; at < len(out); at, point = at+len(origin), point+1 {
		from, to := v.of(point)[:len(origin)], out[at:][:len(origin)]
		for i, low := range origin {
			to[i] = float32(float32(from[i])*step) + low // The conversion forbids a fused multiply and add.
		}
	}
}

func narrow[T uint8 | uint16 | uint32](out []T, v *values, point int, c *column) {
	for at := 0; at < len(out); at, point = at+c.Components, point+1 {
		for i, number := range v.of(point)[:c.Components] {
			out[at+i] = T(number)
		}
		for i, bias := range c.bias {
			out[at+i] += T(bias)
		}
	}
}
