//go:build !linux

package wgpu

// KeepFreedMemory tunes glibc's allocator, which only Linux has.
func KeepFreedMemory() {}

// ReturnFreedMemory does nothing here.
func ReturnFreedMemory() {}
