//go:build !amd64 || purego

package rendertree

func (b *block) bound(marks uint64) (broken uint64) { return b.boundPortable(marks) }
