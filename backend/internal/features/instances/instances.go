// Package instances is the feature that draws one entity at many places: those of an Instances
// component, or of another [Source].
package instances

import (
	"errors"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/spatial"
)

// Grain is the number of instances that one job makes or bounds.
const Grain = 4096

var (
	errTwice = errors.New("it is repeated twice over, by Instances or an Emitter on an ancestor with no Drawable and on another entity; keep one")
	errBoth  = errors.New("it has both Instances and an Emitter; give one to a child")
)

// Source is a component that repeats an entity, or all the members of a group.
type Source struct {
	*rendertree.Scope
	// Animated says that its instances change in every frame.
	Animated bool
	// Fill sets the places of the instances, and the number of the first, from the component of owner.
	Fill func(owner uint32, in *rendertree.Instances) error
}

// Repeater places and bounds the instances of its sources.
type Repeater struct {
	// Sources starts with the Instances component. Other features add theirs.
	Sources []Source

	tree  *rendertree.Tree
	lists *rendertree.Modifying[components.Instances]
}

// New returns a tree's repeater.
func New(tree *rendertree.Tree) *Repeater {
	r := &Repeater{tree: tree, lists: rendertree.NewModifying[components.Instances](tree, rendertree.FromGroups)}
	r.Sources = []Source{{Scope: r.lists.Scope, Fill: func(owner uint32, in *rendertree.Instances) error {
		in.Instances, in.First, in.Generated, in.InWorld = *r.lists.Of(owner), 0, false, false
		return in.Validate()
	}}}
	return r
}

// Feature returns the hooks.
func (r *Repeater) Feature() feature.Feature {
	return feature.Feature{
		Apply:  func(b *arbiter.Batch) { r.lists.Apply(arbiter.Instances.In(b)) },
		Bounds: rendertree.Modifier{Outdated: r.isAnimated, Modify: r.modify},
	}
}

func (r *Repeater) isAnimated(i uint32) bool {
	source, _, _ := r.sourceOf(i)
	return source != nil && source.Animated
}

// sourceOf returns what repeats entity i, or nil, and the entity or group that has it.
func (r *Repeater) sourceOf(i uint32) (source *Source, owner uint32, err error) {
	for n := range r.Sources {
		s, at := &r.Sources[n], i
		if !s.Has(i) {
			at = s.Above(i)
		}
		switch {
		case at == 0:
			continue
		case s.Above(at) != 0 || source != nil && at != owner:
			return s, at, errTwice
		case source != nil:
			err = errBoth
		}
		source, owner = s, at
	}
	return source, owner, err
}

func (r *Repeater) modify(i uint32, m *rendertree.Modified) error {
	source, owner, err := r.sourceOf(i)
	if source == nil {
		m.Instances = nil
		return nil
	}
	if m.Instances == nil {
		m.Instances = &rendertree.Instances{}
	}
	if !m.Visible {
		return nil
	}
	if err == nil {
		err = source.Fill(owner, m.Instances)
	}
	if err != nil {
		return err
	}
	r.findSpace(i, owner, m)
	mirrored := m.Mirrored
	if in := m.Instances; in.InWorld {
		mirrored, in.Space = mirrored != (in.Space.Determinant() < 0), affine.Identity()
	}
	all := r.bound(m.Instances, mirrored)
	m.Visible, m.Center, m.Radius = !all.Empty(), all.Center(), all.Size().Len()/2
	return nil
}

// findSpace places the instances in the space of their owner, and finds the posed mesh in that.
func (r *Repeater) findSpace(i, owner uint32, m *rendertree.Modified) {
	in := m.Instances
	r.tree.WorldMatrix(owner, &in.Space)
	if in.Bounds, in.Nested = r.tree.Drawable(i).Bounds, owner != i || m.Pose != nil; !in.Nested {
		return
	}
	var own affine.Matrix
	r.tree.Matrix(rendertree.EntityObject(i), &own)
	local, b := in.Space.Inverse(), &in.Bounds
	in.Inner.Mul(&local, &own)
	b.Center[0], b.Center[1], b.Center[2] = local.Apply(m.Center.Elem())
	if b.OffCenter, b.Radius = true, b.Radius*in.Inner.Stretch(); m.Pose != nil {
		b.Radius = m.Radius * local.Stretch()
	}
}

// bound gives each instance its sphere, outdates its record, and returns the box around them all.
func (r *Repeater) bound(in *rendertree.Instances, mirrored bool) asset.Bounds {
	count := len(in.Positions)
	in.Index.Grow(count)
	for n := count; n < len(in.Records); n++ {
		in.Index.Spheres[n] = spatial.Absent()
	}
	in.Records, in.Boxes = arrays.Resized(in.Records, count), arrays.Resized(in.Boxes, (count+Grain-1)/Grain)
	r.tree.Pool.For(count, Grain, func(lo, hi int) { in.Boxes[lo/Grain] = boundSome(in, lo, hi, mirrored) })
	for len(in.All) < len(in.Index.Spheres)/64 {
		in.All = append(in.All, math.MaxUint64)
	}
	in.Index.Update(in.All)

	all := asset.EmptyBounds()
	for _, b := range slices.DeleteFunc(in.Boxes, asset.Bounds.Empty) {
		all.Extend(b.Min)
		all.Extend(b.Max)
	}
	return all
}

func boundSome(in *rendertree.Instances, lo, hi int, mirrored bool) asset.Bounds {
	box, stretch := asset.EmptyBounds(), in.Space.Stretch()
	for n := lo; n < hi; n++ {
		local := in.Local(n)
		in.Records[n] = rendertree.NewRecord(rendertree.Mirrors(&local) != mirrored)
		x, y, z := in.Bounds.CenterIn(&in.Space, &local)
		scale := rendertree.Larger(math.Abs(local.Scale[0]), rendertree.Larger(math.Abs(local.Scale[1]), math.Abs(local.Scale[2])))
		radius := scale * in.Bounds.Radius * stretch
		sphere, finite := spatial.Enclose(x, y, z, radius)
		// Zero times a sum is a NaN if any of its terms is not finite.
		if q := &local.Rotation; !finite || scale == 0 || (q.W+q.V[0]+q.V[1]+q.V[2]+local.Scale[0]+local.Scale[1])*0 != 0 {
			in.Index.Spheres[n] = spatial.Absent()
			continue
		}
		in.Index.Spheres[n] = sphere
		for axis, at := range [...]float64{x, y, z} {
			box.Min[axis], box.Max[axis] = -rendertree.Larger(-box.Min[axis], radius-at), rendertree.Larger(box.Max[axis], at+radius)
		}
	}
	return box
}
