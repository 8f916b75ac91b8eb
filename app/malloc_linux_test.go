package app_test

import (
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/ebitengine/purego"
)

// mappedBlocks allocates 256 blocks of 1 MiB, and counts those that glibc gave a mapping of their own.
func mappedBlocks() (count int) {
	var malloc func(size uintptr) uintptr
	var free func(uintptr)
	purego.RegisterLibFunc(&malloc, purego.RTLD_DEFAULT, "malloc")
	purego.RegisterLibFunc(&free, purego.RTLD_DEFAULT, "free")
	for range 256 {
		block := malloc(1 << 20)
		defer free(block)
		// Such a block follows a header of two words at the start of a page.
		if block%4096 == 16 {
			count++
		}
	}
	return count
}

func TestOnlyTheProgramChangesMallocsSettings(t *testing.T) {
	mallopt, err := purego.Dlsym(purego.RTLD_DEFAULT, "mallopt")
	if err != nil {
		t.Skip("this is not glibc")
	}
	// The program's own choice: map every block of 128 KiB or more, and keep no spare memory.
	const topPad, mmapThreshold = -2, -3
	for parameter, bytes := range map[int]uintptr{topPad: 0, mmapThreshold: 128 << 10} {
		purego.SyscallN(mallopt, uintptr(parameter), bytes)
	}
	flags := app.Flags{Output: app.Output(filepath.Join(t.TempDir(), "out.png")), Size: app.Size{Width: 8, Height: 8}, Software: true}
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{})
	if err := flags.Show(t.Context(), "", scene); err != nil {
		t.Fatal(err)
	}
	if n := mappedBlocks(); n < 128 {
		t.Errorf("after drawing, only %d blocks were mapped", n)
	}
	diorama.KeepFreedMemory()
	if n := mappedBlocks(); n > 16 {
		t.Errorf("after KeepFreedMemory, %d blocks were mapped", n)
	}
}
