package rendertree

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Object is one thing that is drawn: an entity, or one of its instances.
type Object struct {
	// Instance is None for an entity itself.
	Entity, Instance uint32
}

// EntityObject returns the object that is an entity itself.
func EntityObject(i uint32) Object { return Object{i, None} }

// PoseBits is how many bits a [Pose]'s variant has.
const PoseBits = 2

// Pose bends a mesh. Its data follows the record of each of its entity's objects.
type Pose interface {
	// Variant is not zero. Only objects with the same one share a draw.
	Variant() uint32
	// Origin reports whether the pose takes the place of the entity's world matrix. The vertices
	// are then along the world's axes, from this point.
	Origin() (mgl64.Vec3, bool)
	// Len returns the number of vectors that Write fills, for an object that has this matrix.
	Len() int
	Write(to []mgl32.Vec4, isInstance bool, matrix affine.Matrix)
	// Collider returns the bent triangles, in the space of the object's matrix.
	Collider(*resources.Mesh) *resources.Collider
}

// Instances are the places at which an entity is drawn. Like entities, each has a bounding
// sphere, and a record once it is seen.
type Instances struct {
	components.Instances
	// First is the number by which picks know the first of them.
	First int
	// Space leads from where they are placed to the world. If Nested, Inner first leads there
	// from the mesh. Bounds are those of the mesh, after that.
	Space, Inner affine.Matrix
	Nested       bool
	// InWorld says that they are placed in the world, and not in the space of their owner.
	InWorld bool
	Bounds  resources.Bounds
	Index   spatial.Index
	Records []Record

	// Generated says that the slices are not a component's, and so can be reused.
	Generated bool
	// All and Boxes are memory for bounding them: a set with every bit, and a box for each job.
	All   bitset.Set
	Boxes []asset.Bounds
}

// Local returns an instance's transform.
func (in *Instances) Local(n int) components.Transform {
	local := components.Transform{Position: in.Positions[n], Rotation: mgl64.Quat{W: 1}, Scale: mgl64.Vec3{1, 1, 1}}
	if len(in.Rotations) > 0 {
		local.Rotation = in.Rotations[n]
	}
	if len(in.Scales) > 0 {
		local.Scale = in.Scales[n]
	}
	return local
}

// AnyInstances reports whether any entity is drawn many times.
func (t *Tree) AnyInstances() bool { return t.modified.instanced > 0 }

// Instances returns nil for an entity that is drawn once.
func (t *Tree) Instances(i uint32) *Instances {
	if m := t.Modified(i); m != nil {
		return m.Instances
	}
	return nil
}

// Pose returns nil for an entity whose mesh is not bent.
func (t *Tree) Pose(i uint32) Pose {
	if m := t.Modified(i); m != nil {
		return m.Pose
	}
	return nil
}

// Matrix sets m to the one in an object's record.
func (t *Tree) Matrix(o Object, m *affine.Matrix) {
	if o.Instance != None {
		in := t.modified.of[o.Entity].Instances
		local := in.Local(int(o.Instance))
		if m.ComposeUnder(&in.Space, &local.Position, &local.Rotation, &local.Scale); in.Nested {
			m.Mul(m, &in.Inner)
		}
		return
	}
	if pose := t.Pose(o.Entity); pose != nil {
		if origin, ok := pose.Origin(); ok {
			*m = affine.Matrix{0: 1, 3: origin[0], 5: 1, 7: origin[1], 10: 1, 11: origin[2]}
			return
		}
	}
	t.WorldMatrix(o.Entity, m)
}

// Center returns the middle of an object in the world.
func (t *Tree) Center(o Object) (x, y, z float64) {
	switch m := t.Modified(o.Entity); {
	case m == nil:
		return t.Drawable(o.Entity).Bounds.CenterIn(&t.parentOf(o.Entity).world, t.local(o.Entity))
	case o.Instance == None:
		return m.Center.Elem()
	default:
		local := m.Instances.Local(int(o.Instance))
		return m.Instances.Bounds.CenterIn(&m.Instances.Space, &local)
	}
}

// Sphere returns one that holds an object, as finely as float64 can, and sets m to its matrix.
func (t *Tree) Sphere(o Object, m *affine.Matrix) (center mgl64.Vec3, radius float64) {
	t.Matrix(o, m)
	switch modified := t.Modified(o.Entity); {
	case modified == nil || modified.Pose == nil:
		b := &t.Drawable(o.Entity).Bounds
		center[0], center[1], center[2] = m.Apply(b.Center[0], b.Center[1], b.Center[2])
		return center, b.Radius * m.Stretch()
	case o.Instance == None:
		return modified.Center, modified.Radius
	default:
		in := modified.Instances
		scale := in.Local(int(o.Instance)).Scale
		center[0], center[1], center[2] = t.Center(o)
		return center, in.Bounds.Radius * in.Space.Stretch() * max(math.Abs(scale[0]), math.Abs(scale[1]), math.Abs(scale[2]))
	}
}

// RoughSphere returns the one that culling has for an object, which costs nothing to find.
func (t *Tree) RoughSphere(o Object) *spatial.Sphere {
	if o.Instance != None {
		return &t.modified.of[o.Entity].Instances.Index.Spheres[o.Instance]
	}
	return &t.Index.Spheres[o.Entity]
}

// NewRecord returns that of an object that has none on the GPU.
func NewRecord(mirrored bool) Record {
	if mirrored {
		return Mirrored
	}
	return 0
}

// Record returns where an object's is kept.
func (t *Tree) Record(o Object) *Record {
	if o.Instance != None {
		return &t.modified.of[o.Entity].Instances.Records[o.Instance]
	}
	return &t.rows[o.Entity].record
}

// ForgetRecords outdates those of an entity's objects. It may run in parallel for different entities.
func (t *Tree) ForgetRecords(i uint32) {
	t.rows[i].record &= Mirrored
	if in := t.Instances(i); in != nil {
		for n := range in.Records {
			in.Records[n] &= Mirrored
		}
	}
}
