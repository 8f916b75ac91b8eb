// Package malloc tunes glibc's allocator, which the GPU's driver uses. Without glibc it does nothing.
package malloc

import "sync/atomic"

var keepsFreedMemory atomic.Bool

// KeepFreedMemory has glibc hold on to up to 64 MiB of freed memory, for the whole process.
func KeepFreedMemory() {
	const trimThreshold, topPad, mmapThreshold = -1, -2, -3
	for parameter, bytes := range map[int]uintptr{trimThreshold: 64 << 20, topPad: 64 << 20, mmapThreshold: 4 << 20} {
		callGlibc("mallopt", uintptr(parameter), bytes)
	}
	keepsFreedMemory.Store(true)
}

// KeepsFreedMemory reports whether KeepFreedMemory has been called.
func KeepsFreedMemory() bool { return keepsFreedMemory.Load() }

// ReturnFreedMemory hands what glibc holds unused back to the kernel. A closed driver leaves
// its memory in the arenas of its own threads, where the next one may never find it.
func ReturnFreedMemory() { callGlibc("malloc_trim", 0) }
