package wire

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"reflect"
	"sync"
	"unsafe"
)

// coder writes and reads values of one type, as their difference from a base.
// Reflection builds it once, so a new field travels with no code written for it.
type coder struct {
	// zero points to the type's zero value.
	zero unsafe.Pointer
	// same compares bits, so that a NaN is itself and 0 is not −0.
	same func(a, b unsafe.Pointer) bool
	put  func(w *writer, v, base unsafe.Pointer)
	// get finds the base at v, and replaces it with the value. It never writes to what the base points to.
	get func(r *reader, v unsafe.Pointer)
}

// coders holds a *coder for each reflect.Type.
var coders sync.Map

// typed is the coder of T.
type typed[T any] struct{ *coder }

func coderFor[T any]() typed[T] { return typed[T]{coderOf(reflect.TypeFor[T]())} }

func (c typed[T]) equal(a, b *T) bool { return c.same(unsafe.Pointer(a), unsafe.Pointer(b)) }

func (c typed[T]) write(w *writer, v, base *T) { c.put(w, unsafe.Pointer(v), unsafe.Pointer(base)) }

func (c typed[T]) read(r *reader, v *T) { c.get(r, unsafe.Pointer(v)) }

// write and read are for values that have no base.
func write[T any](w *writer, v *T) {
	c := coderFor[T]()
	c.put(w, unsafe.Pointer(v), c.zero)
}

func read[T any](r *reader, v *T) {
	*v = *new(T)
	coderFor[T]().read(r, v)
}

// Append encodes a value made of numbers, strings, and structs, arrays, slices and
// pointers of them. Fields that are not exported are left out.
func Append[T any](to []byte, v *T) []byte {
	w := writer{data: to}
	write(&w, v)
	return w.data
}

// Parse decodes what [Append] made. The value shares no memory with data.
func Parse[T any](data []byte, v *T) error {
	r := reader{data: data}
	if read(&r, v); len(r.data) > 0 {
		r.fail(errUnknown)
	}
	return r.err
}

func coderOf(t reflect.Type) *coder {
	if c, ok := coders.Load(t); ok {
		return c.(*coder)
	}
	c := compile(t)
	if c.zero = reflect.New(t).UnsafePointer(); flat(t) {
		size := int(t.Size())
		c.same = func(a, b unsafe.Pointer) bool {
			return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
		}
	}
	coders.Store(t, c)
	return c
}

// flat reports whether t's memory is the same on every machine: sized numbers, with no gaps.
func flat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Int32, reflect.Int64, reflect.Float32, reflect.Float64:
		return true
	case reflect.Array:
		return flat(t.Elem())
	case reflect.Struct:
		var size uintptr
		for field := range t.Fields() {
			if size += field.Type.Size(); !field.IsExported() || !flat(field.Type) {
				return false
			}
		}
		return size == t.Size() && size > 0
	default:
		return false
	}
}

func compile(t reflect.Type) *coder {
	switch t.Kind() {
	case reflect.Bool:
		return scalar(func(w *writer, v bool) { w.uint(bit(v)) }, func(r *reader) bool { return r.mask(1) == 1 })
	case reflect.Uint8:
		return unsigned[uint8]()
	case reflect.Uint16:
		return unsigned[uint16]()
	case reflect.Uint32:
		return unsigned[uint32]()
	case reflect.Uint64:
		return unsigned[uint64]()
	case reflect.Int:
		return signed[int]()
	case reflect.Int32:
		return signed[int32]()
	case reflect.Int64:
		return signed[int64]()
	case reflect.Float32:
		return memory(4)
	case reflect.Float64:
		return memory(8)
	case reflect.String:
		return scalar(func(w *writer, v string) { w.data = append(binary.AppendUvarint(w.data, uint64(len(v))), v...) },
			func(r *reader) string { return string(r.bytes(r.count())) })
	case reflect.Struct:
		return record(fieldsOf(t))
	case reflect.Array:
		return array(t)
	case reflect.Slice:
		return slice(t)
	case reflect.Pointer:
		return pointer(t.Elem())
	default:
		panic(fmt.Sprintf("wire: cannot encode a %v", t))
	}
}

