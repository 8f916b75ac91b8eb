package frontend_test

import (
	"slices"
	"testing"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
)

func TestACameraThatIsAddedAgainIsTheYoungest(t *testing.T) {
	s, all := frontend.NewScene(), make([]ecs.Entity, 8)
	for i := range all {
		all[i] = s.Spawn(components.Camera{})
	}
	for range 2 {
		ecs.Remove[components.Camera](s.World(), all[0])
		ecs.Set(s.World(), all[0], components.Camera{})
	}
	s.Destroy(all[1])
	if got, want := portOf(s).Cameras(), slices.Concat(all[2:], all[:1]); !slices.Equal(got, want) || s.Views()[0].Camera != want[0] {
		t.Errorf("the cameras are %v, want %v", got, want)
	}
}
