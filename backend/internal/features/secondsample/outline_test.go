package secondsample

import (
	"math"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
)

func TestOutlinesOfKnownShapes(t *testing.T) {
	of := func(m *asset.Mesh) asset.Geometry { g, _ := m.Geometry(); return g }
	loose := func(g asset.Geometry) (apart asset.Geometry) {
		for _, i := range g.Indices {
			apart.Positions = append(apart.Positions, g.Positions[i])
		}
		return apart
	}
	// A right angle shows from half of all directions, and a border from all. Any ball's folds add up to eight radii.
	for name, c := range map[string]struct {
		asset.Geometry
		length, area float64
	}{
		"a cube":             {of(asset.Box(2, 2, 2)), 12, 24},
		"a square":           {of(asset.Plane(3, 3)), 12, 9},
		"a ball":             {of(asset.Sphere(5, 32)), 40, 100 * math.Pi},
		"loose triangles":    {loose(of(asset.Sphere(5, 32))), 40, 100 * math.Pi},
		"a sampled ball":     {of(asset.Sphere(5, 400)), 40, 100 * math.Pi},
		"leaves":             {shapes.Leaves(500, 0.1), 200, 5},
		"a sample of leaves": {shapes.Leaves(50_000, 0.01), 2000, 5},
	} {
		var o outline
		b := resources.Enclose(c.Positions)
		o.measure(&c.Geometry, b)
		if length, area := float64(o.length)*b.Radius, float64(o.area)*b.Radius*b.Radius; math.Abs(length/c.length-1) > 0.06 || math.Abs(area/c.area-1) > 0.06 {
			t.Errorf("%s has edges of %.4g and an area of %.4g, want %.4g and %.4g", name, length, area, c.length, c.area)
		}
		for _, p := range o.patches {
			if p.at.Len()+patchRadius > 1.0001 {
				t.Errorf("%s has a patch at %v, which leaves its sphere", name, p.at)
			}
		}
	}
}
