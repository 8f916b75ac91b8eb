// Package lines is the feature that draws lines and points over a pixel thick. WebGPU cannot, so
// each becomes an instance of a quad.
package lines

import (
	_ "embed"
	"sync"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
)

var (
	//go:embed lines.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

type lines struct {
	gpu *frame.Builder
	// thicknesses holds those of the materials that are over a pixel, and thickest the greatest.
	thicknesses map[arbiter.ID]float32
	thickest    float32
}

// New returns the feature.
func New(shaders *shader.Library, gpu *frame.Builder) feature.Feature {
	l := &lines{gpu: gpu, thicknesses: map[arbiter.ID]float32{}}
	shaders.Add(chunk)
	return feature.Feature{
		Apply:  l.apply,
		Meshes: resources.MeshHooks{Load: load, Edit: l.edit},
		// A thick line or point shows although its middle is just outside the view.
		Views: views.Hooks{Setup: func(v *views.RenderView) { v.Margin = max(v.Margin, l.thickest) }, Draw: l.draw},
	}
}

func (l *lines) apply(b *arbiter.Batch) {
	a := &b.Assets
	if len(a.Materials)+len(a.ReleasedMaterials) == 0 {
		return
	}
	for _, id := range a.ReleasedMaterials {
		delete(l.thicknesses, id)
	}
	for _, m := range a.Materials {
		if m.Thickness > 1 {
			l.thicknesses[m.ID] = m.Thickness
		} else {
			delete(l.thicknesses, m.ID)
		}
	}
	l.thickest = 0
	for _, thickness := range l.thicknesses {
		l.thickest = max(l.thickest, thickness)
	}
}

// pairs are indexed lines written out, since instances cannot be indexed. They are made on first use.
type pairs struct {
	mu sync.Mutex
	resources.Vertices
}

// load writes out a lazy mesh at once, since its geometry will not be kept.
func load(l *resources.MeshLoad) {
	switch g := &l.Upload; {
	case g.Topology != asset.Lines || len(g.Indices) == 0:
	case l.Lazy:
		*g = resources.Gather(g, g.Indices, l.Pool)
	default:
		l.Parts = append(l.Parts, &pairs{})
	}
}

// edit rewrites the ends whose index or vertex has changed.
func (l *lines) edit(edit *resources.MeshEdit) bool {
	g, p := &edit.Mesh.Geometry, resources.PartOf[*pairs](edit.Mesh)
	if p == nil {
		return true
	}
	if !p.Holds(len(g.Indices)) {
		p.Release(l.gpu)
		return true
	}
	p.Count = uint32(len(g.Indices))
	rewrite := func(first, end int) {
		p.Overwrite(&asset.MeshPatch{FirstVertex: first, Geometry: resources.Gather(g, g.Indices[first:end], nil)}, l.gpu)
	}
	for _, patch := range edit.Patches {
		if len(patch.Indices) > 0 {
			rewrite(patch.FirstIndex, patch.FirstIndex+len(patch.Indices))
		}
		count := max(len(patch.Positions), len(patch.Normals), len(patch.Tangents), len(patch.UVs[0]), len(patch.UVs[1]), len(patch.Colors))
		if count == 0 || patch.FirstVertex >= edit.OldCount {
			continue
		}
		first, end := len(g.Indices), 0
		for n, vertex := range g.Indices {
			if vertex-uint32(patch.FirstVertex) < uint32(count) {
				first, end = min(first, n), n+1
			}
		}
		if first < end {
			rewrite(first, end)
		}
	}
	return true
}

func (l *lines) draw(d *views.MeshDraw) {
	key, m := &d.Key, d.Mesh
	if !key.Thick || key.Topology == asset.Triangles || key.OneRecord || !key.Linked.OwnVertexStage() {
		return
	}
	key.Quads, d.Emit = true, emitQuads
	if p := resources.PartOf[*pairs](m); p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		if d.Vertices = &p.Vertices; p.Buffer == 0 {
			packed := resources.Pack(resources.Gather(&m.Geometry, m.Geometry.Indices, nil), false)
			p.Vertices = packed.Upload(m.Pages != nil, l.gpu)
		}
	}
}

// emitQuads takes a draw for each object, since its lines or points are the instances.
func emitQuads(d *views.MeshDraw, c views.RenderCommand) {
	first, objects := c.FirstInstance, c.Instances
	if c.FirstInstance, c.Instances, c.Count = 0, c.Count, 4; d.Key.Topology == asset.Lines {
		c.Instances /= 2
	}
	for n := range objects {
		c.Slots.Offset = 4 * uint64(first+n)
		d.View.Commands = append(d.View.Commands, c)
	}
}
