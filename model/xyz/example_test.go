package xyz_test

import (
	"context"
	"fmt"
	"log"

	"github.com/diorama3d/diorama/model/xyz"
)

func ExampleLoad() {
	posts, err := xyz.Load(context.Background(), "testdata/posts.xyz", nil)
	if err != nil {
		log.Fatal(err)
	}
	summary := posts.Summarize()
	fmt.Println(summary.Points, summary.Bounds.Size())
	// Output: 3 [10 20 2.5]
}
