package gltf

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/model/internal/source"
)

// component is the type of one number in an accessor.
type component whole

const (
	signedByte    component = 5120
	unsignedByte  component = 5121
	signedShort   component = 5122
	unsignedShort component = 5123
	unsignedInt   component = 5125
	float         component = 5126
)

// size is in bytes, and zero for a type that does not exist.
func (c component) size() whole {
	switch c {
	case signedByte, unsignedByte:
		return 1
	case signedShort, unsignedShort:
		return 2
	case unsignedInt, float:
		return 4
	}
	return 0
}

func (c component) isUnsigned() bool {
	return c == unsignedByte || c == unsignedShort || c == unsignedInt
}

func (c component) unsigned(data []byte) uint32 {
	switch c {
	case unsignedByte:
		return uint32(data[0])
	case unsignedShort:
		return uint32(binary.LittleEndian.Uint16(data))
	}
	return binary.LittleEndian.Uint32(data)
}

// number reads a component. Normalised, integers run from 0 or -1 to 1.
func (c component) number(data []byte, normalized bool) float32 {
	var value, full float32
	switch c {
	case float:
		return math.Float32frombits(binary.LittleEndian.Uint32(data))
	case signedByte:
		value, full = float32(int8(data[0])), math.MaxInt8
	case signedShort:
		value, full = float32(int16(binary.LittleEndian.Uint16(data))), math.MaxInt16
	default:
		value, full = float32(c.unsigned(data)), float32(uint64(1)<<(8*c.size())-1)
	}
	if normalized {
		return max(value/full, -1)
	}
	return value
}

// elements is an accessor whose bounds have been checked. It decodes elements
// one by one, so a primitive pays only for those that it uses.
type elements struct {
	component    component
	normalized   bool
	width, count whole // components in an element, and elements
	// stored has a zero stride, over one element of zeros, for an accessor
	// without a buffer view.
	stored view
	// replaced are the rising indices of a sparse accessor's replacements.
	replaced     []uint32
	replacements view
}

func (e *elements) size() whole { return e.width * e.component.size() }

// at returns bytes that start with an element.
func (e *elements) at(index uint32) []byte {
	if len(e.replaced) > 0 {
		if i, ok := slices.BinarySearch(e.replaced, index); ok {
			return e.replacements.data[whole(i)*e.replacements.stride:]
		}
	}
	return e.stored.data[whole(index)*e.stored.stride:]
}

// packed returns all the elements, if they lie end to end as they would in memory.
func (e *elements) packed() []byte {
	if len(e.replaced) > 0 || e.stored.stride != e.size() {
		return nil
	}
	return e.stored.data
}

// vector returns an element, with 1 for the components that it lacks.
func (e *elements) vector(index uint32) [4]float32 {
	v, data, size := [4]float32{1, 1, 1, 1}, e.at(index), e.component.size()
	for i := range e.width {
		v[i] = e.component.number(data[i*size:], e.normalized)
	}
	return v
}

// accessor opens an accessor that must have one of these types.
func (l *loader) accessor(index whole, types ...string) (*elements, error) {
	return follow("accessors", l.doc.Accessors, index, func(a *accessorJSON) (*elements, error) {
		if !slices.Contains(types, a.Type) {
			return nil, fmt.Errorf("type is %.16q, want one of %v", a.Type, types)
		}
		if e := l.unpacked.accessors[index]; e != nil {
			return e, nil
		}
		return l.accessors.Get(index, func() (*elements, error) { return l.openAccessor(a) })
	})
}

// numbers decodes a whole accessor of a type, end to end. They must be finite.
func (l *loader) numbers(index whole, kind string) ([]float64, error) {
	e, err := l.accessor(index, kind)
	if err != nil {
		return nil, err
	}
	if err := l.geometryBudget.Spend(int64(e.count), 8*int64(e.width)); err != nil {
		return nil, fmt.Errorf("accessors[%d]: %w", index, err)
	}
	numbers := make([]float64, 0, e.count*e.width)
	for i := range uint32(e.count) {
		for data := range slices.Chunk(e.at(i)[:e.size()], int(e.component.size())) {
			number := e.component.number(data, e.normalized)
			if number*0 != 0 {
				return nil, fmt.Errorf("accessors[%d]: element %d holds %v, which is not finite", index, i, number)
			}
			numbers = append(numbers, float64(number))
		}
	}
	return numbers, nil
}

