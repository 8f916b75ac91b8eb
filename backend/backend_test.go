package backend_test

import (
	"cmp"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestOnlyWhatChangedAndIsSeenIsUploaded(t *testing.T) {
	scene, boxes := backendtest.Boxes(100)
	w := scene.World()
	camera, _ := scene.Find("camera")
	s := backendtest.NewSender(t, scene, 2)
	r := rig.New(t, s.Pool, backendtest.Roomy)
	for _, step := range []struct {
		name           string
		edit           func()
		records, drawn int
	}{
		{"first frame", func() {}, 100, 100},
		{"nothing changes", func() {}, 0, 100},
		{"the camera moves", func() { ecs.Mut[components.Transform](w, camera).Position[2]++ }, 0, 100},
		{"one moves", func() { ecs.Mut[components.Transform](w, boxes[3]).Position[0] += 0.1 }, 1, 100},
		{"one is tinted", func() { ecs.Set(w, boxes[4], components.Tint{R: 1, A: 1}) }, 1, 100},
		{"one leaves the view", func() { ecs.Mut[components.Transform](w, boxes[5]).Position[2] = 50 }, 0, 99},
	} {
		step.edit()
		r.Run(s.Commit())
		if c := r.Out.Counts; r.Records != step.records || c.Objects != step.drawn || c.DrawCalls != 1 {
			t.Errorf("%s: %d records and %+v, want %d and %d drawn in one call", step.name, r.Records, c, step.records, step.drawn)
		}
	}
}

func TestSortKeysOrderEachOthersTies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scene, mesh := frontend.NewScene(), asset.Box(1, 1, 1)
	scene.Spawn(components.Camera{})
	materials := []*asset.Material{
		asset.NewMaterial(asset.MaterialOptions{Metallic: 0}), asset.NewMaterial(asset.MaterialOptions{Metallic: 1}),
	}
	for i := range 2000 {
		// The scale records the order of spawning.
		scene.Spawn(components.Drawable{Mesh: mesh, Material: materials[i%2]}, components.At(0, 0, -float64(2+random.IntN(50))).Scaled(float64(i+1), 1, 1))
	}
	compare := map[framegraph.SortKey]func(a, b rig.Drawn) int{
		framegraph.ByMaterial:  func(a, b rig.Drawn) int { return cmp.Compare(a.Material.Metallic, b.Material.Metallic) },
		framegraph.FrontToBack: func(a, b rig.Drawn) int { return cmp.Compare(b.Record.High[2], a.Record.High[2]) },
		framegraph.BackToFront: func(a, b rig.Drawn) int { return cmp.Compare(a.Record.High[2], b.Record.High[2]) },
		framegraph.ByEntity:    func(a, b rig.Drawn) int { return cmp.Compare(a.Record.Rows[0][0], b.Record.Rows[0][0]) },
	}
	s := backendtest.NewSender(t, scene, 2)
	r := rig.New(t, s.Pool, backendtest.Roomy)
	for _, keys := range [][]framegraph.SortKey{
		{framegraph.ByMaterial}, {framegraph.ByEntity}, {framegraph.FrontToBack},
		{framegraph.ByMaterial, framegraph.BackToFront}, {framegraph.BackToFront, framegraph.ByEntity},
	} {
		if err := scene.SetFrameGraph(framegraph.OcclusionCulling(false, framegraph.Sort(keys, framegraph.Opaque()))); err != nil {
			t.Fatal(err)
		}
		all := r.Run(s.Commit())
		inOrder := slices.IsSortedFunc(all, func(a, b rig.Drawn) (order int) {
			for _, key := range slices.Concat(keys, []framegraph.SortKey{framegraph.ByMaterial, framegraph.ByEntity}) {
				order = cmp.Or(order, compare[key](a, b))
			}
			return order
		})
		if len(all) != 2000 || !inOrder {
			t.Errorf("%v: %d drawn, in order: %v", keys, len(all), inOrder)
		}
	}
}

