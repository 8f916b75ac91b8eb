package section

import "github.com/diorama3d/diorama/internal/affine"

// Solids numbers the solids that a mesh's shells belong to, from 1. It has zero for a shell that is in none.
type Solids []uint32

// Solids returns those that the mesh makes by itself, or nil if there are none.
func (s *Shells) Solids() (solids Solids) {
	for i := range s.list {
		if s.list[i].closed {
			solids.set(s, i, uint32(i+1))
		}
	}
	return solids
}

func (s *Solids) set(of *Shells, shell int, solid uint32) {
	if *s == nil {
		*s = make(Solids, len(of.list))
	}
	(*s)[shell] = solid
}

// Body is the solids whose caps go with one of several meshes. Its shares are indexed by mesh.
type Body struct {
	Shares map[int]Solids
	// Box holds the solids that it shares.
	Box affine.Box
}

// Join finds the solids that meshes in one space make together. Each goes with the mesh that has the
// largest of its shells, and so do that mesh's own. It returns nothing for the other meshes. A mesh that
// bends comes before any that does not, since only its bounds can follow a pose.
func Join(meshes []*Shells, bends func(mesh int) bool) map[int]*Body {
	type source struct{ mesh, shell int }
	var open []shell
	var sources []source
	for m, mesh := range meshes {
		for i, own := range mesh.list {
			if len(own.rim) > 0 {
				open, sources = append(open, own), append(sources, source{m, i})
			}
		}
	}
	sealed, into := seal(open)
	bodies, largest := map[int]*Body{}, map[uint32]int{}
	for i, solid := range into {
		best, ok := largest[solid]
		if own, other := bends(sources[i].mesh), bends(sources[best].mesh); !ok || own && !other || own == other && open[i].area > open[best].area {
			largest[solid] = i
		}
	}
	for i, from := range sources {
		if !sealed[into[i]].closed {
			continue
		}
		owner := sources[largest[into[i]]]
		body := bodies[owner.mesh]
		if body == nil {
			body = &Body{Shares: map[int]Solids{owner.mesh: meshes[owner.mesh].Solids()}, Box: affine.EmptyBox()}
			bodies[owner.mesh] = body
		}
		share := body.Shares[from.mesh]
		share.set(meshes[from.mesh], from.shell, uint32(owner.shell+1))
		body.Shares[from.mesh] = share
		body.Box.Union(&open[i].box)
	}
	return bodies
}
