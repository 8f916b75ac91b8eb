package main

import (
	"math"
	"testing"

	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/picture"
	"github.com/go-gl/mathgl/mgl64"
)

func TestACrestGlowsAndStandsOutOfTheBall(t *testing.T) {
	// With no tone map, pixels hold the glow itself.
	p := picture.Of(t, func(scene *frontend.Scene) error {
		build(scene)
		return scene.SetFrameGraph(framegraph.DefaultWith(framegraph.DefaultOptions{ToneMap: framegraph.Clip}))
	})
	latitude := math.Pi / 2 / frequency
	p.Expect("a crest", p.Pixel("camera", p.Rect, mgl64.Vec3{0, latitude, 1 + height}), crest)
	// An even ball would end at a radius of 1.04 in this plane.
	rim := p.Pixel("camera", p.Rect, mgl64.Vec3{1.09, latitude * 1.15, 0})
	if c := p.NRGBAAt(rim.X, rim.Y); c.R < 255 {
		t.Errorf("the crest does not reach %v, which is %v", rim, c)
	}
	trough := p.Pixel("camera", p.Rect, mgl64.Vec3{0, -latitude, 1 - height})
	if c := p.NRGBAAt(trough.X, trough.Y); c.B < 2*c.R {
		t.Errorf("a trough is %v, and not the material's blue", c)
	}
}