func TestADeepChainFollowsItsRoot(t *testing.T) {
	const depth = 100_000
	scene, _ := backendtest.Boxes(0)
	root := scene.Spawn(components.Transform{})
	last := root
	for range depth {
		last = scene.SpawnChild(last, components.At(0, 0, -1))
	}
	ecs.Set(scene.World(), last, components.Drawable{Mesh: asset.Box(1, 1, 1)})
	s := backendtest.NewSender(t, scene, 2)
	r := rig.New(t, s.Pool, backendtest.Roomy)
	for x := range 3 {
		ecs.Mut[components.Transform](scene.World(), root).Position[0] = float64(x)
		if all := r.Run(s.Commit()); len(all) != 1 || all[0].Record.High != [3]float32{float32(x), 0, -depth} {
			t.Fatalf("with the root at x = %d, drew %+v", x, all)
		}
	}
}

func TestAssetsAreFreedAfterTheirLastUse(t *testing.T) {
	scene, _ := backendtest.Boxes(1)
	s := backendtest.NewSender(t, scene, 1)
	r := rig.New(t, s.Pool, backendtest.Roomy)
	r.Run(s.Commit())
	before := len(r.Live)

	texture := asset.Map{Texture: asset.NewTexture(image.NewNRGBA(image.Rect(0, 0, 2, 2)))}
	drawable := components.Drawable{Mesh: asset.Plane(1, 1), Material: asset.NewMaterial(asset.MaterialOptions{ColorMap: texture, NormalMap: texture})}
	first, second := scene.Spawn(drawable), scene.Spawn(drawable)
	const added = 6 // a mesh in two forms, a material's buffer and group, and the texture as colours and as numbers
	for _, step := range []struct {
		edit func()
		want int
	}{
		{func() {}, added},
		{func() { texture.Texture.SetImage(image.NewGray(image.Rect(0, 0, 3, 1))) }, added},
		{func() { scene.Destroy(first) }, added},
		{func() { scene.Destroy(second) }, 0},
	} {
		step.edit()
		if r.Run(s.Commit()); len(r.Live)-before != step.want {
			t.Errorf("%d more objects than before, want %d", len(r.Live)-before, step.want)
		}
	}
}

func TestTheDevicesLimitsAreReported(t *testing.T) {
	scene, boxes := backendtest.Boxes(10)
	wide := asset.Map{Texture: asset.NewTexture(image.NewGray(image.Rect(0, 0, 300, 2)))}
	ecs.Mut[components.Drawable](scene.World(), boxes[0]).Material = asset.NewMaterial(asset.MaterialOptions{ColorMap: wide})
	scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 256)})
	s := backendtest.NewSender(t, scene, 1)
	r := rig.New(t, s.Pool, frame.Limits{TextureSize: 256, BufferSize: 1 << 16})

	if all := r.Run(s.Commit()); len(all) != 10 {
		t.Errorf("%d drawn, want the 10 boxes", len(all))
	}
	if p := r.Out.Feedback.Problems; len(p) != 1 || !strings.Contains(p[0].Message, "split it") {
		t.Errorf("problems: %v", p)
	}
	if w, texture := r.Out.Warnings, r.Out.Frame.Textures[slices.IndexFunc(r.Out.Frame.Textures, func(t frame.Texture) bool { return t.Format == frame.SRGBA8 && t.Pixels != nil })]; len(w) != 1 || texture.Width != 256 || len(texture.Pixels) != 256*2*4 {
		t.Errorf("warnings %q, with a texture %d wide", w, texture.Width)
	}

	for box, n := asset.Box(1, 1, 1), 10; n <= 256*1024; n++ {
		scene.Spawn(components.Drawable{Mesh: box})
	}
	err := r.Build(&backend.Request{Batch: s.Commit(), Width: 8, Height: 8}, &r.Out)
	if err == nil || !strings.Contains(err.Error(), "262145 entities and instances are in view, and this GPU holds 262144") {
		t.Errorf("got %v", err)
	}
}

// buildGraph builds a frame of a scene that has one box, under a frame graph.
func buildGraph(t *testing.T) func(framegraph.Node) *backend.Output {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 5))
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)})
	sender := backendtest.NewSender(t, scene, 1)
	r := rig.New(t, sender.Pool, backendtest.Roomy)
	return func(graph framegraph.Node) *backend.Output {
		if err := scene.SetFrameGraph(graph); err != nil {
			t.Fatal(err)
		}
		if err := r.Build(&backend.Request{Batch: sender.Commit(), Width: 200, Height: 100}, &r.Out); err != nil {
			t.Fatal(err)
		}
		return &r.Out
	}
}

