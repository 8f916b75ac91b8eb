package arbiter

import (
	"context"
	"slices"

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
	// background is cancelled by close.
	background context.Context
	cancel     context.CancelFunc
}

type meshState struct {
	// version is the one that the backend has.
	version uint64
	// calmFrom is the first update in which a new geometry would not count as restless.
	calmFrom uint64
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

// pack sends the meshes that changed, and starts loading those that must.
func (m *meshes) pack(into *Assets, update uint64) {
	const calmUpdates = 60
	into.ReleasedMeshes = m.dropUnused((*meshState).abandonLoad)
	for e := range m.changed() {
		change := e.key.Since(e.state.version)
		if change.Version == e.state.version {
			continue
		}
		if e.state.version = change.Version; change.Whole == nil {
			into.MeshEdits = append(into.MeshEdits, MeshEdit{e.id, change})
			continue
		}
		e.state.abandonLoad()
		into.Meshes = append(into.Meshes, Mesh{ID: e.id, Geometry: *change.Whole, Loading: change.Lazy, Edited: change.Edited, Restless: update < e.state.calmFrom})
		if len(change.Whole.Positions) > 0 {
			e.state.calmFrom = update + calmUpdates
		}
		if change.Lazy {
			e.state.load = m.startLoad(e.id, e.key)
		}
	}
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
		m.entries[l.id].state.load = nil
		if sent == nil {
			sent = make(map[ID]int, len(into.Meshes))
			for i, mesh := range into.Meshes {
				sent[mesh.ID] = i
			}
		}
		mesh := Mesh{ID: l.id, Geometry: l.geometry, Lazy: true}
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
