package studio_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

// A part that was drawn with Z up, on white.
func ExampleNew() {
	part := &model.Model{Roots: []*model.Node{{Drawables: []components.Drawable{{Mesh: asset.Box(2, 1, 4)}}}}}
	options := &studio.Options{Width: 160, Height: 90, Background: asset.White(), Exposure: 0.5}
	s, err := studio.New(options, studio.Subject{Model: part, Up: studio.ZUp})
	if err != nil {
		log.Fatal(err)
	}
	picture, err := diorama.Render(context.Background(), s.Scene, &diorama.Options{Width: options.Width, Height: options.Height})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f %v\n", s.Bounds.Size(), picture.NRGBAAt(0, 0))
	// Output: [2 4 1] {255 255 255 255}
}

func ExampleFrame() {
	wall := []mgl64.Vec3{{-2, 0, 0}, {2, 0, 0}, {-2, 2, 0}, {2, 2, 0}}
	eye, target := studio.Frame(slices.Values(wall), &studio.FrameOptions{From: mgl64.Vec3{0, 0, 1}, FOV: math.Pi / 2})
	fmt.Printf("%.2f %.2f\n", eye, target)
	// Output: [0.00 1.00 2.27] [0.00 1.00 0.00]
}
