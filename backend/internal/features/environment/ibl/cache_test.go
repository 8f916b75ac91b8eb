package ibl

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestACacheForgetsThePanoramaUsedLongestAgo(t *testing.T) {
	var cache Cache
	var panoramas [remembered + 1][1]mgl32.Vec3
	prepared := ""
	for _, name := range "abcdaeacdb" {
		i := int(name - 'a')
		light := cache.Get(panoramas[i][:], func() Light {
			prepared += string(name)
			return Light{Width: i}
		})
		if light.Width != i {
			t.Errorf("%c got the light of %c", name, 'a'+light.Width)
		}
	}
	if want := "abcdeb"; prepared != want {
		t.Errorf("prepared %s, want %s", prepared, want)
	}
}

func TestEnginesThatAskAtOncePrepareOnce(t *testing.T) {
	var cache Cache
	var prepared atomic.Int32
	var engines sync.WaitGroup
	pixels := make([]mgl32.Vec3, 2)
	for range 8 {
		engines.Go(func() {
			if light := cache.Get(pixels, func() Light { return Light{Width: int(prepared.Add(1))} }); light.Width != 1 {
				t.Errorf("got the light of preparation %d, want the first", light.Width)
			}
		})
	}
	engines.Wait()
}
