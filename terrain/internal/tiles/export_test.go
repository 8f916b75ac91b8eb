package tiles

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl64"
)

// What is here looks at the system's first terrain, between frames.

func (s *System) Layout() *heightfield.Layout { return &s.grounds[0].Layout }

// Patches are by slot, and nil where that is free.
func (s *System) Patches() (patches []*heightfield.Patch) {
	for _, t := range s.grounds[0].slots {
		if patches = append(patches, nil); t != nil {
			patches[t.slot] = t.patch
		}
	}
	return patches
}

// Leaves counts those that the first view's frustum and a planet's horizon leave.
func (s *System) Leaves() (count int) {
	for _, n := range s.grounds[0].viewers[0].nodes {
		if n.children == 0 && n.seen&1 != 0 {
			count++
		}
	}
	return count
}

// Forced counts the quads that are bent to meet one that could not split.
func (s *System) Forced() int {
	return len(slices.DeleteFunc(slices.Clone(s.grounds[0].viewers[0].nodes), func(n node) bool { return n.forced == 0 }))
}

// CheckCache fails unless every slot has one tile of the tree, and all that is drawn is held.
func (s *System) CheckCache() error {
	g := s.grounds[0]
	if r := g.report; int(r.Used+r.Unused+r.Free) != len(g.slots) || int(r.Used)+len(g.pending) != g.acquired || g.acquired > len(g.slots) {
		return fmt.Errorf("%+v, with %d acquired, does not add up to %d slots", r, g.acquired, len(g.slots))
	}
	ready := 0
	for queue := slices.Clone(g.roots); len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		switch {
		case t.ready() == slices.Contains(g.pending, t), t.ready() && g.slots[t.slot] != t:
			return fmt.Errorf("%+v has slot %d, which is another's, or is pending too", t.Region, t.slot)
		case t.parent != nil && (!t.parent.ready() || t.parent.acquired < t.acquired):
			return fmt.Errorf("%+v does not hold its parent", t.Region)
		case t.ready():
			ready++
		}
		queue = append(queue, slices.DeleteFunc(slices.Clone(t.children[:]), func(t *tile) bool { return t == nil })...)
	}
	if ready != int(g.report.Used+g.report.Unused) {
		return fmt.Errorf("the tree has %d tiles in slots, and the cache %+v", ready, g.report)
	}
	for _, in := range g.instances {
		if t := g.slots[in.bits&0xffff]; t == nil || t.acquired != g.round {
			return fmt.Errorf("slot %d is drawn and not held", in.bits&0xffff)
		}
	}
	return nil
}

// CheckTrees fails unless each viewer's leaves cover the ground once, and those that may be
// seen meet their neighbours.
func (s *System) CheckTrees() error {
	g := s.grounds[0]
	for i := range g.viewers {
		v, area := &g.viewers[i], 0.0
		var seen []*node
		for j := range v.nodes {
			n := &v.nodes[j]
			if r, last := n.tile.Quadrant(int(n.quadrant)), g.Last(n.tile.Level); n.children == 0 && g.Holds(r) {
				area += math.Ldexp(min(float64(r.Cells), last.X()-float64(r.X))*min(float64(r.Cells), last.Y()-float64(r.Y)), -2*r.Level)
			}
			// What is spared is only in suns' maps, where skirts close its seams.
			if n.children == 0 && n.seen != 0 && !n.spared {
				seen = append(seen, n)
			}
		}
		if want := g.Last(0).X() * g.Last(0).Y() * float64(g.Faces()); math.Abs(area-want) > 1e-12*want {
			return fmt.Errorf("the leaves cover %v cells of %v", area, want)
		}
		for j, fine := range seen {
			for _, coarse := range seen[:j] {
				if err := v.checkSeam(coarse, fine); err != nil {
					return fmt.Errorf("between %+v and %+v: %w", coarse.tile.Quadrant(int(coarse.quadrant)), fine.tile.Quadrant(int(fine.quadrant)), err)
				}
			}
		}
	}
	return nil
}

func (v *viewer) checkSeam(coarse, fine *node) error {
	var from, to mgl64.Vec3
	for axis := range from {
		if from[axis], to[axis] = max(coarse.quad().low[axis], fine.quad().low[axis]), min(coarse.quad().high[axis], fine.quad().high[axis]); from[axis] > to[axis] {
			return nil
		}
	}
	apart := fine.tile.Level - coarse.tile.Level
	if apart > 1 {
		return fmt.Errorf("the levels are %d apart", apart)
	}
	for step := range 5 {
		at := from.Add(to.Sub(from).Mul(float64(step) / 4))
		a, b := v.blendAt(coarse, at), v.blendAt(fine, at)
		if apart == 0 && math.Abs(a-b) > 1e-9 || apart == 1 && (a > 1e-9 || b < 1-1e-9) {
			return fmt.Errorf("the blends are %v and %v", a, b)
		}
	}
	return nil
}

// blendAt is the design's formula, at a point of the cube.
func (v *viewer) blendAt(n *node, at mgl64.Vec3) float64 {
	d, side, axes := v.above, n.tile.side(), heightfield.AxesOf(n.tile.Face)
	for axis := range at {
		d = max(d, math.Abs(at[axis]-v.cube[axis])*v.weight[axis])
	}
	x, y, forced := at.Sub(n.quad().first).Dot(axes.Across)/side, at.Sub(n.quad().first).Dot(axes.Down)/side, 0.0
	for corner, weight := range [4]float64{(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y} {
		forced += weight * float64(n.forced>>corner&1)
	}
	if n.tile.Level == 0 {
		return 0
	}
	return max(forced, mgl64.Clamp((d/side-v.split-1)/(v.split-1), 0, 1))
}
