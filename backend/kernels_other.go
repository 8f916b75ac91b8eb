//go:build !amd64 || purego

package backend

func (b *block) bound(marks uint64) (broken uint64) { return b.boundPortable(marks) }
