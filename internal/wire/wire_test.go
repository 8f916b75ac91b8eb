package wire_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/go-gl/mathgl/mgl64"
)

// follower decodes frames, and encodes them again so that its state can be compared.
type follower struct {
	decoder *wire.Decoder
	state   *wire.Encoder
}

func (f follower) take(t *testing.T, encoded wire.Encoded) wire.Frame {
	t.Helper()
	frame, err := decode(f.decoder, encoded)
	check(t, err)
	_, err = f.state.Encode(frame)
	check(t, err)
	return frame
}

// filled notes the names of the fields of a struct that have items, within its structs too.
func filled(v reflect.Value, path string, found map[string]bool) {
	for field, value := range v.Fields() {
		switch name := path + field.Name; {
		case !field.IsExported():
		case value.Kind() == reflect.Struct:
			filled(value, name+".", found)
		default:
			found[name] = found[name] || !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0)
		}
	}
}

// stir makes one update's changes, of every kind.
func stir(c *churn.Churn, destroy bool) {
	c.Edit(10)
	c.Vary(8)
	c.Scene.Capture("none", func(*image.NRGBA, error) {})
	for destroy && len(c.Alive()) > 0 {
		c.Scene.Destroy(c.Alive()[0])
	}
	c.Scene.Update(time.Second / 60)
	clock := &arbiter.Inside(c.Scene).Scene.Clock
	clock.Unseen = clock.Frame%5 == 0
}

func TestASnapshotAndTheLaterFramesEqualTheScene(t *testing.T) {
	arrived := map[string]bool{}
	for seed := range uint64(4) {
		c := churn.New(seed, 12)
		s, followers := newSender(t, c.Scene), []follower{{wire.NewDecoder(), wire.NewEncoder()}}
		for frame := range 120 {
			stir(c, frame%40 == 30)
			encoded := s.next()
			for _, f := range followers {
				b := f.take(t, encoded).Batch
				filled(reflect.ValueOf(*b), "", arrived)
				for _, kind := range arbiter.Kinds() {
					filled(columnOf(kind, b), kind.Type.Name()+".", arrived)
				}
			}
			if frame%12 != 0 {
				continue
			}
			want := snapshotOf(t, s.Encoder)
			for i, f := range followers {
				if !bytes.Equal(snapshotOf(t, f.state).Data, want.Data) {
					t.Fatalf("seed %d, frame %d: follower %d differs", seed, frame, i)
				}
			}
			late := follower{wire.NewDecoder(), wire.NewEncoder()}
			sameRows(t, late.take(t, want).Batch, newSender(t, c.Scene).commit().Batch)
			followers = append(followers, late)
		}
	}
	// The scene keeps its one camera.
	delete(arrived, "Camera.Removed")
	for name, ok := range arrived {
		if !ok {
			t.Errorf("no frame had any %s, so either they are not encoded, or the test lacks them", name)
		}
	}
}

// sameRows compares a snapshot with the first batch of a new source, whose assets have other ids.
func sameRows(t *testing.T, got, want *arbiter.Batch) {
	t.Helper()
	rows := func(column reflect.Value) (lines []string) {
		entities, values := column.FieldByName("Entities"), column.FieldByName("Values")
		for i := range entities.Len() {
			lines = append(lines, fmt.Sprint(entities.Index(i), values.Index(i)))
		}
		return slices.Sorted(slices.Values(lines))
	}
	for _, kind := range arbiter.Kinds() {
		if kind != arbiter.Drawables.Kind {
			equal(t, kind.Type.Name(), rows(columnOf(kind, got)), rows(columnOf(kind, want)))
		}
	}
	assets := func(a *arbiter.Assets) (lines []string) {
		for _, m := range a.Meshes {
			lines = append(lines, fmt.Sprint(m.Geometry, m.Edited))
		}
		for _, texture := range a.Textures {
			lines = append(lines, string(texture.Image.Pix))
			for _, level := range texture.Mipmaps {
				lines = append(lines, string(level.Pix))
			}
		}
		return slices.Sorted(slices.Values(lines))
	}
	equal(t, "the same meshes and textures", slices.Equal(assets(&got.Assets), assets(&want.Assets)), true)
}

