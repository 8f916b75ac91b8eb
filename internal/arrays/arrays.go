// Package arrays allocates the arrays that have an item for each entity. It asks
// for huge pages, without which reaching entities at random mostly waits for the
// page tables, and filling a new array mostly for page faults.
package arrays

import "unsafe"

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
