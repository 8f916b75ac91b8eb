package drc_test

import (
	"context"
	"fmt"
	"log"

	"github.com/diorama3d/diorama/model/drc"
)

func ExampleLoad() {
	tent, err := drc.Load(context.Background(), "testdata/tent.drc", nil)
	if err != nil {
		log.Fatal(err)
	}
	s := tent.Summarize()
	fmt.Printf("%d triangles, %.1f\n", s.Triangles, s.Bounds.Size())
	// Output: 4 triangles, [4.0 4.0 4.0]
}
