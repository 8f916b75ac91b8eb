package wgpu

import (
	"debug/elf"
	"errors"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// catchAborts points the library's own reference to abort, in its global offset table, at
// ours. The rest of the process keeps the C library's.
func catchAborts(library uintptr) error {
	original, err := purego.Dlsym(purego.RTLD_DEFAULT, "abort")
	if err != nil {
		return err
	}
	path, base, err := whereLoaded(library)
	if err != nil {
		return err
	}
	file, err := elf.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	got := file.Section(".got")
	if got == nil {
		return errors.New("it has no global offset table")
	}
	table := unsafe.Slice((*uintptr)(unsafe.Add(base, got.Addr)), got.Size/uint64(unsafe.Sizeof(original)))
	at := slices.Index(table, original)
	if at < 0 {
		return errors.New("it does not call abort")
	}
	size, slot := uintptr(os.Getpagesize()), unsafe.Pointer(&table[at])
	// The page is left writable, as it may also hold the library's variables.
	page := unsafe.Slice((*byte)(unsafe.Add(slot, -int(uintptr(slot)%size))), size)
	if err := unix.Mprotect(page, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return err
	}
	table[at] = purego.NewCallback(abort)
	return nil
}

// whereLoaded returns a library's file and the start of its memory.
func whereLoaded(library uintptr) (path string, base unsafe.Pointer, err error) {
	dladdr, err := purego.Dlsym(purego.RTLD_DEFAULT, "dladdr")
	if err != nil {
		return "", nil, err
	}
	inside, err := findSymbol(library, "wgpuGetVersion")
	if err != nil {
		return "", nil, err
	}
	var info struct {
		file *byte
		base unsafe.Pointer
		_    [2]uintptr
	}
	if uint32(proc(dladdr).call(inside, uintptr(unsafe.Pointer(&info)))) == 0 {
		return "", nil, errors.New("it is not loaded")
	}
	return unix.BytePtrToString(info.file), info.base, nil
}

// abort takes the place of the C library's, on the goroutine whose call has failed.
func abort() uintptr {
	// Rust takes this thread to be panicking for good, so it must end with its goroutine.
	runtime.LockOSThread()
	panic(ErrAborted)
}