// widthOf returns the components in an element of a type, or zero for one that is never read.
func widthOf(kind string) whole {
	if kind == "MAT4" {
		return 16
	}
	return whole(1 + slices.Index([]string{"SCALAR", "VEC2", "VEC3", "VEC4"}, kind))
}

func (l *loader) openAccessor(a *accessorJSON) (e *elements, err error) {
	e = &elements{component: component(a.ComponentType), normalized: a.Normalized, width: widthOf(a.Type), count: a.Count}
	if e.component.size() == 0 {
		return nil, fmt.Errorf("componentType %d does not exist", a.ComponentType)
	}
	if a.Count > math.MaxUint32 {
		return nil, fmt.Errorf("count is %d, more than 32-bit indices can reach", a.Count)
	}
	if a.BufferView == nil {
		e.stored.data = make([]byte, e.size())
	} else if e.stored, err = l.span(*a.BufferView, a.ByteOffset, a.Count, e.size()); err != nil {
		return nil, err
	}
	if a.Sparse != nil {
		if err := l.openSparse(e, a.Sparse); err != nil {
			return nil, fmt.Errorf("sparse: %w", err)
		}
	}
	return e, nil
}

// span returns the part of a buffer view that holds count elements of a size,
// with its stride filled in.
func (l *loader) span(index, offset, count, size whole) (view, error) {
	v, err := l.view(index)
	if err != nil || count == 0 {
		return view{}, err
	}
	stride := cmp.Or(v.stride, size)
	if stride < size {
		return view{}, fmt.Errorf("its elements have %d bytes, but the byteStride of bufferViews[%d] is %d", size, index, stride)
	}
	end := offset + (count-1)*stride + size
	if end > whole(len(v.data)) {
		return view{}, fmt.Errorf("its %d elements end at byte %d, but bufferViews[%d] has %d", count, end, index, len(v.data))
	}
	return view{v.data[offset:end], stride}, nil
}

func (l *loader) openSparse(e *elements, s *sparseJSON) (err error) {
	if s.Indices.BufferView == nil || s.Values.BufferView == nil {
		return errors.New("indices and values each need a bufferView")
	}
	if e.replacements, err = l.span(*s.Values.BufferView, s.Values.ByteOffset, s.Count, e.size()); err != nil {
		return err
	}
	indices, err := l.openAccessor(&accessorJSON{
		BufferView: s.Indices.BufferView, ByteOffset: s.Indices.ByteOffset,
		ComponentType: s.Indices.ComponentType, Count: s.Count, Type: "SCALAR",
	})
	if err != nil {
		return err
	}
	if e.replaced, err = readIndices(indices, e.count, l.geometryBudget); err != nil {
		return err
	}
	for i := 1; i < len(e.replaced); i++ {
		if e.replaced[i] <= e.replaced[i-1] {
			return fmt.Errorf("indices must rise, but %d follows %d", e.replaced[i], e.replaced[i-1])
		}
	}
	return nil
}

// readIndices decodes a list of indices into something with this many elements.
func readIndices(e *elements, limit whole, room *source.Budget) ([]uint32, error) {
	if !e.component.isUnsigned() {
		return nil, fmt.Errorf("componentType is %d, but indices must be unsigned integers", e.component)
	}
	if e.stored.stride > e.size() {
		return nil, fmt.Errorf("byteStride is %d, but indices must be tightly packed", e.stored.stride)
	}
	if err := room.Spend(int64(e.count), indexBytes); err != nil {
		return nil, err
	}
	indices := arrays.Resized[uint32](nil, int(e.count))
	if stored := e.packed(); stored != nil && e.component == unsignedInt {
		copy(arrays.Cast[byte](indices), stored)
	} else {
		for i := range indices {
			indices[i] = e.component.unsigned(e.at(uint32(i)))
		}
	}
	for i, index := range indices {
		if whole(index) >= limit {
			return nil, fmt.Errorf("index %d is %d, out of range for %d elements", i, index, limit)
		}
	}
	return indices, nil
}
