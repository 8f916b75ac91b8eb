package backend

import (
	"errors"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// copyGrain is the number of copies that one job makes or bounds.
const copyGrain = 4096

// copies are an entity's instances or particles. Like entities, each has a sphere,
// and a record once it is seen.
type copies struct {
	components.Instances
	// particles is the memory for those, and first the index of the first of them.
	particles components.Instances
	first     int
	// world is the space that they are placed in. Inner leads there from the entity's, which
	// differs under a group and for a skin, and shape is its posed mesh there.
	world, inner affine.Matrix
	shape        shape
	index        spatial.Index
	all          bitset.Set
	// records are as a row's is.
	records []uint32
	// boxes has one for each job.
	boxes []asset.Bounds
}

// copiesOf returns nil for an entity that is drawn once.
func (t *tree) copiesOf(i uint32) *copies {
	if e := t.extraOf(i); e != nil {
		return e.copies
	}
	return nil
}

func (c *copies) count() int {
	if c == nil {
		return 1
	}
	return len(c.Positions)
}

// updateCopies returns a sphere around them all, with a negative radius if none can be seen.
func (t *tree) updateCopies(i uint32, e *extra) (middle mgl64.Vec3, radius float64, err error) {
	c, repeater := e.copies, t.repeaterOf(i)
	switch from := t.extras.of[repeater]; {
	case e.repeated && (e.repeats() || t.inheritedBy(i).nested):
		err = errors.New("it is repeated twice over, by Instances or an Emitter on an ancestor with no Drawable and on another entity; keep one")
	case from.instances != nil && from.emitter != nil:
		err = errors.New("it has both Instances and an Emitter; give one to a child")
	case from.instances != nil:
		c.Instances, c.first, err = *from.instances, 0, from.instances.Validate()
	default:
		if err = from.emitter.Validate(); err == nil {
			c.emit(from.emitter, t)
		}
	}
	if err != nil {
		return middle, 0, err
	}
	t.placeCopies(i, repeater, e)
	count, mirrored := c.count(), t.rows[i].record&mirroredBit != 0
	c.index.Grow(count)
	for n := count; n < len(c.records); n++ {
		c.index.Spheres[n] = spatial.Absent()
	}
	c.records, c.boxes = resized(c.records, count), resized(c.boxes, (count+copyGrain-1)/copyGrain)
	t.pool.For(count, copyGrain, func(lo, hi int) { c.boxes[lo/copyGrain] = c.bound(lo, hi, mirrored) })
	for len(c.all) < len(c.index.Spheres)/64 {
		c.all = append(c.all, ^uint64(0))
	}
	c.index.Update(c.all)

	whole := asset.EmptyBounds()
	for _, b := range slices.DeleteFunc(c.boxes, asset.Bounds.Empty) {
		whole.Extend(b.Min)
		whole.Extend(b.Max)
	}
	if whole.Empty() {
		return middle, -1, nil
	}
	return whole.Center(), whole.Size().Len() / 2, nil
}

// placeCopies finds the space of the copies of entity i, and its posed mesh in that.
func (t *tree) placeCopies(i, repeater uint32, e *extra) {
	c := e.copies
	t.worldMatrix(repeater, &c.world)
	if c.inner, c.shape = affine.Identity(), t.assets.looks[t.rows[i].look].shape; repeater == i && e.pose.kind == 0 {
		return
	}
	var own affine.Matrix
	t.matrixOf(item{entity: i, instance: nobody}, &own)
	local := c.world.Inverse()
	c.inner.Mul(&local, &own)
	c.shape.center[0], c.shape.center[1], c.shape.center[2] = local.Apply(e.middle.Elem())
	if c.shape.offCenter, c.shape.radius = true, c.shape.radius*c.inner.Stretch(); e.pose.kind != 0 {
		c.shape.radius = e.radius * local.Stretch()
	}
}

func (c *copies) emit(emitter *components.Emitter, t *tree) {
	first, end := emitter.Alive(t.time)
	p, count := &c.particles, end-first
	p.Positions, p.Scales, p.Colors = resized(p.Positions, count), resized(p.Scales, count), resized(p.Colors, count)
	t.pool.For(count, copyGrain, func(lo, hi int) {
		for n := lo; n < hi; n++ {
			var size float64
			p.Positions[n], size, p.Colors[n] = emitter.Particle(first+n, t.time)
			p.Scales[n] = mgl64.Vec3{size, size, size}
		}
	})
	c.Instances, c.first = *p, first
}

// bound gives these copies their spheres, drops their records, and returns the box around them.
func (c *copies) bound(lo, hi int, mirrored bool) asset.Bounds {
	box, stretch, s := asset.EmptyBounds(), c.world.Stretch(), &c.shape
	for n := lo; n < hi; n++ {
		local := c.local(n)
		if c.records[n] = 0; mirrors(&local) != mirrored {
			c.records[n] = mirroredBit
		}
		x, y, z := s.centerIn(&c.world, &local)
		scale := larger(math.Abs(local.Scale[0]), larger(math.Abs(local.Scale[1]), math.Abs(local.Scale[2])))
		radius := scale * s.radius * stretch
		sphere, finite := spatial.Enclose(x, y, z, radius)
		if q := &local.Rotation; !finite || scale == 0 || (q.W+q.V[0]+q.V[1]+q.V[2]+local.Scale[0]+local.Scale[1])*0 != 0 {
			c.index.Spheres[n] = spatial.Absent()
			continue
		}
		c.index.Spheres[n] = sphere
		for axis, at := range [...]float64{x, y, z} {
			box.Min[axis], box.Max[axis] = -larger(-box.Min[axis], radius-at), larger(box.Max[axis], at+radius)
		}
	}
	return box
}

func (c *copies) local(n int) components.Transform {
	local := components.Transform{Position: c.Positions[n], Rotation: mgl64.Quat{W: 1}, Scale: mgl64.Vec3{1, 1, 1}}
	if len(c.Rotations) > 0 {
		local.Rotation = c.Rotations[n]
	}
	if len(c.Scales) > 0 {
		local.Scale = c.Scales[n]
	}
	return local
}

// tint returns a copy's colour times its entity's packed tint.
func (c *copies) tint(n uint32, entity uint32) uint32 {
	if len(c.Colors) == 0 {
		return entity
	}
	return packTint(tinted(c.Colors[n], entity))
}

// matrixOf sets m to the matrix of an item's record.
func (t *tree) matrixOf(it item, m *affine.Matrix) {
	switch e := t.extraOf(it.entity); {
	case e != nil && e.copies != nil && it.instance != nobody:
		local := e.copies.local(int(it.instance))
		m.ComposeUnder(&e.copies.world, &local.Position, &local.Rotation, &local.Scale)
		if e.repeated || e.pose.kind != 0 {
			m.Mul(m, &e.copies.inner)
		}
	case e != nil && e.pose.kind&skinnedBit != 0:
		*m = affine.Matrix{0: 1, 3: e.pose.origin[0], 5: 1, 7: e.pose.origin[1], 10: 1, 11: e.pose.origin[2]}
	default:
		t.worldMatrix(it.entity, m)
	}
}

// centerOf returns the middle of an item's mesh in the world.
func (t *tree) centerOf(it item) (x, y, z float64) {
	if c := t.copiesOf(it.entity); c != nil {
		local := c.local(int(it.instance))
		return c.shape.centerIn(&c.world, &local)
	}
	return t.center(it.entity)
}
