package gltf_test

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"log"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
)

func ExampleLoad() {
	sails, err := gltf.Load(context.Background(), "testdata/sails.gltf", nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range sails.Warnings {
		log.Print(warning)
	}
	for _, node := range sails.Roots {
		fmt.Println(node.Name, "is made of", node.Drawables[0].Material.Options().Name)
	}
	// Output:
	// mainsail is made of canvas
	// jib is made of canvas
}

//go:embed testdata/sails.gltf
var models embed.FS

func ExampleLoad_embedded() {
	sails, err := gltf.Load(context.Background(), "testdata/sails.gltf", &model.Options{FS: models})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sails.Name, "measure", sails.Summarize().Bounds.Size())
	// Output: sails measure [1.5 2 0]
}

func ExampleMesh() {
	mesh := gltf.Mesh("testdata/sails.gltf")

	// A scene that draws the mesh does this in the background.
	geometry, err := mesh.Load(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(geometry.Primitives(), "triangles")
	// Output: 2 triangles
}

func ExampleWrite() {
	scene := frontend.NewScene()
	scene.Spawn(components.Name("crate"), components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.At(0, 0.5, 0))
	scene.Spawn(components.Fog{})

	var file bytes.Buffer
	warnings, err := gltf.Write(context.Background(), &file, scene.Model(0))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %q\n", file.Next(4), warnings)
	// Output: glTF ["fog is left out"]
}
