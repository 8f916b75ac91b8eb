package shader_test

import (
	"image"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/frame"
)

func TestCastersShareAPipelineUnlessTheyAreCutOut(t *testing.T) {
	scene, _ := backendtest.Boxes(1)
	scene.Spawn(components.DirectionalLight{Shadows: true})
	texture := asset.Map{Texture: asset.NewTexture(image.NewGray(image.Rect(0, 0, 1, 1)))}
	for _, o := range []asset.MaterialOptions{{}, {ColorMap: texture}, {NormalMap: texture, DoubleSided: true}, {ColorMap: texture, AlphaMode: asset.Mask}} {
		scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 8), Material: asset.NewMaterial(o)})
	}
	if err := scene.SetFrameGraph(framegraph.Shadows(framegraph.ShadowOptions{}, framegraph.Forward())); err != nil {
		t.Fatal(err)
	}
	r, build := rig.Of(t, scene)
	build()
	distinct := map[frame.Pipeline]bool{}
	for _, p := range r.Pipelines {
		if p.Colors[0] == frame.NoFormat && p.Label != "fill" {
			distinct[p] = true
		}
	}
	if len(distinct) != 2 {
		t.Errorf("the shadow maps take %d pipelines, want 2", len(distinct))
	}
}
