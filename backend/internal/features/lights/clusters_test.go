package lights

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl64"
)

func TestEveryLampThatReachesAPointIsInTheListOfItsCell(t *testing.T) {
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(3, 3))
	somewhere := func() mgl64.Vec3 {
		depth := 1 + 40*random.Float64()
		return mgl64.Vec3{(random.Float64() - 0.5) * depth, (random.Float64() - 0.5) * depth, -depth}
	}
	for range 60 {
		scene.Spawn(components.PointLight{Range: 1 + 5*random.Float64()}, components.Transform{Position: somewhere()})
	}
	m := backendtest.NewMirror(t, scene)
	l, c, viewer := New(m.Tree, m.Assets, m.Shaders, m.GPU, &m.Report), &clusters{}, backendtest.Camera(0, 0, 0)
	l.apply(m.Sync())
	l.gather()
	c.aim(&views.RenderView{Step: &plan.Step{}, Query: culling.Query{Camera: viewer}, Viewport: image.Rect(0, 0, 400, 400)})
	c.fill(l)
	reached, listed := 0, 0
	for range 2000 {
		// This finds the cell as lights.wgsl does.
		p, g := somewhere(), &c.grid
		slice := math.Log2(-p[2]+float64(g.shift))*float64(g.scale) + float64(g.bias)
		x, y := int((p[0]/-p[2]+0.5)*float64(g.cells[0])), int((p[1]/-p[2]+0.5)*float64(g.cells[1]))
		starts := c.words[g.starts:]
		cell := x + c.cells.X*(y+c.cells.Y*int(mgl64.Clamp(slice, 0, depthSlices-1)))
		list := starts[starts[cell]:starts[cell+1]]
		listed += len(list)
		for _, lamp := range l.Lamps {
			isIt := func(at uint32) bool {
				return arrays.Cast[lampRecord](c.words[4*at:])[0].fromEye == affine.Narrow(lamp.Position)
			}
			if lamp.Position.Sub(p).Len() < lamp.Range {
				if reached++; !slices.ContainsFunc(list, isIt) {
					t.Fatalf("the lamp at %v reaches %v, and is not in its list", lamp.Position, p)
				}
			}
		}
	}
	if reached < 1000 || listed > 4*reached {
		t.Errorf("%d lamps reach the points, and %d are listed", reached, listed)
	}
}
