// Package lines is the feature that draws lines and points over a pixel thick. WebGPU cannot, so
// each becomes a quad.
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
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

var (
	//go:embed lines.wgsl
	source string
	//go:embed strips.wgsl
	stripSource string
	chunks      = [...]*shader.Chunk{shader.MustParse(source, nil), shader.MustParse(stripSource, nil)}
)

type lines struct {
	gpu *frame.Builder
	// thicknesses holds those of the materials that are over a pixel, and thickest the greatest.
	thicknesses map[arbiter.ID]float32
	thickest    float32
	// joined is the option for strips.
	joined int

	// mu guards what views make on first use.
	mu sync.Mutex
	// indices joins the corners of mostCornered quads.
	indices frame.ID
	// emitCorners is appendCorners, bound once so that a draw allocates nothing.
	emitCorners func(*views.MeshDraw, views.RenderCommand)
}

// New returns the feature.
func New(shaders *shader.Library, gpu *frame.Builder) feature.Feature {
	l := &lines{gpu: gpu, thicknesses: map[arbiter.ID]float32{}, joined: shaders.AddOption("Joined", shader.Geometry)}
	l.emitCorners = l.appendCorners
	for _, chunk := range chunks {
		shaders.Add(chunk)
	}
	return feature.Feature{
		Apply:  l.apply,
		Meshes: resources.MeshHooks{Load: load, Edit: func(e *resources.MeshEdit) bool { editStrips(e); return l.edit(e) }},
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
	if l.thickest == 0 {
		l.gpu.Release(&l.indices)
	}
}

func (l *lines) draw(d *views.MeshDraw) {
	key := &d.Key
	if !key.Thick || key.Topology == asset.Triangles || key.OneRecord || !key.Linked.OwnVertexStage() {
		return
	}
	if key.Topology == asset.Points && d.Material.Thickness <= 1 {
		return // It is Thick only for its Strips.
	}
	key.Quads, d.Emit = true, emitQuads
	l.mu.Lock()
	defer l.mu.Unlock()
	if key.Strips && key.Topology == asset.Lines && l.useStrips(d) {
		// The tangents hold other things, so no map may read them.
		key.Options[l.joined], key.Maps[shader.NormalMap] = 1, shader.Map{}
	}
	q := resources.PartOf[*quads](d.Mesh)
	if q == nil {
		return
	}
	if q.cornered && l.indices == 0 {
		l.uploadIndices()
	}
	if q.Buffer == 0 {
		q.upload(d.Mesh, l.gpu)
	}
	if d.Vertices, key.Corners = &q.Vertices, q.cornered; q.cornered {
		d.Emit = l.emitCorners
	}
}

func (l *lines) uploadIndices() {
	indices := make([]uint16, 0, 6*mostCornered)
	for quad := range uint16(mostCornered) {
		first := 4 * quad
		indices = append(indices, first, first+1, first+2, first+1, first+3, first+2)
	}
	l.indices = l.gpu.NewBuffer("quads", frame.IndexBuffer, 2*len(indices))
	l.gpu.Write(l.indices, 0, arrays.Cast[byte](indices))
}

// emitQuads takes a draw for each object, since its lines or points are the instances.
func emitQuads(d *views.MeshDraw, c views.RenderCommand) {
	first, objects := c.FirstInstance, c.Instances
	c.FirstInstance, c.Instances, c.Count = 0, c.Count/uint32(endsOf(d.Key.Topology)), 4
	for n := range objects {
		c.Slots.Offset = 4 * uint64(first+n)
		d.View.Commands = append(d.View.Commands, c)
	}
}

// appendCorners takes one draw for all the objects.
func (l *lines) appendCorners(d *views.MeshDraw, c views.RenderCommand) {
	c.Indices, c.ShortIndices, c.Count = frame.Slice{Buffer: l.indices}, true, 6*c.Count/uint32(endsOf(d.Key.Topology))
	d.View.Commands = append(d.View.Commands, c)
}
