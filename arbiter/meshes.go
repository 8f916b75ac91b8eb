package arbiter

import (
	"context"
	"slices"
	"weak"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/jobs"
)

// meshes tracks the meshes that a scene draws, and loads the lazy ones. Users'
// loaders run here, beside the application, so that a backend needs none.
type meshes struct {
	watchList[*asset.Mesh, meshState]
	waker *Waker
	pool  *jobs.Pool
	loads []*load
	// restless are the meshes that were last sent as such.
	restless []*entry[*asset.Mesh, meshState]
	// background is cancelled by close.
	background context.Context
	cancel     context.CancelFunc
}

type meshState struct {
	// version is the one that the backend has.
	version uint64
	// calmFrom is the update from which its geometry, of this many triangles, is no longer new.
	calmFrom  uint64
	triangles int
	restless  bool
	// These are indexed by topology. Keep says that a lazy mesh of that one is to be sent as any other,
	// and dropped that this one was sent as lazy.
	keep, dropped [asset.Points + 1]bool
	// load is the load whose result is wanted, or nil.
	load *load
}

type load struct {
	id       ID
	job      *jobs.Job
	geometry asset.Geometry
	// ended is closed before the job wakes the engine, which may be sooner than the job is Done.
	ended chan struct{}
}

// calmUpdates is how long geometry must last not to count as restless.
const calmUpdates = 60

// pack sends the meshes that changed, and starts loading those that must.
func (m *meshes) pack(into *Assets, update uint64) {
	// A program that makes a new mesh for each frame drops the last as it goes.
	shortLived := 0
	into.ReleasedMeshes = m.dropUnused(func(s *meshState) {
		if s.abandonLoad(); update < s.calmFrom {
			shortLived = max(shortLived, s.triangles)
		}
		s.restless = false
	})
	for e := range m.changed() {
		s, change := &e.state, e.key.Since(e.state.version)
		if change.Version == s.version {
			continue
		}
		if s.version = change.Version; change.Whole == nil {
			into.MeshEdits, s.restless = append(into.MeshEdits, MeshEdit{e.id, change}), false
			continue
		}
		listed, triangles := s.restless, 0
		if change.Whole.Topology == asset.Triangles {
			triangles = change.Whole.Primitives()
		}
		s.restless = triangles > 0 && (update < s.calmFrom && 2*s.triangles >= triangles || 2*shortLived >= triangles)
		if s.calmFrom, s.triangles = update+calmUpdates, triangles; s.restless && !listed {
			m.restless = append(m.restless, e)
		}
		s.abandonLoad()
		clear(s.keep[:])
		clear(s.dropped[:])
		if into.Meshes = append(into.Meshes, whole(e, &change)); change.Lazy {
			s.load = m.startLoad(e.id, e.key)
		}
	}
	m.restless = slices.DeleteFunc(m.restless, func(e *entry[*asset.Mesh, meshState]) bool {
		if s := &e.state; s.restless && update >= s.calmFrom {
			if change := e.key.Since(0); change.Version == s.version {
				s.restless = false
				into.Meshes = append(into.Meshes, whole(e, &change))
			}
		}
		return !e.state.restless
	})
}

func whole(e *entry[*asset.Mesh, meshState], change *asset.MeshChange) Mesh {
	m := Mesh{ID: e.id, Geometry: *change.Whole, Loading: change.Lazy, Edited: change.Edited, Restless: e.state.restless}
	if e.state.triangles > 0 {
		m.origin, m.version = weak.Make(e.key), change.Version
	}
	return m
}

func (s *meshState) abandonLoad() {
	if s.load != nil {
		s.load.job.Cancel()
		s.load = nil
	}
}

func (m *meshes) startLoad(id ID, mesh *asset.Mesh) *load {
	l := &load{id: id, ended: make(chan struct{})}
	l.job = m.pool.Background(m.background, "load", 0, func(ctx context.Context) (err error) {
		defer m.waker.Wake()
		defer close(l.ended)
		l.geometry, err = mesh.Load(ctx)
		return err
	})
	m.loads = append(m.loads, l)
	return l
}

func (l *load) finished() bool {
	select {
	case <-l.ended:
	case <-l.job.Done():
	default:
		return false
	}
	return true
}

// wanted reports whether l's mesh is still in use and has not changed since.
func (m *meshes) wanted(l *load) bool {
	e := m.entries[l.id]
	return e != nil && e.state.load == l
}

// await returns when every wanted load has finished, or ctx has ended.
func (m *meshes) await(ctx context.Context) {
	for _, l := range m.loads {
		if m.wanted(l) {
			parallel.Await(ctx, l.job.Done())
		}
	}
}

// packLoaded sends the loads that have finished, and keeps nothing of them.
func (m *meshes) packLoaded(into *Assets) {
	var sent map[ID]int
	m.loads = slices.DeleteFunc(m.loads, func(l *load) bool {
		if !l.finished() {
			return false
		}
		err := l.job.Wait(context.Background())
		if !m.wanted(l) {
			return true
		}
		e := m.entries[l.id]
		e.state.load = nil
		if sent == nil {
			sent = make(map[ID]int, len(into.Meshes))
			for i, mesh := range into.Meshes {
				sent[mesh.ID] = i
			}
		}
		lazy := !e.state.keep[l.geometry.Topology]
		clear(e.state.dropped[:])
		e.state.dropped[l.geometry.Topology] = lazy && err == nil
		mesh := Mesh{ID: l.id, Geometry: l.geometry, Lazy: lazy, loader: Loader{weak.Make(e.key), e.state.version}}
		if err != nil {
			mesh = Mesh{ID: l.id, Failure: err.Error()}
		}
		if i, ok := sent[l.id]; ok {
			into.Meshes[i] = mesh
		} else {
			into.Meshes = append(into.Meshes, mesh)
		}
		return true
	})
}

func (m *meshes) pending() bool {
	return m.inbox.count() > 0 || slices.ContainsFunc(m.loads, (*load).finished)
}

func (m *meshes) close() {
	m.cancel()
	m.watchList.close()
	for _, l := range m.loads {
		<-l.job.Done()
	}
}
