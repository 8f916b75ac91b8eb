package testkit

import (
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"testing"

	"github.com/diorama3d/diorama/internal/malloc"
)

// SoakFrames is how many frames each soak test draws. Zero leaves it a few, for a quick run.
var SoakFrames = flag.Int("soak", 0, "the frames that each soak test draws")

// Laps is how many times [ExpectFlatMemory] runs its work.
const Laps = 5

// ExpectFlatMemory runs laps of some work, of which the first warms up. It then bounds the growth
// of resident memory, which unlike Go's own figures counts what a driver holds. A leak goes on
// in every lap, so steady growth has a much lower bound than an allocator's single step.
func ExpectFlatMemory(t testing.TB, lap func()) {
	t.Helper()
	// As the commands do. With glibc's defaults, resident memory wanders by a few MiB a lap.
	malloc.KeepFreedMemory()
	const steadyKiB, totalKiB = 2 << 10, 64 << 10
	var kib [Laps]int
	growing := 0
	for i := range kib {
		lap()
		if kib[i] = resident(t) >> 10; i > 0 && kib[i] > kib[i-1]+steadyKiB {
			growing++
		}
	}
	if t.Logf("resident KiB after each lap: %d", kib); growing >= Laps-2 || kib[Laps-1] > kib[0]+totalKiB {
		t.Error("resident memory grows after the warm-up")
	}
}

// resident returns the bytes that the process has in RAM, once Go has given back all that it can.
func resident(t testing.TB) int {
	t.Helper()
	debug.FreeOSMemory()
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Skip("resident memory is read from Linux's /proc")
	}
	var size, pages int
	if _, err := fmt.Sscan(string(statm), &size, &pages); err != nil {
		t.Fatal(err)
	}
	return pages * os.Getpagesize()
}
