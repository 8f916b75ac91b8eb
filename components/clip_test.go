package components_test

import (
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

func ExampleClipPlane() {
	// This takes the roof off: everything over 2.5 m, in the whole scene.
	clip := components.ClipPlane(mgl64.Vec3{0, 2.5, 0}, mgl64.Vec3{0, 1, 0})
	clip.Layers = components.DefaultLayer
	fmt.Println(clip.Planes)
	// Output: [{[0 2.5 0] [0 1 0]}]
}

func ExampleClipBox() {
	clip := components.ClipBox(asset.Bounds{Min: mgl64.Vec3{-1, 0, -1}, Max: mgl64.Vec3{1, 2, 1}})
	clip.Planes[3].Point[1] = 1.5 // Lowers its top.
	fmt.Println(len(clip.Planes), clip.Planes[3])
	// Output: 6 {[0 1.5 0] [0 1 0]}
}