func TestOnlyWhatChangedIsSent(t *testing.T) {
	const count = 1000
	scene, material := frontend.NewScene(), asset.NewMaterial(asset.MaterialOptions{})
	scene.Spawn(components.Camera{})
	for i := range 40 * count {
		scene.Spawn(components.At(float64(i), 0, 0), components.Drawable{Material: material})
	}
	s := newSender(t, scene)
	s.next()
	sizeAfter := func(change func(*components.Transform)) int {
		for rows := range ecs.NewQuery2[components.Transform, components.Drawable](scene.World()).All() {
			for i := 0; i < rows.Len(); i += 40 {
				change(rows.A.Mut(i))
			}
		}
		scene.Update(time.Second / 60)
		return len(s.next().Data)
	}
	move := func(t *components.Transform) { t.Position = t.Position.Add(mgl64.Vec3{0.1, 0.2, 0.3}) }
	idle := sizeAfter(func(*components.Transform) {})
	moved := float64(sizeAfter(move)-idle) / count
	turned := float64(sizeAfter(func(t *components.Transform) { move(t); t.Rotation = mgl64.QuatRotate(1, mgl64.Vec3{0.6, 0.48, 0.64}) })-idle) / count
	material.SetOptions(asset.MaterialOptions{Color: asset.RGB(1, 0, 0)})
	painted := len(s.next().Data) - idle
	t.Logf("bytes: %d idle, %.1f moved, %.1f turned too, %d for a material's colour", idle, moved, turned, painted)
	if idle >= 200 || moved > 32 || turned > 64 || painted > 64 {
		t.Error("want under 200, and at most 32, 64 and 64")
	}
}

func TestLargeAssetsTravelOnceAsBlobsAndSnapshotsKeepTheirMoment(t *testing.T) {
	scene, sphere := frontend.NewScene(), asset.Sphere(2, 96)
	geometry, _ := sphere.Geometry()
	twin, err := asset.NewMesh(geometry.Clone())
	check(t, err)
	scene.Spawn(components.Drawable{Mesh: sphere})
	scene.Spawn(components.Drawable{Mesh: twin})
	check(t, scene.SetFrameGraph(framegraph.Forward()))
	s := newSender(t, scene)
	first := s.next()
	var refs []wire.Ref
	_, err = wire.NewDecoder().Decode(first.Data, func(named []wire.Ref) ([][]byte, error) {
		refs = named
		return nil, errors.New("no such blob")
	})
	fails(t, err, "no such blob")
	if len(first.Blobs) != 4 || len(refs) != 4 || len(first.Data) > 4096 {
		t.Fatalf("%d blobs and %d bytes, want those of one sphere's four attributes, and little else", len(first.Blobs), len(first.Data))
	}
	check(t, twin.SetGeometry(geometry))
	equal(t, "blobs in a mesh that is replaced at once", len(s.next().Blobs), 0)
	lift := func(y float32) {
		check(t, twin.Edit(0, asset.Geometry{Positions: append(geometry.Positions[:0:0], [3]float32{0, y, 0})}))
		equal(t, "blobs in an edit", len(s.next().Blobs), 0)
	}
	lift(5)
	snapshot := s.Snapshot()
	lift(6)
	encoded, err := snapshot.Encode(nil)
	check(t, err)
	f, err := decode(wire.NewDecoder(), encoded)
	check(t, err)
	equal(t, "heights", [2]float32{f.Assets.Meshes[0].Geometry.Positions[0][1], f.Assets.Meshes[1].Geometry.Positions[0][1]}, [2]float32{geometry.Positions[0][1], 5})
}

func oneRow[T any](component arbiter.BuiltIn[T], value T) (b arbiter.Batch) {
	*component.In(&b) = arbiter.Column[T]{Entities: []ecs.Entity{1}, Values: []T{value}}
	return b
}

