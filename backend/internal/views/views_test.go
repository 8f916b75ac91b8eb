package views_test

import (
	"image"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/fitting"
	"github.com/diorama3d/diorama/backend/internal/records"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

// build runs the stages of this package on a scene, with no feature but the hooks given.
func build(t *testing.T, scene *frontend.Scene, graph framegraph.Node, hooks ...views.Hooks) ([]*views.RenderView, *backendtest.Mirror) {
	if err := scene.SetFrameGraph(graph); err != nil {
		t.Fatal(err)
	}
	m := backendtest.NewMirror(t, scene)
	batch, layout := m.Sync(), &targets.Layout{MaxSide: 4096, Picture: targets.Picture{Size: image.Pt(200, 100)}}
	layout.SetPlan(batch.Plan)
	cameras := &views.Cameras{Tree: m.Tree, Fitter: fitting.New(m.Tree), Layout: layout}
	cameras.Apply(batch)

	setup := views.Setup{Cameras: cameras, Assets: m.Assets, Hooks: hooks, Report: &m.Report}
	all := setup.Run(nil)
	visible, log := setup.Group(), records.New(m.Tree, m.GPU)
	for _, v := range visible {
		v.Find(m.Tree)
	}
	if err := log.Update(visible, nil, new([]shader.Record)); err != nil {
		t.Fatal(err)
	}
	for _, v := range all {
		if v.Visible != nil {
			v.Filter()
			v.Sort(hooks)
		}
	}
	e := &views.Emitter{Tree: m.Tree, Assets: m.Assets, Layout: layout, Targets: targets.NewPool(layout, m.Assets, m.GPU, &m.Report), Shaders: m.Shaders, GPU: m.GPU, Hooks: hooks}
	e.Run(all, views.Inputs{Records: log.Table.ID, Memory: &views.Memory{}})
	return slices.DeleteFunc(all, func(v *views.RenderView) bool { return !v.Step.Action.Draws() }), m
}

func TestEachLeafHasAViewWhoseCommandsAreComplete(t *testing.T) {
	const materials, leaves = 100, 8
	scene, _ := backendtest.Boxes(0)
	box := asset.Box(1, 1, 1)
	for i := range materials {
		drawable := components.Drawable{Mesh: box, Material: asset.NewMaterial(asset.MaterialOptions{Metallic: float32(i) / materials})}
		scene.Spawn(drawable)
		scene.Spawn(drawable)
	}
	var columns []framegraph.Node
	for i := range leaves {
		columns = append(columns, framegraph.Viewport(framegraph.Rect{X: float64(i) / leaves, Width: 1.0 / leaves, Height: 1}, framegraph.Opaque()))
	}
	all, m := build(t, scene, framegraph.Group(columns...))

	made := map[frame.ID]bool{}
	for _, b := range m.Frame.Buffers {
		made[b.ID] = true
	}
	for _, g := range m.Frame.Groups {
		made[g.ID] = true
	}
	// The views run at once, and still make each shared thing once.
	if len(all) != leaves || len(m.Frame.Pipelines) != 1 || len(m.Frame.Groups) != materials+1 {
		t.Fatalf("%d views made %d pipelines and %d bind groups", len(all), len(m.Frame.Pipelines), len(m.Frame.Groups))
	}
	for i, v := range all {
		if len(v.Commands) != materials || v.Visible != all[0].Visible || v.Counts != (views.Counts{Objects: 2 * materials, Triangles: 24 * materials}) {
			t.Fatalf("view %d has %d commands and %+v, or does not share its visible set", i, len(v.Commands), v.Counts)
		}
		for n, c := range v.Commands {
			if c.Pipeline != m.Frame.Pipelines[0].ID || !made[c.Groups[0].Group] || !made[c.Groups[1].Group] || !made[c.Slots.Buffer] || !made[c.Streams[0].Buffer] ||
				c.Viewport != image.Rect(25*i, 0, 25*i+25, 100) || c.FirstInstance != uint32(2*(i*materials+n)) || c.Instances != 2 || c.Count != 36 {
				t.Fatalf("command %d of view %d is %+v", n, i, c)
			}
		}
	}
}

func TestCheckGivesTheReasonAndAgreesWithWhatIsDrawn(t *testing.T) {
	scene, box := frontend.NewScene(), asset.Box(1, 1, 1)
	lens := scene.Spawn(components.Camera{}, components.At(0, 0, 5))
	with := func(techniqueKey, passKey string, mode asset.AlphaMode) components.Drawable {
		effect := asset.Effect{Techniques: []asset.Technique{{Keys: []string{techniqueKey}, Passes: []asset.Pass{{Keys: []string{passKey}}}}}}
		return components.Drawable{Mesh: box, Material: asset.NewMaterial(asset.MaterialOptions{Effect: effect, AlphaMode: mode})}
	}
	good := with("t", "p", asset.Opaque)
	want := map[ecs.Entity]views.Reason{
		scene.Spawn(good):                                         views.Drawn,
		scene.Spawn(with("t", "p", asset.Blend)):                  views.WrongQueue,
		scene.Spawn(with("other", "p", asset.Opaque)):             views.NoTechnique,
		scene.Spawn(with("t", "other", asset.Opaque)):             views.NoPass,
		scene.SpawnChild(scene.Spawn(components.Layers(2)), good): views.WrongLayers,
		scene.Spawn(good, components.At(0, 0, -50)):               views.TooFar,
		scene.Spawn(good, components.LOD{To: 1}):                  views.OutOfRange,
	}
	all, _ := build(t, scene, framegraph.Layers(framegraph.LayerFilter{Any: 1}, framegraph.Near(lens, 20,
		framegraph.Technique("t", framegraph.Pass("p", framegraph.Opaque())))))
	v, inScene := all[0], scene.Views()[0]
	for e, reason := range want {
		drawn := slices.ContainsFunc(v.Items, func(item culling.Item) bool { return item.Entity == e.Index() })
		if got := v.Check(e.Index(), asset.Triangles); got != reason || drawn != (reason == views.Drawn) || inScene.Admits(e) == (reason == views.WrongLayers) {
			t.Errorf("%v: the reason is %d, want %d; drawn: %v", e, got, reason, drawn)
		}
	}
}

func TestAFeatureCanClaimAStepAndChangeItsDraws(t *testing.T) {
	scene, _ := backendtest.Boxes(3)
	all, _ := build(t, scene, framegraph.Opaque(), views.Hooks{
		TakeStep: func(step *plan.Step, add func() *views.RenderView) bool {
			for x := 0; x < 2 && step.Action.Draws(); x++ {
				v, c := add(), backendtest.Camera(100*float64(x), 0, 5)
				v.HasCamera, v.Camera, v.Viewer, v.Viewport = true, c, c, image.Rect(0, 0, 10, 10)
			}
			return true
		},
		Sorted: func(v *views.RenderView) {
			for i := range v.Batches {
				v.Batches[i].Partial, v.Batches[i].Ranges = true, []views.Range{{FirstSlot: 1, Slots: 2, Count: 6}}
			}
		},
		Draw: func(d *views.MeshDraw) { d.Key.State.Stencil.Value = 7 },
	})
	if len(all) != 2 || len(all[0].Commands) != 1 || len(all[1].Commands) != 0 {
		t.Fatalf("the views are %+v, want one that sees the boxes and one that does not", all)
	}
	if c := all[0].Commands[0]; c.FirstInstance != 1 || c.Instances != 2 || c.Count != 6 || c.StencilValue != 7 {
		t.Errorf("the command is %+v", c)
	}
}
