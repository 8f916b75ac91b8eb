// Package arrays allocates the arrays that have an item for each entity. It asks
// for huge pages, without which reaching entities at random mostly waits for the
// page tables, and filling a new array mostly for page faults.
package arrays

import (
	"slices"
	"unsafe"
)

// hugePage is the size of a huge page on x86-64, and on most of Arm.
const hugePage = 2 << 20

// Resized returns s with n items. Those that it gains hold what they last did, or
// zero if it had to grow.
func Resized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return grown(s, n)
}

// grown leaves some room to spare. In a large array that is never touched, and
// so takes no memory.
func grown[T any](s []T, n int) []T {
	larger := make([]T, n, max(n+n/16, 2*cap(s)))
	Advise(unsafe.Pointer(unsafe.SliceData(larger)), uintptr(cap(larger))*unsafe.Sizeof(*new(T)))
	copy(larger, s)
	return larger
}

// Advise asks for huge pages for an array, best before it is first written.
func Advise(array unsafe.Pointer, bytes uintptr) {
	if skip := -uintptr(array) % hugePage; bytes >= skip+hugePage {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Add(array, skip)), (bytes-skip)&^(hugePage-1)))
	}
}

// Lengthened returns s with at least n items. A slice that is only ever lengthened gains zeros.
func Lengthened[T any](s []T, n int) []T { return Resized(s, max(n, len(s))) }

// At returns the item for an id, lengthening the slice if it must.
func At[T any, ID ~uint32](s *[]T, id ID) *T {
	*s = Lengthened(*s, int(id)+1)
	return &(*s)[id]
}

// Next lengthens a list by one item, reusing any that an earlier frame left beyond its end.
func Next[T any](list *[]*T) *T {
	*list = Resized(*list, len(*list)+1)
	last := &(*list)[len(*list)-1]
	if *last == nil {
		*last = new(T)
	}
	return *last
}

// Emptied keeps a list's memory, but lets go of what its items point to.
func Emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// Without returns a list with an item taken out, and the rest in their order.
func Without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

// Cast returns the memory of values as items of another type. Neither type may hold pointers.
func Cast[To, From any](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(*new(From))/unsafe.Sizeof(*new(To)))
}

// Words returns the memory of a value that is made of 32-bit numbers.
func Words[T any](value *T) []uint32 { return Cast[uint32](unsafe.Slice(value, 1)) }
