//go:build cgo

package desktop

import (
	"testing"

	"github.com/diorama3d/diorama/frontend"
	"github.com/veandco/go-sdl2/sdl"
)

func TestTheWheelGivesFractionsAndTheWayThatItTurned(t *testing.T) {
	for wheel, want := range map[sdl.MouseWheelEvent]frontend.Event{
		{PreciseX: 0.5, PreciseY: -0.25}:                         {Kind: frontend.Scroll, X: 0.5, Y: -0.25},
		{Y: 1, PreciseY: 1.5, Direction: sdl.MOUSEWHEEL_FLIPPED}: {Kind: frontend.Scroll, Y: -1.5, Flipped: true},
	} {
		if got := scroll(&wheel); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
