package formats_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
)

func ExampleLoad() {
	options := &model.Options{
		FS:       fstest.MapFS{"Sail.OBJ": {Data: []byte("v 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n")}},
		Progress: func(done, total int64) { fmt.Println(done, "of", total, "bytes") },
	}
	m, err := formats.Load(context.Background(), "Sail.OBJ", options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Name, "has", m.Summarize().Triangles, "triangle")
	// Output:
	// 32 of 32 bytes
	// Sail has 1 triangle
}

func ExampleExtensions() {
	fmt.Println(formats.Extensions())
	// Output: [.csv .drc .glb .gltf .gz .las .laz .obj .ply .pts .stl .tsv .txt .xyz .xyzn .xyzrgb .zip]
}

func ExampleDecode() {
	upload := []byte("v 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n")
	m, err := formats.Decode(context.Background(), "uploads/sail.obj", upload, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Name, "has", m.Summarize().Triangles, "triangle")

	_, err = formats.Decode(context.Background(), "sail.fbx", upload, nil)
	fmt.Println("unknown:", errors.Is(err, formats.ErrUnknown))
	// Output:
	// sail has 1 triangle
	// unknown: true
}
