package main

import (
	"image"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit/picture"
	"github.com/go-gl/mathgl/mgl64"
)

func TestOnlyTheSelectedBallIsRingedAllTheWayRound(t *testing.T) {
	p := picture.Of(t, build)
	at := func(point mgl64.Vec3) image.Point { return p.Pixel("camera", p.Rect, point) }
	for _, side := range []mgl64.Vec3{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}} {
		p.Expect("the ring", at(side.Mul(0.707+width/2)), yellow)
		if inside := at(side.Mul(0.66)); p.NRGBAAt(inside.X, inside.Y).R > p.NRGBAAt(inside.X, inside.Y).B {
			t.Errorf("the ring covers the ball at %v", inside)
		}
	}
	p.Expect("beyond the ring", at(mgl64.Vec3{0, 0.74 + width, 0}), background)
	p.Expect("above another ball", at(mgl64.Vec3{-1.9, 0.707 + width/2, 0}), background)
}
