package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/replay"
)

func newScene() *frontend.Scene {
	scene := frontend.NewScene()
	return testkit.Must(scene, build(scene))
}

// fly steps an engine, and returns the last step's picture.
func fly(t *testing.T, e *diorama.Engine, steps int) (last *image.NRGBA) {
	for range steps - 1 {
		testkit.Must(0, e.Step(t.Context(), time.Second/60))
	}
	for picture, err := range e.Frames(t.Context(), 1, time.Second/60) {
		last = testkit.Must(picture, err)
	}
	return last
}

func TestTheFlockStaysInStepAfterASeek(t *testing.T) {
	path := filepath.Join(t.TempDir(), "flock.rec")
	e := testkit.Must(diorama.NewEngine(newScene(), &diorama.Options{Width: 160, Height: 120, Record: path}))
	want := map[int]*image.NRGBA{12: fly(t, e, 12), 302: fly(t, e, 290), 310: fly(t, e, 8)}
	testkit.Must(0, e.Close())
	r := testkit.Must(replay.Open(path, nil))
	for _, frame := range []int{310, 12, 302, 302} {
		if share := dioramatest.Compare(testkit.Must(r.Image(t.Context(), frame, 0, 0)), want[frame], 0).Share; share > 0 || dioramatest.Compare(want[302], want[310], 3).Share < 0.01 {
			t.Errorf("%.1f%% of frame %d differs, or the flock is still", 100*share, frame)
		}
	}
	testkit.Must(0, r.Close())
}

func TestTheFlockStaysInStepAfterALateJoin(t *testing.T) {
	mine, twin, log := newScene(), newScene(), new(testkit.Log).Logger()
	m := testkit.Must(master.Start(mine, testkit.Must(wall.Grid(2, 1, 160, 120)), &master.Options{Engine: diorama.Options{Logger: log}}))
	single := testkit.Must(diorama.NewEngine(twin, &diorama.Options{Width: 160, Height: 120}))
	ctx, stop := context.WithCancel(t.Context())
	var nodes sync.WaitGroup
	defer func() { stop(); nodes.Wait(); testkit.Must(0, errors.Join(m.Close(), single.Close())) }()
	join := func(name string) {
		nodes.Go(func() {
			testkit.Must(0, node.Run(ctx, &node.Options{Name: name, URL: m.URL(), Offscreen: true, CacheBytes: -1, Logger: log}))
		})
	}
	join("r1c1")
	testkit.Eventually(t, "the first node", func() error {
		if s := m.Status()[0]; s.State != master.InStep {
			return fmt.Errorf("%+v", s)
		}
		return nil
	})
	for range 30 {
		testkit.Must(0, errors.Join(m.Engine().Step(ctx, time.Second/60), single.Step(ctx, time.Second/60)))
	}
	testkit.Must(0, errors.Join(m.Engine().Flush(ctx), single.Flush(ctx)))
	join("r1c2")
	var birds [2][]bird
	for i, scene := range []*frontend.Scene{mine, twin} {
		readBirds(scene, func(read []bird, err error) { birds[i] = testkit.Must(read, err) })
	}
	if share := dioramatest.Compare(fly(t, m.Engine(), 20), fly(t, single, 20), 3).Share; share > 0.005 || len(birds[0]) != count || !slices.Equal(birds[0], birds[1]) {
		t.Errorf("%.1f%% of the picture differs, or the birds that were read back do", 100*share)
	}
}
