package frontend_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
)

func TestPostKeepsEachGoroutinesOrder(t *testing.T) {
	const posters, each = 4, 3000
	s := frontend.NewScene()
	var next [posters]int
	var group sync.WaitGroup
	total, misplaced := 0, 0
	for p := range posters {
		group.Go(func() {
			for i := range each {
				s.Post(func() {
					if next[p] != i {
						misplaced++
					}
					next[p], total = i+1, total+1
				})
			}
		})
	}
	for total < posters*each {
		testkit.Receive(t, "a post", arbiter.Inside(s).Woken())
		s.Update(0)
	}
	group.Wait()
	equal(t, "misplaced", misplaced, 0)
}

func TestPostWaitsForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, ran := frontend.NewScene(), 0
		count := func() { ran++ }
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		for range 4096 {
			equal(t, "with room", s.PostContext(ended, count), nil)
		}
		equal(t, "when full", s.PostContext(ended, count), context.Canceled)

		results := make(chan error, 2)
		go func() { s.Post(count); results <- nil }()
		go func() { results <- s.PostContext(t.Context(), count) }()
		synctest.Wait()
		equal(t, "posted while full", len(results), 0)
		s.Update(0)
		equal(t, "first update", ran, 4096)
		equal(t, "results", [2]error{<-results, <-results}, [2]error{})
		s.Update(0)
		equal(t, "second update", ran, 4098)
	})
}

func TestWhatIsPostedMeanwhileWaitsForTheNextUpdate(t *testing.T) {
	s, ran := frontend.NewScene(), 0
	var again func()
	again = func() { ran++; s.Post(again) }
	s.Post(again)
	s.Update(0)
	s.Update(0)
	equal(t, "runs", ran, 2)
}
