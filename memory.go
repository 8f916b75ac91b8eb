package diorama

import "github.com/diorama3d/diorama/internal/malloc"

// KeepFreedMemory has glibc's malloc hold on to up to 64 MiB of freed memory, for the whole
// process and for good. Call it from main if the program may draw on the CPU: such a driver
// allocates and frees megabytes in each frame, and glibc would hand them back to the kernel
// and fault them in again. On lavapipe, the frames in docs/performance.md take 25% to 80%
// more CPU time without it.
//
// Nothing else in Diorama changes malloc's settings, but the nodes that package app starts
// on this machine follow their program's choice. Without glibc it does nothing.
func KeepFreedMemory() { malloc.KeepFreedMemory() }
