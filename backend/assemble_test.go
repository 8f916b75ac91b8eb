package backend

import (
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/frame"
)

// buildGraph builds a frame of a scene that has one box, under a frame graph.
func buildGraph(t *testing.T) func(fg.Node) *Output {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 5))
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)})
	sender := newSender(t, scene, 1)
	r := newRig(sender.pool, roomy)
	return func(graph fg.Node) *Output {
		if err := scene.SetFrameGraph(graph); err != nil {
			t.Fatal(err)
		}
		if err := r.Build(&Request{Batch: sender.commit(t), Width: 200, Height: 100}, &r.out); err != nil {
			t.Fatal(err)
		}
		return &r.out
	}
}

func TestIdlePipelinesOfTheBuiltInShaderAreBounded(t *testing.T) {
	build, live := buildGraph(t), map[frame.ID]bool{}
	biased := func(n int) (made int) {
		f := &build(fg.State(asset.State{DepthBias: float32(n)}, fg.Opaque())).Frame
		for _, p := range f.Pipelines {
			live[p.ID] = true
		}
		for _, id := range f.Releases {
			delete(live, id)
		}
		return len(f.Pipelines)
	}
	const last = 3 * mostIdlePipelines
	for n := range last {
		biased(n + 1)
	}
	if len(live) != mostIdlePipelines+1 || biased(last-mostIdlePipelines) != 0 || biased(1) != 1 {
		t.Errorf("%d pipelines are kept, or not the latest", len(live))
	}
}

func TestSamplesAreStoredOnlyWhileSomethingWillUseThem(t *testing.T) {
	build := buildGraph(t)
	target := func(o fg.TargetOptions) fg.Node {
		o.Name = "side"
		return fg.Group(fg.Target(o, fg.Opaque()), fg.Blit(asset.Attachment{Target: "side"}, fg.Rect{}))
	}
	for name, c := range map[string]struct {
		graph fg.Node
		// want has a letter for each pass that draws: stored or discarded.
		want string
	}{
		"one sample":    {fg.Opaque(), "s"},
		"four":          {fg.Antialias(fg.Opaque()), "d"},
		"returned to":   {fg.Antialias(fg.Opaque(), target(fg.TargetOptions{})), "ssd"},
		"cleared after": {fg.Antialias(fg.Capture("first", fg.Opaque()), fg.Clear(asset.White(), fg.Opaque())), "dd"},
		"a target":      {target(fg.TargetOptions{Antialias: true}), "ds"},
		"a kept one":    {target(fg.TargetOptions{Antialias: true, Keep: true}), "ss"},
	} {
		got := ""
		for _, pass := range build(c.graph).Frame.Passes {
			if len(pass.Draws) > 0 {
				got += map[bool]string{false: "s", true: "d"}[pass.Discard]
			}
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
