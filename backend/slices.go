package backend

import "github.com/diorama3d/diorama/internal/arrays"

// lengthened returns s with at least n items. A slice that is only ever
// lengthened gets zeros.
func lengthened[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return resized(s, n)
}

// resized returns s with n items, of which the new ones may hold anything.
func resized[T any](s []T, n int) []T { return arrays.Resized(s, n) }

// slot returns the item for an id, making room for it.
func slot[T any, ID ~uint32](s *[]T, id ID) *T {
	*s = lengthened(*s, int(id)+1)
	return &(*s)[id]
}
