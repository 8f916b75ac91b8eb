package spatial

import (
	"math"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// Shell is what is known of some spheres from a point: all lie wholly between two distances
// from it, and none has a greater radius. Near is not positive if one may hold the point.
type Shell struct{ Near, Far, Radius float64 }

// shellOf is for spheres whose centres lie between two squared distances. It allows for rounding.
func shellOf(least, most float64, radius float32) Shell {
	const margin = 1e-12
	r := float64(radius)
	return Shell{math.Sqrt(least)*(1-margin) - r, (math.Sqrt(most) + r) * (1 + margin), r}
}

// Searcher holds the memory of one goroutine's searches by distance.
type Searcher struct {
	index   *Index
	from    mgl64.Vec3
	matters func(Shell) bool
	visit   func(id uint32)
	// shells has one for each 64 spheres, with a negative radius if none is present.
	shells  []Shell
	measure func(lo, hi int)
	culler  Culler
	ids     []uint32
}

// Search visits the ids whose shells matter, the nearest early. Matters is first asked about many
// at once, so it must hold for a shell if it does for one within it. Visits may make it stricter.
// It must be false beyond reach, which may be infinite.
func (s *Searcher) Search(x *Index, from mgl64.Vec3, reach float64, pool *jobs.Pool, matters func(Shell) bool, visit func(id uint32)) {
	s.index, s.from, s.matters, s.visit = x, from, matters, visit
	switch {
	case x.state == current:
		s.descend(root, s.shellOfNode(root))
	case math.IsInf(reach, 1):
		s.scanAll(pool)
	default:
		s.scanCube(reach, pool)
	}
}

func (s *Searcher) scanCube(reach float64, pool *jobs.Pool) {
	var cube Frustum
	for i := range cube {
		var inward mgl64.Vec3
		inward[i/2] = float64(1 - i%2*2)
		cube[i] = NewPlane(inward, s.from, -reach)
	}
	s.ids = s.culler.Cull(s.index, cube, pool, s.ids[:0])
	for _, id := range s.ids {
		s.try(id)
	}
}

func (s *Searcher) scanAll(pool *jobs.Pool) {
	if s.measure == nil {
		s.measure = s.measureWords
	}
	words := len(s.index.Spheres) / 64
	s.shells = arrays.Resized(s.shells, words)
	pool.For(words, scanGrain, s.measure)
	nearest := 0
	for w := range s.shells {
		if s.shells[w].Near < s.shells[nearest].Near {
			nearest = w
		}
	}
	for n := range words {
		if w := (nearest + n) % words; s.shells[w].Radius >= 0 && s.matters(s.shells[w]) {
			for id := w * 64; id < w*64+64; id++ {
				s.try(uint32(id))
			}
		}
	}
}

func (s *Searcher) measureWords(lo, hi int) {
	from := s.from
	for w := lo; w < hi; w++ {
		// Squares are not negative, so their bits are in the same order, and compare with no branch.
		least, most, radius := math.Float64bits(math.Inf(1)), uint64(0), float32(-1)
		for _, sphere := range s.index.Spheres[w*64:][:64] {
			if sphere.Present() {
				squared := math.Float64bits(sphere.squaredDistance(&from))
				if least, most = min(least, squared), max(most, squared); sphere.Radius > radius {
					radius = sphere.Radius
				}
			}
		}
		s.shells[w] = shellOf(math.Float64frombits(least), math.Float64frombits(most), radius)
	}
}

func (s Sphere) squaredDistance(from *mgl64.Vec3) float64 {
	x, y, z := float64(s.X)-from[0], float64(s.Y)-from[1], float64(s.Z)-from[2]
	return x*x + y*y + z*z
}

func (s *Searcher) try(id uint32) {
	if sphere := s.index.Spheres[id]; sphere.Present() {
		if squared := sphere.squaredDistance(&s.from); s.matters(shellOf(squared, squared, sphere.Radius)) {
			s.visit(id)
		}
	}
}

func (s *Searcher) descend(n uint32, shell Shell) {
	t := &s.index.tree
	switch at := &t.nodes[n]; {
	case !s.matters(shell):
	case at.bucket == 0:
		shells := [2]Shell{s.shellOfNode(at.children[0]), s.shellOfNode(at.children[1])}
		first := oneIf(shells[1].Near < shells[0].Near)
		s.descend(at.children[first], shells[first])
		s.descend(at.children[1-first], shells[1-first])
	default:
		for _, id := range t.buckets[at.bucket].members() {
			s.try(id)
		}
	}
}

func (s *Searcher) shellOfNode(n uint32) Shell {
	b := &s.index.tree.boxes[n]
	var least, most float64
	for axis, from := range s.from {
		below, above := float64(b.Min[axis])-from, from-float64(b.Max[axis])
		near, far := max(below, above, 0), min(below, above)
		least, most = least+near*near, most+far*far
	}
	return shellOf(least, most, b.radius)
}
