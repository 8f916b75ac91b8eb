package main

import (
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/internal/testkit"
)

func TestSoakOfEveryScene(t *testing.T) {
	frames, step := 6, time.Second/60
	if *testkit.SoakFrames > 0 {
		// The warm-up is long enough to end the flights, or to fill their caches of tiles.
		frames = *testkit.SoakFrames / testkit.Laps
		step = 400 * time.Second / time.Duration(frames)
	}
	for name, build := range scenes {
		t.Run(name, func(t *testing.T) {
			scene, err := build()
			if err != nil {
				t.Fatal(err)
			}
			engine := dioramatest.NewEngine(t, scene, &diorama.Options{Width: 64, Height: 36})
			testkit.ExpectFlatMemory(t, func() {
				for _, err := range engine.Frames(t.Context(), frames, step) {
					if err != nil {
						t.Fatal(err)
					}
				}
			})
		})
	}
}
