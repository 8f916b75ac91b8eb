package gpu

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit"
)

// limitMemory lets the process map only so many more bytes, which is what a
// software device runs out of.
func limitMemory(t *testing.T, spare uint64) {
	statm, err := os.ReadFile("/proc/self/statm")
	testkit.OK(t, err)
	var pages uint64
	_, err = fmt.Sscan(string(statm), &pages)
	testkit.OK(t, err)
	var before syscall.Rlimit
	testkit.OK(t, syscall.Getrlimit(syscall.RLIMIT_AS, &before))
	t.Cleanup(func() { testkit.OK(t, syscall.Setrlimit(syscall.RLIMIT_AS, &before)) })
	testkit.OK(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: pages*uint64(os.Getpagesize()) + spare, Max: before.Max}))
}

func TestOutOfMemory(t *testing.T) {
	c := offscreen(t)
	stillWorks(t, c)
	limitMemory(t, 900<<20)
	for _, f := range []*frame.Frame{
		{Buffers: []frame.Buffer{{ID: verticesID, Usage: frame.VertexBuffer, Size: 1 << 30}}},
		{Textures: []frame.Texture{{ID: targetID, Format: frame.RGBA16Float, Width: 8192, Height: 8192, Samples: 4}}},
	} {
		testkit.ExpectError(t, run(c, f).Err, "memory")
		stillWorks(t, c)
	}
}
