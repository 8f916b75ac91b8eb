package backend

import (
	"cmp"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
)

// boxesInView returns a scene whose camera sees n boxes, the later ones farther away.
func boxesInView(n int) (*frontend.Scene, []ecs.Entity) {
	scene, box := frontend.NewScene(), components.Drawable{Mesh: asset.Box(1, 1, 1)}
	scene.Spawn(components.Camera{}, components.At(0, 0, 5), components.Name("camera"))
	entities := make([]ecs.Entity, n)
	for i := range entities {
		entities[i] = scene.Spawn(box, components.At(0, 0, -float64(i)))
	}
	return scene, entities
}

func TestOnlyWhatChangedAndIsSeenIsUploaded(t *testing.T) {
	scene, boxes := boxesInView(100)
	w := scene.World()
	camera, _ := scene.Find("camera")
	s := newSender(t, scene, 2)
	r := newRig(s.pool, roomy)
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
		r.build(t, s.commit(t))
		if c := r.out.Counts; c.Records != step.records || c.Drawn != step.drawn || c.DrawCalls != 1 {
			t.Errorf("%s: %+v, want %d records and %d drawn in one call", step.name, c, step.records, step.drawn)
		}
	}
}

func TestInstanceLogSurvivesFillingUpAndItsSerialsWrapping(t *testing.T) {
	scene, boxes := boxesInView(300)
	s := newSender(t, scene, 1)
	r := newRig(s.pool, roomy)
	r.instances.first, r.instances.next = lastSerial-2000, lastSerial-2000
	for frame := range 40 {
		for _, e := range boxes[:200] {
			ecs.Mut[components.Transform](scene.World(), e).Position[0] = float64(frame) / 64
		}
		all := r.build(t, s.commit(t))
		for i := range boxes {
			if want := ecs.Get[components.Transform](scene.World(), boxes[i]).Position; all[i].record.High != affine.Narrow(want) {
				t.Fatalf("frame %d: box %d is at %v, want %v", frame, i, all[i].record.High, want)
			}
		}
	}
	if r.instances.next > 10_000 {
		t.Errorf("the serial numbers are at %d, so they never wrapped", r.instances.next)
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
	compare := map[framegraph.SortKey]func(a, b drawn) int{
		framegraph.ByMaterial:  func(a, b drawn) int { return cmp.Compare(a.material.Metallic, b.material.Metallic) },
		framegraph.FrontToBack: func(a, b drawn) int { return cmp.Compare(b.record.High[2], a.record.High[2]) },
		framegraph.BackToFront: func(a, b drawn) int { return cmp.Compare(a.record.High[2], b.record.High[2]) },
		framegraph.ByEntity:    func(a, b drawn) int { return cmp.Compare(a.record.Rows[0][0], b.record.Rows[0][0]) },
	}
	s := newSender(t, scene, 2)
	r := newRig(s.pool, roomy)
	for _, keys := range [][]framegraph.SortKey{
		{framegraph.ByMaterial}, {framegraph.ByEntity}, {framegraph.FrontToBack},
		{framegraph.ByMaterial, framegraph.BackToFront}, {framegraph.BackToFront, framegraph.ByEntity},
	} {
		if err := scene.SetFrameGraph(framegraph.Sort(keys, framegraph.Opaque())); err != nil {
			t.Fatal(err)
		}
		all := r.build(t, s.commit(t))
		inOrder := slices.IsSortedFunc(all, func(a, b drawn) (order int) {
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
	scene, _ := boxesInView(0)
	root := scene.Spawn(components.Transform{})
	last := root
	for range depth {
		last = scene.SpawnChild(last, components.At(0, 0, -1))
	}
	ecs.Set(scene.World(), last, components.Drawable{Mesh: asset.Box(1, 1, 1)})
	s := newSender(t, scene, 2)
	r := newRig(s.pool, roomy)
	for x := range 3 {
		ecs.Mut[components.Transform](scene.World(), root).Position[0] = float64(x)
		if all := r.build(t, s.commit(t)); len(all) != 1 || all[0].record.High != [3]float32{float32(x), 0, -depth} {
			t.Fatalf("with the root at x = %d, drew %+v", x, all)
		}
	}
}

func TestAssetsAreFreedAfterTheirLastUse(t *testing.T) {
	scene, _ := boxesInView(1)
	s := newSender(t, scene, 1)
	r := newRig(s.pool, roomy)
	r.build(t, s.commit(t))
	before := len(r.live)

	texture := asset.Map{Texture: asset.NewTexture(image.NewNRGBA(image.Rect(0, 0, 2, 2)))}
	look := components.Drawable{Mesh: asset.Plane(1, 1), Material: asset.NewMaterial(asset.MaterialOptions{ColorMap: texture, NormalMap: texture})}
	first, second := scene.Spawn(look), scene.Spawn(look)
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
		if r.build(t, s.commit(t)); len(r.live)-before != step.want {
			t.Errorf("%d more objects than before, want %d", len(r.live)-before, step.want)
		}
	}
}

func TestTheDevicesLimitsAreReported(t *testing.T) {
	scene, boxes := boxesInView(10)
	wide := asset.Map{Texture: asset.NewTexture(image.NewGray(image.Rect(0, 0, 300, 2)))}
	ecs.Mut[components.Drawable](scene.World(), boxes[0]).Material = asset.NewMaterial(asset.MaterialOptions{ColorMap: wide})
	scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 256)})
	s := newSender(t, scene, 1)
	r := newRig(s.pool, frame.Limits{TextureSize: 256, BufferSize: 1 << 16})

	if all := r.build(t, s.commit(t)); len(all) != 10 {
		t.Errorf("%d drawn, want the 10 boxes", len(all))
	}
	if p := r.out.Feedback.Problems; len(p) != 1 || !strings.Contains(p[0].Message, "split it") {
		t.Errorf("problems: %v", p)
	}
	if w, texture := r.out.Warnings, r.out.Frame.Textures[slices.IndexFunc(r.out.Frame.Textures, func(t frame.Texture) bool { return t.Format == frame.SRGBA8 && t.Pixels != nil })]; len(w) != 1 || texture.Width != 256 || len(texture.Pixels) != 256*2*4 {
		t.Errorf("warnings %q, with a texture %d wide", w, texture.Width)
	}

	for box, n := asset.Box(1, 1, 1), 10; n <= 256*1024; n++ {
		scene.Spawn(components.Drawable{Mesh: box})
	}
	err := r.Build(&Request{Batch: s.commit(t), Width: 8, Height: 8}, &r.out)
	if err == nil || !strings.Contains(err.Error(), "262145 entities and instances are in view, and this GPU holds 262144") {
		t.Errorf("got %v", err)
	}
}
