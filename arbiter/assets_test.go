package arbiter_test

import (
	"image"
	"runtime"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

func square(side int) *image.NRGBA { return image.NewNRGBA(image.Rect(0, 0, side, side)) }

func textured() (*asset.Material, *asset.Texture) {
	texture := asset.NewTexture(square(1))
	return asset.NewMaterial(asset.MaterialOptions{ColorMap: asset.Map{Texture: texture}, EmissiveMap: asset.Map{Texture: texture, UV: 1}}), texture
}

// sent counts the meshes, materials and textures.
func sent(b *arbiter.Batch) [3]int {
	return [3]int{len(b.Assets.Meshes), len(b.Assets.Materials), len(b.Assets.Textures)}
}

func TestAssetsLastWhileUsed(t *testing.T) {
	r, mesh := newRig(t), asset.Box(1, 1, 1)
	material, _ := textured()
	first, second, plain := r.draw(mesh, material), r.draw(mesh, material), r.draw(mesh, nil)
	r.draw(nil, nil)
	b := r.commit()
	equal(t, "drawable ids", arbiter.Drawables.In(b).Values, ids{1, 1, 2, 0})
	equal(t, "drawables", b.Assets.Drawables, []arbiter.Drawable{{ID: 1, Mesh: 1, Material: 1}, {ID: 2, Mesh: 1, Material: 2}})
	equal(t, "sent", sent(b), [3]int{1, 2, 1})
	color, _ := b.Assets.Materials[0].Field("color_map")
	equal(t, "colour map", color, arbiter.Param{Name: "color_map", Type: arbiter.MapParam, Map: arbiter.Map{Texture: 1}})
	emissive, _ := b.Assets.Materials[0].Field("emissive_map")
	equal(t, "emissive map", emissive, arbiter.Param{Name: "emissive_map", Type: arbiter.MapParam, Map: arbiter.Map{Texture: 1, UV: 1}})

	r.Destroy(first)
	equal(t, "one user left", r.commit().Assets, arbiter.Assets{})
	r.Destroy(second)
	third := r.draw(mesh, material)
	equal(t, "passed on", r.commit().Assets, arbiter.Assets{})
	ecs.Remove[components.Drawable](r.World, third)
	equal(t, "material unused", r.commit().Assets, arbiter.Assets{ReleasedMaterials: ids{1}, ReleasedTextures: ids{1}})
	ecs.Set(r.World, plain, components.Drawable{})
	equal(t, "all unused", r.commit().Assets, arbiter.Assets{ReleasedMeshes: ids{1}, ReleasedMaterials: ids{2}})
}

func TestAReleasedIDReturnsInALaterBatch(t *testing.T) {
	r := newRig(t)
	e := r.draw(&asset.Mesh{}, nil)
	r.commit()
	for _, id := range (ids{2, 1, 2}) {
		old := ecs.Get[components.Drawable](r.World, e).Mesh
		equal(t, "error", old.SetGeometry(points(1)), nil)
		ecs.Set(r.World, e, components.Drawable{Mesh: &asset.Mesh{}})
		b := r.commit()
		equal(t, "changed", b.Assets.Meshes, []arbiter.Mesh{{ID: id}})
		equal(t, "released", b.Assets.ReleasedMeshes, ids{3 - id})
	}
}

func TestEditingAMaterialMovesItsTextures(t *testing.T) {
	r := newRig(t)
	material, _ := textured()
	r.draw(&asset.Mesh{}, material)
	r.commit()
	options := material.Options()
	options.ColorMap.Texture = asset.NewTexture(square(2))
	material.SetOptions(options)
	b := r.commit()
	equal(t, "new texture", b.Assets.Textures, []arbiter.Texture{{ID: 2, Image: square(2)}})
	equal(t, "still in another map", b.Assets.ReleasedTextures, nil)
	options.EmissiveMap = asset.Map{}
	material.SetOptions(options)
	equal(t, "in no map", r.commit().Assets.ReleasedTextures, ids{1})
}

func TestSettersWakeEverySourceThatDraws(t *testing.T) {
	mesh := &asset.Mesh{}
	material, texture := textured()
	a, b, dropped, closed := newRig(t), newRig(t), newRig(t), newRig(t)
	for _, r := range []*rig{a, b, dropped, closed} {
		e := r.draw(mesh, material)
		r.commit()
		if r == dropped {
			r.Destroy(e)
			r.commit()
		}
	}
	closed.source.Close()
	for want, set := range map[[3]int]func(){
		{1, 0, 0}: func() { _ = mesh.SetGeometry(points(1)) },
		{0, 1, 0}: func() { material.SetParam("new", asset.Int(1)) },
		{0, 0, 1}: func() { texture.SetImage(square(2)) },
	} {
		var setters sync.WaitGroup
		setters.Go(set)
		setters.Go(set)
		setters.Wait()
		for _, r := range []*rig{a, b} {
			equal(t, "woken and pending", r.woken() && r.source.Pending(), true)
			equal(t, "sent", sent(r.commit()), want)
			equal(t, "pending after", r.source.Pending(), false)
		}
		equal(t, "others woken", dropped.woken() || closed.woken(), false)
	}
}

func TestTheLastEditIsNeverLost(t *testing.T) {
	const edits = 300
	r, mesh := newRig(t), &asset.Mesh{}
	r.draw(mesh, nil)
	r.commit()
	go func() {
		for n := range edits {
			_ = mesh.SetGeometry(points(n + 1))
		}
	}()
	deadline := time.After(time.Minute)
	for seen := 0; seen < edits; {
		select {
		case <-r.waker.Woken():
		case <-deadline:
			t.Fatalf("only edit %d of %d arrived", seen, edits)
		}
		for _, m := range r.commit().Assets.Meshes {
			seen = len(m.Geometry.Positions)
		}
	}
}

func TestAReleasedAssetCanBeCollected(t *testing.T) {
	r := newRig(t)
	material, texture := textured()
	e, gone := r.draw(&asset.Mesh{}, material), weak.Make(texture)
	r.commit()
	r.Destroy(e)
	r.commit()
	runtime.GC()
	equal(t, "collected", gone.Value() == nil, true)
	runtime.KeepAlive(r)
}
