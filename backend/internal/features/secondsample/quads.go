package secondsample

import (
	_ "embed"
	"image"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/tiles"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
)

var (
	//go:embed quads.wgsl
	quadsSource string
	//go:embed mix.wgsl
	mixSource string

	mixLayout = frame.Layout{frame.FloatTexture}
)

// cornersShare is how much of a pixel its four corners stand for. They are nearest to half of it,
// but the filter that follows softens it further.
const cornersShare = 0.4

// quads makes the feature's own draws, which are of tiles.
type quads struct {
	gpu       *frame.Builder
	pipelines map[shader.Target]pipelines
	// groups has one for each image of corners that this frame or the last has read.
	groups map[frame.ID]group

	// list has the rectangles of this frame's draws, which wait for the buffer that holds them.
	list   []mgl32.Vec4
	draws  []*views.RenderCommand
	buffer frame.ScratchBuffer
}

type pipelines struct{ cover, mix frame.ID }

type group struct {
	id   frame.ID
	used bool
}

func (q *quads) pipelinesFor(t shader.Target) pipelines {
	made, ok := q.pipelines[t]
	if !ok {
		cover := frame.Pipeline{
			Streams: [frame.MaxStreams]frame.Stream{{Attribute: frame.Float4, PerInstance: true}}, Strip: true, Colors: t.Colors, Depth: t.Depth,
		}
		mix := cover
		cover.Label, cover.Source, cover.State = "cover tiles", quadsSource+"@fragment fn fragment_main() {}", asset.State{DepthWrite: asset.On, ColorWrite: asset.Off}
		mix.Label, mix.Source, mix.Layouts[0], mix.Share = "mix corners", quadsSource+mixSource, mixLayout, cornersShare
		made = pipelines{q.gpu.NewPipeline(frame.NamedPipeline{Pipeline: cover}), q.gpu.NewPipeline(frame.NamedPipeline{Pipeline: mix})}
		q.pipelines[t] = made
	}
	return made
}

// cover makes a draw that puts the tiles that are not open at the nearest depth, so that nothing is shaded there.
func (q *quads) cover(c *views.RenderCommand, r *run, within image.Rectangle) {
	*c = views.RenderCommand{Pipeline: q.pipelinesFor(r.corners.Target).cover, Scissor: within}
	q.add(c, r, &r.open, false)
}

// mix makes a draw that mixes the corners into the crowded tiles.
func (q *quads) mix(c *views.RenderCommand, r *run, within image.Rectangle) {
	*c = views.RenderCommand{Pipeline: q.pipelinesFor(r.corners.Target).mix, Scissor: within}
	texture := r.corners.Results[0]
	g, ok := q.groups[texture]
	if !ok {
		g.id = q.gpu.NewGroup(mixLayout, frame.Entry{Object: texture})
	}
	q.groups[texture], c.Groups[0].Group = group{g.id, true}, g.id
	q.add(c, r, &r.crowded, true)
}

// add gives a draw the tiles within its scissor that are in a set, or else those that are not.
func (q *quads) add(c *views.RenderCommand, r *run, set *tiles.Set, in bool) {
	c.Viewport = image.Rectangle{Max: r.corners.Size}
	first, across, down := len(q.list), 2/float32(c.Viewport.Dx()), 2/float32(c.Viewport.Dy())
	for t := range set.Runs(r.touched(c.Scissor.Add(r.views[0].Origin)), in) {
		p := r.inImage(t)
		q.list = append(q.list, mgl32.Vec4{float32(p.Min.X)*across - 1, 1 - float32(p.Min.Y)*down, float32(p.Max.X)*across - 1, 1 - float32(p.Max.Y)*down})
	}
	if len(q.list) > first {
		c.Count, c.FirstInstance, c.Instances, q.draws = 4, uint32(first), uint32(len(q.list)-first), append(q.draws, c)
	}
}

// finish uploads the frame's rectangles, and frees what it did not use.
func (q *quads) finish() {
	if data := arrays.Cast[byte](q.list); len(data) > 0 {
		q.buffer.Reserve("crowded tiles", frame.VertexBuffer, len(data), q.gpu)
		q.gpu.Write(q.buffer.ID, 0, append(q.gpu.Scratch(len(data))[:0], data...))
	}
	for _, c := range q.draws {
		c.Slots.Buffer = q.buffer.ID
	}
	q.list, q.draws = q.list[:0], q.draws[:0]
	for texture, g := range q.groups {
		if q.groups[texture] = (group{id: g.id}); !g.used {
			q.gpu.Release(&g.id)
			delete(q.groups, texture)
		}
	}
}
