package components_test

import (
	"context"
	"fmt"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
)

func ExampleOutline() {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{Orthographic: true}, components.At(0, 0, 10))
	scene.Spawn(components.Drawable{Mesh: asset.Box(2, 2, 2)}, components.Outline{Color: asset.SRGB(0, 200, 255), Width: 4})
	img, err := diorama.Render(context.Background(), scene, &diorama.Options{Width: 100, Height: 100})
	if err != nil {
		panic(err)
	}
	// The box ends at 60.
	fmt.Println(img.NRGBAAt(63, 50), img.NRGBAAt(64, 50))
	// Output: {0 200 255 255} {38 42 51 255}
}
