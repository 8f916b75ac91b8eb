package wgpu

import "github.com/ebitengine/purego"

// KeepFreedMemory has the C library hold on to up to 64 MiB of freed memory, for
// the whole process. A driver that runs on the CPU allocates and frees megabytes
// in each frame, and glibc would hand them back to the kernel and fault them in
// again, at up to a third of the frame's time. Other C libraries are left as they are.
func KeepFreedMemory() {
	mallopt, err := purego.Dlsym(purego.RTLD_DEFAULT, "mallopt")
	if err != nil {
		return
	}
	const trimThreshold, topPad, mmapThreshold = -1, -2, -3
	for parameter, bytes := range map[int]uintptr{trimThreshold: 64 << 20, topPad: 64 << 20, mmapThreshold: 4 << 20} {
		purego.SyscallN(mallopt, uintptr(parameter), bytes)
	}
}

// ReturnFreedMemory hands what glibc holds unused back to the kernel. A closed driver leaves
// its memory in the arenas of its own threads, where the next one may never find it.
func ReturnFreedMemory() {
	if trim, err := purego.Dlsym(purego.RTLD_DEFAULT, "malloc_trim"); err == nil {
		purego.SyscallN(trim, 0)
	}
}