func TestIdlePipelinesOfTheBuiltInShaderAreBounded(t *testing.T) {
	build, live := buildGraph(t), map[frame.ID]bool{}
	biased := func(n int) (made int) {
		f := &build(framegraph.State(asset.State{DepthBias: float32(n)}, framegraph.Opaque())).Frame
		for _, p := range f.Pipelines {
			live[p.ID] = true
		}
		for _, id := range f.Releases {
			delete(live, id)
		}
		return len(f.Pipelines)
	}
	const last = 3 * resources.MaxIdlePipelines
	for n := range last {
		biased(n + 1)
	}
	if len(live) != resources.MaxIdlePipelines+1 || biased(last-resources.MaxIdlePipelines) != 0 || biased(1) != 1 {
		t.Errorf("%d pipelines are kept, or not the latest", len(live))
	}
}

func TestSamplesAreStoredOnlyWhileSomethingWillUseThem(t *testing.T) {
	build := buildGraph(t)
	target := func(o framegraph.TargetOptions) framegraph.Node {
		o.Name = "side"
		return framegraph.Group(framegraph.Target(o, framegraph.Opaque()), framegraph.Blit(asset.Attachment{Target: "side"}, framegraph.Rect{}))
	}
	for name, c := range map[string]struct {
		graph framegraph.Node
		// want has a letter for each pass that draws: stored or discarded.
		want string
	}{
		"one sample":    {framegraph.Opaque(), "s"},
		"four":          {framegraph.Antialias(framegraph.Opaque()), "d"},
		"returned to":   {framegraph.Antialias(framegraph.Opaque(), target(framegraph.TargetOptions{})), "ssd"},
		"cleared after": {framegraph.Antialias(framegraph.Capture("first", framegraph.Opaque()), framegraph.Clear(asset.White(), framegraph.Opaque())), "dd"},
		"a target":      {target(framegraph.TargetOptions{Antialias: true}), "ds"},
		"a kept one":    {target(framegraph.TargetOptions{Antialias: true, Keep: true}), "ss"},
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

func TestAKeptTargetCanBeCapturedBeforeAnythingIsDrawn(t *testing.T) {
	scene, _ := backendtest.Boxes(1)
	if err := scene.SetFrameGraph(framegraph.Target(framegraph.TargetOptions{Name: "trail", Keep: true}, framegraph.Capture("before"), framegraph.Opaque())); err != nil {
		t.Fatal(err)
	}
	r, build := rig.Of(t, scene)
	build()
	scene.Capture("before", func(*image.NRGBA, error) {})
	if build(); r.Out.Feedback.Captures[0].Failure != "" || len(r.Out.Frame.Passes[0].Reads) != 1 {
		t.Errorf("the capture is %+v, and the first pass %+v", r.Out.Feedback.Captures, r.Out.Frame.Passes[0])
	}
}

func TestAStillFrameOfEveryFeatureAllocatesNothing(t *testing.T) {
	scene, boxes := backendtest.Boxes(3)
	thick := asset.NewMaterial(asset.MaterialOptions{Thickness: 3, AlphaMode: asset.Blend})
	cloud, err := asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: make([]mgl32.Vec3, 2*resources.PageSize)})
	if err != nil {
		t.Fatal(err)
	}
	scene.Spawn(components.Drawable{Mesh: cloud, Material: thick})
	scene.Spawn(components.DirectionalLight{Shadows: true}, components.Fog{})
	scene.Spawn(components.PointLight{Shadows: true}, components.At(0, 3, 0))
	scene.Spawn(components.Environment{Panorama: asset.NewPanorama(8, func(mgl64.Vec3) asset.Color { return asset.White() })})
	ecs.Set(scene.World(), boxes[0], components.Instances{Positions: make([]mgl64.Vec3, 5)})
	ecs.Set(scene.World(), boxes[1], components.Morph{})
	s := backendtest.NewSender(t, scene, 1)
	r := rig.New(t, s.Pool, backendtest.Roomy)
	r.Run(s.Commit())
	request := &backend.Request{Batch: s.Commit(), Width: 200, Height: 100}
	if allocations := testing.AllocsPerRun(100, func() { err = cmp.Or(err, r.Build(request, &r.Out)) }); allocations > 0 || err != nil || r.Out.Counts.Points == 0 {
		t.Errorf("a frame allocates %v times, draws %+v, and fails with %v", allocations, r.Out.Counts, err)
	}
}