func TestBatchesThatNoSceneMakesAreRefused(t *testing.T) {
	parents := func(pairs ...ecs.Entity) (b arbiter.Batch) {
		c := arbiter.Parents.In(&b)
		for pair := range slices.Chunk(pairs, 2) {
			c.Entities, c.Values = append(c.Entities, pair[0]), append(c.Values, arbiter.Parent(pair[1]))
		}
		return b
	}
	dot := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	textures := func(all ...arbiter.Texture) arbiter.Batch {
		return arbiter.Batch{Assets: arbiter.Assets{Textures: all}}
	}
	for phrase, b := range map[string]arbiter.Batch{
		"own ancestor":          parents(4, 1, 1, 2, 2, 3, 3, 1),
		"no such parent":        parents(1, 9),
		"entity 9 of 8":         parents(9, 1),
		"was not sent":          oneRow(arbiter.Drawables, 1),
		"a skin names":          oneRow(arbiter.Skins, components.Skin{Joints: []ecs.Entity{8}}),
		"a panorama's":          oneRow(arbiter.Environments, arbiter.Environment{Width: 1, Height: 1}),
		"out of range":          {Assets: arbiter.Assets{Shaders: []arbiter.Shader{{ID: 1 << 30}}}},
		"only 0 positions":      {Assets: arbiter.Assets{Meshes: []arbiter.Mesh{{ID: 1, Geometry: asset.Geometry{Indices: []uint32{0, 1, 2}}}}}},
		"fit its size":          {Assets: arbiter.Assets{Textures: []arbiter.Texture{{ID: 1, Image: &image.NRGBA{Rect: image.Rect(0, 0, 1<<16, 1<<16)}}}}},
		"have no level 1":       textures(arbiter.Texture{ID: 1, Image: dot, Mipmaps: []*image.NRGBA{dot}}),
		"a level is missing":    textures(arbiter.Texture{ID: 1, Image: dot, Mipmaps: []*image.NRGBA{nil}}),
		"lacks a pass":          {Assets: arbiter.Assets{Materials: []*arbiter.Material{{ID: 1}}}},
		"lacks a material":      {Plan: &arbiter.Plan{Materials: []arbiter.ID{7}}},
		"the frame graph lacks": {Plan: &arbiter.Plan{Materials: []arbiter.ID{7}, Steps: []plan.Step{{Action: plan.TakeBuffer}}}},
		"has lost a joint":      {BrokenSkins: []ecs.Entity{1}},
		"beyond its limit":      {CameraOrder: []ecs.Entity{8}},
		"not fit its mesh":      {Assets: arbiter.Assets{MeshEdits: []arbiter.MeshEdit{{ID: 1, MeshChange: asset.MeshChange{Vertices: 3}}}}},
		"lacks its mesh or":     {Assets: arbiter.Assets{Drawables: []arbiter.Drawable{{ID: 1, Mesh: 2}}}},
	} {
		b.IndexLimit = 8
		encoded, err := wire.NewEncoder().Encode(wire.Frame{Batch: &b})
		check(t, err)
		_, err = decode(wire.NewDecoder(), encoded)
		fails(t, err, phrase)
	}
}

func BenchmarkMovingEntity(b *testing.B) {
	const count = 1000
	c := churn.New(1, count)
	s, d := newSender(b, c.Scene), wire.NewDecoder()
	var encoding, decoding time.Duration
	for b.Loop() {
		c.MoveAll()
		f, start := s.commit(), time.Now()
		encoded, err := s.Encode(f)
		check(b, err)
		middle := time.Now()
		_, err = decode(d, encoded)
		check(b, err)
		encoding, decoding = encoding+middle.Sub(start), decoding+time.Since(middle)
	}
	b.ReportMetric(float64(encoding)/float64(b.N*count), "ns/encode")
	b.ReportMetric(float64(decoding)/float64(b.N*count), "ns/decode")
}
