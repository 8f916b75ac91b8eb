package materials_test

import (
	"fmt"
	"testing"

	"github.com/diorama3d/diorama/asset"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestAnImageThatAShaderHasNoOutputForKeepsItsColour(t *testing.T) {
	const main = "@fragment fn fragment_main() "
	screen := func(source string) fg.Node { return fg.Fullscreen(stage.Custom(source, nil)) }
	for name, c := range map[string]struct {
		draw fg.Node
		want [2]asset.Color
	}{
		"nothing":     {screen(main + "{}"), [2]asset.Color{stage.Green, stage.Green}},
		"depth alone": {screen(main + "-> @builtin(frag_depth) f32 { return 1.0; }"), [2]asset.Color{stage.Green, stage.Green}},
		"the first":   {screen(stage.FragmentShader("", "vec4f(1, 0, 0, 1)")), [2]asset.Color{stage.Red, stage.Green}},
		"the second": {
			screen("struct Out { @location(1) c: vec4f }" + main + "-> Out { return Out(vec4f(1, 0, 0, 1)); }"),
			[2]asset.Color{stage.Green, stage.Red},
		},
		"the built-in material": {fg.Opaque(), [2]asset.Color{stage.Red, stage.Green}},
	} {
		for image, want := range c.want {
			t.Run(fmt.Sprint(name, " ", image), func(t *testing.T) {
				scene, _ := stage.New(t)
				scene.Spawn(stage.Card(2, stage.Unlit(stage.Red)))
				pair := fg.TargetOptions{Name: "pair", Colors: []fg.Format{fg.SRGB8, fg.SRGB8}}
				both := screen("struct Out { @location(0) a: vec4f, @location(1) b: vec4f }" + main + "-> Out { return Out(vec4f(0, 1, 0, 1), vec4f(0, 1, 0, 1)); }")
				stage.SetGraph(t, scene, fg.Group(fg.Target(pair, both, c.draw), fg.Blit(asset.Attachment{Target: pair.Name, Color: image}, fg.Rect{})))
				stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, want)
			})
		}
	}
}
