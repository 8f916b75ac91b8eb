package wire_test

import (
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/wire"
)

func TestAnEditIsSmallAndReachesOnlyLaterSnapshots(t *testing.T) {
	scene := frontend.NewScene()
	material := asset.NewMaterial(asset.MaterialOptions{Params: asset.Params{"place": asset.Mat4{1, 2, 3}, "speed": asset.Float(1)}})
	scene.Spawn(components.Drawable{Material: material})
	s, d := newSender(t, scene), wire.NewDecoder()
	merger := wire.NewMerger(d)
	follow := func() int {
		encoded := s.next()
		f, err := decode(d, encoded)
		check(t, err)
		merger.Add(f)
		return len(encoded.Data)
	}
	follow()
	idle, before := follow(), s.Snapshot()
	material.SetParam("speed", asset.Float(2))
	if size := follow() - idle; size > 16 {
		t.Errorf("one float took %d bytes", size)
	}
	speedOf := func(f wire.Frame) float32 {
		return f.Assets.Materials[len(f.Assets.Materials)-1].Params.Find("speed").Floats[0] // The frame graph's come first.
	}
	speedIn := func(snapshot *wire.Snapshot) float32 {
		encoded, err := snapshot.Encode(nil)
		check(t, err)
		f, err := decode(wire.NewDecoder(), encoded)
		check(t, err)
		return speedOf(f)
	}
	equal(t, "before, after and merged", [3]float32{speedIn(before), speedIn(s.Snapshot()), speedOf(merger.Merged())}, [3]float32{1, 2, 2})
}

func TestMaterialsAndEditsThatNoSceneMakesAreRefused(t *testing.T) {
	const badEdit, badMaterial = "does not fit its material", "has a value out of range"
	one := arbiter.Param{Floats: []float32{1}}
	for name, c := range map[string]struct {
		param  arbiter.Param
		maps   []arbiter.Map
		edit   arbiter.MaterialEdit
		phrase string
	}{
		"no such material":  {param: one, edit: arbiter.MaterialEdit{ID: 2}, phrase: badEdit},
		"no such factor":    {param: one, edit: arbiter.MaterialEdit{ID: 1, Changed: 1 << 63}, phrase: badEdit},
		"no such parameter": {param: one, edit: arbiter.MaterialEdit{ID: 1, Params: []arbiter.ParamEdit{{Index: 1}}}, phrase: badEdit},
		"a negative index":  {param: one, edit: arbiter.MaterialEdit{ID: 1, Params: []arbiter.ParamEdit{{Index: -1}}}, phrase: badEdit},
		"a short edit":      {param: one, edit: arbiter.MaterialEdit{ID: 1, Params: []arbiter.ParamEdit{{}}}, phrase: badEdit},
		"no such type":      {param: arbiter.Param{Type: 200}, phrase: badMaterial},
		"no such level":     {param: arbiter.Param{Type: arbiter.IntParam, Level: 200}, phrase: badMaterial},
		"a short parameter": {param: arbiter.Param{Type: arbiter.Vec2Param, Floats: one.Floats}, phrase: badMaterial},
		"no such buffer":    {param: arbiter.Param{Type: arbiter.BufferParam, Buffer: 1}, phrase: badMaterial},
		"no such texture":   {param: one, maps: []arbiter.Map{{Texture: 1}}, phrase: badMaterial},
	} {
		t.Run(name, func(t *testing.T) {
			m := arbiter.Material{ID: 1, Params: arbiter.Params{c.param}, Maps: c.maps, Techniques: []arbiter.Technique{{Passes: make([]arbiter.Pass, 1)}}}
			e, d := wire.NewEncoder(), wire.NewDecoder()
			send := func(a arbiter.Assets) error {
				encoded, err := e.Encode(wire.Frame{Batch: &arbiter.Batch{Assets: a}})
				check(t, err)
				_, err = decode(d, encoded)
				return err
			}
			err := send(arbiter.Assets{Materials: []*arbiter.Material{&m}})
			if err == nil {
				err = send(arbiter.Assets{MaterialEdits: []arbiter.MaterialEdit{c.edit}})
			}
			fails(t, err, c.phrase)
		})
	}
}

func TestOnlyABufferThatAShaderCanWriteEvolves(t *testing.T) {
	for source, want := range map[string]int{
		"var<storage, read_write> count: u32;":                                 1,
		"var < storage,\nread_write >\ncount: u32;":                            1,
		"var<storage, read> count: u32; // It was read_write.":                 0,
		"/* var<storage, read_write> count: u32; */":                           0,
		"var<storage, read_write> counted: u32;":                               0,
		"var<storage, read> count: u32; var<storage, read_write> total: u32;":  0,
		"var<storage, read_write> count: u32; fn unfinished() { count += 1u; ": 0,
	} {
		scene, shader := frontend.NewScene(), asset.NewShader("test", "")
		scene.Spawn(components.Drawable{Material: asset.NewMaterial(asset.MaterialOptions{
			Effect: asset.EffectOf(shader), Params: asset.Params{"count": asset.NewBuffer(make([]byte, 4))},
		})})
		s := newSender(t, scene)
		s.next()
		shader.SetSource(source)
		s.next()
		equal(t, source, len(s.Evolving()), want)
	}
}
