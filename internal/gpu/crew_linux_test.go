package gpu

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/diorama3d/diorama/jobs"
	"golang.org/x/sys/unix"
)

func crewOfThree(t *testing.T) crew {
	c := crew{jobs.NewThread("a"), jobs.NewThread("b"), jobs.NewThread("c")}
	t.Cleanup(c.close)
	return c
}

func TestACrewKeepsToTheFewestThreadsAndTheSameOnes(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	c, all := crewOfThree(t), []int{unix.Gettid()}
	for _, helper := range c {
		if err := helper.Do("id", func() error { all = append(all, unix.Gettid()); return nil }); err != nil {
			t.Fatal(err)
		}
	}
	for round := range 200 {
		ran := make([]int, round%8)
		want := slices.Sorted(slices.Values(all[:min(len(ran), len(all))]))
		// The first items wait for each other, so each needs a thread.
		var begun sync.WaitGroup
		begun.Add(len(want))
		c.each(len(ran), func(i int) {
			if ran[i] += unix.Gettid(); i < len(want) {
				begun.Done()
				begun.Wait()
			}
		})
		if got := slices.Compact(slices.Sorted(slices.Values(ran))); !slices.Equal(got, want) {
			t.Fatalf("%d items ran on threads %d, want %d", len(ran), got, want)
		}
	}
}

func TestACrewPassesOnAPanicFromAnyThread(t *testing.T) {
	c, cause := crewOfThree(t), errors.New("aborted")
	for failing := range 4 {
		var begun sync.WaitGroup
		begun.Add(4)
		func() {
			defer func() {
				if got, _ := recover().(error); !errors.Is(got, cause) {
					t.Errorf("item %d: recovered %v, want %v", failing, got, cause)
				}
			}()
			c.each(4, func(i int) {
				begun.Done()
				if begun.Wait(); i == failing {
					panic(cause)
				}
			})
		}()
	}
}
