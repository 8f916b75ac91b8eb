package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// Ray is the points up to Reach from Origin along the unit vector Direction.
type Ray struct {
	Origin, Direction mgl64.Vec3
	Reach             float64
}

// Across returns the unit X and Y of a right-handed space whose Z is the direction.
func (r *Ray) Across() (x, y mgl64.Vec3) {
	other := mgl64.Vec3{0, 1, 0}
	if math.Abs(r.Direction[1]) > 0.5 {
		other = mgl64.Vec3{1, 0, 0}
	}
	x = other.Cross(r.Direction).Normalize()
	return x, r.Direction.Cross(x)
}

// frustum returns one with no width, so that a ray can use culling's scan.
func (r *Ray) frustum() Frustum {
	x, y := r.Across()
	return Frustum{
		NewPlane(x, r.Origin, 0), NewPlane(x.Mul(-1), r.Origin, 0),
		NewPlane(y, r.Origin, 0), NewPlane(y.Mul(-1), r.Origin, 0),
		NewPlane(r.Direction, r.Origin, 0), NewPlane(r.Direction.Mul(-1), r.Origin, -r.Reach),
	}
}

// enterSphere returns the distance at which r enters s, or NaN if it does not.
func (r *Ray) enterSphere(s *Sphere) float64 {
	d := &r.Direction
	x, y, z := float64(s.X)-r.Origin[0], float64(s.Y)-r.Origin[1], float64(s.Z)-r.Origin[2]
	along := x*d[0] + y*d[1] + z*d[2]
	x, y, z = x-along*d[0], y-along*d[1], z-along*d[2]
	half := math.Sqrt(float64(s.Radius)*float64(s.Radius) - x*x - y*y - z*z)
	if along+half < 0 {
		return math.NaN()
	}
	return along - half
}

// enterBox returns the distance at which r enters b, or NaN if it does not.
func (r *Ray) enterBox(b *box) float64 {
	enter, leave := 0.0, r.Reach
	for axis, d := range r.Direction {
		low, high := (float64(b.Min[axis])-r.Origin[axis])/d, (float64(b.Max[axis])-r.Origin[axis])/d
		if math.Signbit(d) {
			low, high = high, low
		}
		// A ray that lies in one of the faces makes a NaN, which these pass over.
		if low > enter {
			enter = low
		}
		if high < leave {
			leave = high
		}
	}
	if enter > leave {
		return math.NaN()
	}
	return enter
}

// Caster holds the memory of one goroutine's ray searches.
type Caster struct {
	culler    Culler
	ids       []uint32
	crossings []crossing

	ray   Ray
	index *Index
	visit func(id uint32, reach float64) float64
}

type crossing struct {
	distance float64
	id       uint32
}

// Cast visits the ids whose spheres the ray meets, the nearer ones first on the
// whole. Each visit is given the ray's reach and returns it, shortened if it found
// something. Spheres beyond that are not visited.
func (c *Caster) Cast(x *Index, ray Ray, pool *jobs.Pool, visit func(id uint32, reach float64) float64) {
	c.ray, c.index, c.visit = ray, x, visit
	if x.countRay(); x.state == current {
		c.descend(root, ray.enterBox(&x.tree.boxes[root]))
		return
	}
	c.ids = c.culler.Cull(x, ray.frustum(), pool, c.ids[:0])
	c.visitInOrder(c.ids)
}

func (c *Caster) descend(n uint32, entry float64) {
	t := &c.index.tree
	switch at := &t.nodes[n]; {
	case !(entry <= c.ray.Reach):
	case at.bucket != 0:
		c.visitInOrder(t.buckets[at.bucket].members())
	default:
		entries := [2]float64{c.ray.enterBox(&t.boxes[at.children[0]]), c.ray.enterBox(&t.boxes[at.children[1]])}
		near := oneIf(entries[1] < entries[0])
		c.descend(at.children[near], entries[near])
		c.descend(at.children[1-near], entries[1-near])
	}
}

func (c *Caster) visitInOrder(ids []uint32) {
	c.crossings = c.crossings[:0]
	for _, id := range ids {
		if distance := c.ray.enterSphere(&c.index.Spheres[id]); distance <= c.ray.Reach {
			c.crossings = append(c.crossings, crossing{distance, id})
		}
	}
	slices.SortFunc(c.crossings, func(a, b crossing) int { return cmp.Compare(a.distance, b.distance) })
	for _, next := range c.crossings {
		if next.distance > c.ray.Reach {
			return
		}
		c.ray.Reach = c.visit(next.id, c.ray.Reach)
	}
}
