package occlusion

import (
	"cmp"
	"maps"
	"sync"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/go-gl/mathgl/mgl32"
)

// surface is a mesh's triangles, joined wherever they meet.
type surface struct {
	// vertices has one of the mesh's for each place.
	vertices  []uint32
	triangles []triangle
	lastUsed  uint64
}

type triangle struct {
	// corners are indices into the surface's vertices.
	corners [3]uint32
	// neighbours are the triangles across the edges that start at those, or -1.
	neighbours [3]int32
}

func newSurface(positions []mgl32.Vec3, indices []uint32) *surface {
	s := &surface{triangles: make([]triangle, cmp.Or(len(indices), len(positions))/3)}
	places, edges := map[mgl32.Vec3]uint32{}, make(map[[2]uint32]int32, 3*len(s.triangles))
	for t := range s.triangles {
		corners := &s.triangles[t].corners
		for i := range corners {
			vertex := uint32(3*t + i)
			if len(indices) > 0 {
				vertex = indices[vertex]
			}
			place, known := places[positions[vertex]]
			if !known {
				place, s.vertices = uint32(len(s.vertices)), append(s.vertices, vertex)
				places[positions[vertex]] = place
			}
			corners[i] = place
		}
		for i := range corners {
			edges[[2]uint32{corners[i], corners[(i+1)%3]}] = int32(t + 1)
		}
	}
	for t := range s.triangles {
		own := &s.triangles[t]
		for i := range own.corners {
			own.neighbours[i] = edges[[2]uint32{own.corners[(i+1)%3], own.corners[i]}] - 1
		}
	}
	return s
}

// surfaces holds those that were lately used. Any goroutine may call get.
type surfaces struct {
	mu  sync.Mutex
	all map[surfaceKey]*surface
}

type surfaceKey struct {
	mesh    arbiter.ID
	piece   uint32
	changed uint64
}

func (s *surfaces) get(m *resources.Mesh, piece uint32, frame uint64) *surface {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := surfaceKey{m.ID, piece, m.Changed}
	if s.all[key] == nil {
		s.all[key] = newSurface(m.Triangles(piece))
	}
	s.all[key].lastUsed = frame
	return s.all[key]
}

func (s *surfaces) trim(frame uint64) {
	const idleFrames = 64
	if frame%idleFrames == 0 {
		maps.DeleteFunc(s.all, func(_ surfaceKey, own *surface) bool { return own.lastUsed+idleFrames < frame })
	}
}
