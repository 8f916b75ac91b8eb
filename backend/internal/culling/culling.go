// Package culling finds the objects that a camera may see.
package culling

import (
	"image"
	"iter"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/diorama3d/diorama/jobs"
)

// Query says what to find. Views with equal queries share one [Visible].
type Query struct {
	// Camera sees the objects, and Viewer picks their levels of detail.
	Camera, Viewer camera.Camera
	// Unculled takes all that is drawn, wherever it is.
	Unculled bool
	// Volumes, unless nil, keeps only the objects that touch one of them.
	Volumes []spatial.Frustum
}

// Equal reports whether two queries find the same.
func (q *Query) Equal(other *Query) bool {
	return q.Camera == other.Camera && q.Viewer == other.Viewer && q.Unculled == other.Unculled &&
		(q.Volumes == nil) == (other.Volumes == nil) && slices.Equal(q.Volumes, other.Volumes)
}

// Visible is what one query finds.
type Visible struct {
	Query
	// Frustum is the camera's, with its margin.
	Frustum spatial.Frustum
	// Entities are in order of index. Instances lists, for each of them that has any, the visible
	// ones and then [rendertree.None].
	Entities, Instances []uint32
	// Items are all those objects, once package records has given them their slots.
	Items []Item

	culler spatial.Culler
}

// Item is a visible object, as views sort it.
type Item struct {
	rendertree.Object
	Kind Kind
	// Slot is the position of its record in the log.
	Slot uint32
	// Piece is the number of what is drawn among its mesh's pieces, or 0 for the whole mesh.
	Piece uint32
}

// Kind is the same for objects that can share a draw. From its lowest bit up, it holds whether
// they are mirrored, the variant of their pose, whether planes cut them, and their drawable.
type Kind uint32

// KindBits is how many bits a kind has below its drawable.
const KindBits = 2 + rendertree.PoseBits

// Cut is the bit of the objects that a plane goes through.
const Cut Kind = 1 << (KindBits - 1)

// Drawable returns the id of a kind's mesh and material.
func (k Kind) Drawable() arbiter.ID { return arbiter.ID(k >> KindBits) }

// Pose returns the variant of a kind's pose, or zero.
func (k Kind) Pose() uint32 { return uint32(k % Cut >> 1) }

// Unposed returns the kind with no pose.
func (k Kind) Unposed() Kind { return k &^ Kind(k.Pose()<<1) }

// Aim sets the query. Margin is how many pixels of the viewport an object may reach beyond its sphere.
func (v *Visible) Aim(q *Query, viewport image.Rectangle, margin float32) {
	if v.Query, v.Frustum = *q, (spatial.Frustum{}); !q.Unculled {
		wider := q.Camera
		wider.HalfWidth *= 1 + float64(margin)/float64(max(viewport.Dx(), 1))
		wider.HalfHeight *= 1 + float64(margin)/float64(max(viewport.Dy(), 1))
		v.Frustum = wider.Frustum()
	}
}

// Find fills Entities and Instances.
func (v *Visible) Find(t *rendertree.Tree) {
	v.Entities, v.Instances = v.cull(v.Entities[:0], &t.Index, t.Pool), v.Instances[:0]
	if t.HasLODs() {
		v.Entities = slices.DeleteFunc(v.Entities, func(i uint32) bool { return t.OutOfRange(i, &v.Viewer) != 0 })
	}
	for n := 0; n < len(v.Entities) && t.AnyInstances(); n++ {
		if in := t.Instances(v.Entities[n]); in != nil {
			v.Instances = append(v.cull(v.Instances, &in.Index, t.Pool), rendertree.None)
		}
	}
}

func (v *Visible) cull(ids []uint32, among *spatial.Index, pool *jobs.Pool) []uint32 {
	if v.Volumes == nil || v.Unculled {
		return v.culler.Cull(among, v.Frustum, pool, ids)
	} else if len(v.Volumes) == 0 {
		return ids
	}
	first := len(ids)
	ids = v.culler.Cull(among, v.Frustum, pool, ids)
	return ids[:first+len(slices.DeleteFunc(ids[first:], func(id uint32) bool { return !v.inVolumes(&among.Spheres[id]) }))]
}

// Holds reports whether the query would find a sphere.
func (v *Visible) Holds(s *spatial.Sphere) bool {
	return v.Frustum.Touches(s) && (v.Volumes == nil || v.Unculled || v.inVolumes(s))
}

func (v *Visible) inVolumes(s *spatial.Sphere) bool {
	for i := range v.Volumes {
		if v.Volumes[i].Touches(s) {
			return true
		}
	}
	return false
}

// Objects yields what was found, in order.
func (v *Visible) Objects(t *rendertree.Tree) iter.Seq[rendertree.Object] {
	return func(yield func(rendertree.Object) bool) {
		rest := v.Instances
		for _, i := range v.Entities {
			if t.Instances(i) == nil {
				if !yield(rendertree.EntityObject(i)) {
					return
				}
				continue
			}
			for ; rest[0] != rendertree.None; rest = rest[1:] {
				if !yield(rendertree.Object{Entity: i, Instance: rest[0]}) {
					return
				}
			}
			rest = rest[1:]
		}
	}
}
