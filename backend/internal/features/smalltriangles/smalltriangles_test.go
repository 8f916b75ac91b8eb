package smalltriangles_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestAStillIsTheSameWithoutItsSmallTriangles(t *testing.T) {
	lump := testkit.Must(asset.NewMesh(shapes.Lump(180)))
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			draw := func(single bool) (*image.NRGBA, int) {
				r, scene := rand.New(rand.NewPCG(seed, 1)), frontend.NewScene()
				at := mgl64.Vec3{1e6 * float64(seed%2), 0, 0}
				scene.Spawn(components.Camera{Orthographic: seed%4 == 0, Height: 2}, components.LookAt(at.Add(mgl64.Vec3{r.Float64(), 1, 3}), at))
				scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -1, -1}, Shadows: true})
				scene.Spawn(components.AmbientLight{})
				scene.Spawn(stage.Made(lump, asset.MaterialOptions{Roughness: 0.5, DoubleSided: seed%3 == 0}),
					stage.Turned(components.At(at.Elem()), 6*r.Float64(), 6*r.Float64(), 0).Scaled(1, 1, 1-2*float64(seed/2%2)))
				graph := fg.DefaultWith(fg.DefaultOptions{AmbientOcclusion: true, Shadows: fg.ShadowOptions{Size: 256}})
				stage.SetGraph(t, scene, fg.Viewport(fg.Rect{X: 0.11, Width: 0.8, Height: 0.93}, fg.Detail(0, graph)))
				e := stage.NewEngine(t, scene, diorama.Options{Width: 128, Height: 96, SingleStill: single})
				return stage.Image(t, e), e.Stats().Triangles
			}
			got, few := draw(true)
			want, all := draw(false)
			if d := dioramatest.Compare(got, want, 0); d.Share > 0 || few > all*2/3 {
				t.Errorf("%.3f%% of the pixels differ, with %d triangles of %d", 100*d.Share, few, all)
			}
		})
	}
}