func bit(on bool) uint64 {
	if on {
		return 1
	}
	return 0
}

func scalar[T comparable](put func(*writer, T), get func(*reader) T) *coder {
	return &coder{
		same: func(a, b unsafe.Pointer) bool { return *(*T)(a) == *(*T)(b) },
		put:  func(w *writer, v, _ unsafe.Pointer) { put(w, *(*T)(v)) },
		get:  func(r *reader, v unsafe.Pointer) { *(*T)(v) = get(r) },
	}
}

func unsigned[T uint8 | uint16 | uint32 | uint64]() *coder {
	return scalar(func(w *writer, v T) { w.uint(uint64(v)) }, func(r *reader) T { return T(r.mask(8 * int(unsafe.Sizeof(T(0))))) })
}

func signed[T int | int32 | int64]() *coder {
	return scalar(func(w *writer, v T) { w.uint(zigzag(int64(v))) }, func(r *reader) T { return T(unzigzag(r.mask(8 * int(unsafe.Sizeof(T(0)))))) })
}

// memory copies a flat value as it is.
func memory(size int) *coder {
	return &coder{
		put: func(w *writer, v, _ unsafe.Pointer) { w.data = append(w.data, unsafe.Slice((*byte)(v), size)...) },
		get: func(r *reader, v unsafe.Pointer) { copy(unsafe.Slice((*byte)(v), size), r.bytes(size)) },
	}
}

// member is a field of a struct, or an element of an array.
type member struct {
	*coder
	offset uintptr
}

func fieldsOf(t reflect.Type) (members []member) {
	for field := range t.Fields() {
		if field.IsExported() {
			members = append(members, member{coderOf(field.Type), field.Offset})
		}
	}
	return members
}

func array(t reflect.Type) *coder {
	if t.Elem().Kind() == reflect.Uint8 {
		return memory(t.Len())
	}
	members := make([]member, t.Len())
	for i := range members {
		members[i] = member{coderOf(t.Elem()), uintptr(i) * t.Elem().Size()}
	}
	return record(members)
}

// record writes a mask of the members that differ from the base, and then those.
func record(members []member) *coder {
	if len(members) > 64 {
		panic("wire: a struct or an array has more than 64 parts")
	}
	return &coder{
		same: func(a, b unsafe.Pointer) bool {
			for _, m := range members {
				if !m.same(unsafe.Add(a, m.offset), unsafe.Add(b, m.offset)) {
					return false
				}
			}
			return true
		},
		put: func(w *writer, v, base unsafe.Pointer) {
			var mask uint64
			for i, m := range members {
				mask |= bit(!m.same(unsafe.Add(v, m.offset), unsafe.Add(base, m.offset))) << i
			}
			for w.uint(mask); mask != 0; mask &= mask - 1 {
				m := members[bits.TrailingZeros64(mask)]
				m.put(w, unsafe.Add(v, m.offset), unsafe.Add(base, m.offset))
			}
		},
		get: func(r *reader, v unsafe.Pointer) {
			for mask := r.mask(len(members)); mask != 0; mask &= mask - 1 {
				m := members[bits.TrailingZeros64(mask)]
				m.get(r, unsafe.Add(v, m.offset))
			}
		},
	}
}

func pointer(to reflect.Type) *coder {
	c := coderOf(to)
	return &coder{
		same: func(a, b unsafe.Pointer) bool {
			a, b = *(*unsafe.Pointer)(a), *(*unsafe.Pointer)(b)
			return a == b || a != nil && b != nil && c.same(a, b)
		},
		put: func(w *writer, v, _ unsafe.Pointer) {
			target := *(*unsafe.Pointer)(v)
			if w.uint(bit(target != nil)); target != nil {
				c.put(w, target, c.zero)
			}
		},
		get: func(r *reader, v unsafe.Pointer) {
			var target unsafe.Pointer
			if r.mask(1) == 1 {
				target = reflect.New(to).UnsafePointer()
				c.get(r, target)
			}
			*(*unsafe.Pointer)(v) = target
		},
	}
}
