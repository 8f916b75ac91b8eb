package backend

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
)

// meshDraw is one pass of a command: a draw that lacks only which instances and
// which vertices.
type meshDraw struct {
	*assembler
	drawing *drawing
	job     *shader.Job
	source  *vertices
	draw    frame.Draw
}

// drawMesh draws a command whose slots count from base among the frame's. With own
// parameters, which an extension's draw has, all its instances have the slot base.
func (a *assembler) drawMesh(d *drawing, m *mesh, c *command, base uint32, portions []portion, own *ownParams) {
	assets := &a.backend.assets
	if d.key.casts && m.topology != asset.Triangles {
		return
	}
	drawn := a.eachPass(d, assets.materialOf(lookOf(c.kind)), own, func(job shader.Job, groups [frame.MaxGroups]frame.Binding) {
		job.Topology, job.Anchored = m.topology, own != nil
		job.Thick = job.Thick && m.topology != asset.Triangles && !job.Anchored && job.Linked.Thickens()
		source := m.verticesFor(&job, assets.limits, a.out)
		job.Has, job.Faceted = source.has, source == &m.facets
		if job.Skinned = c.kind&skinnedBit != 0 && !job.Anchored; job.Skinned {
			job.Billboard = 0
		}
		if c.kind&morphedBit != 0 && !job.Anchored && job.Linked != nil {
			job.MorphKinds = source.morphs.kinds
			groups[job.MorphGroup()].Group = source.morphs.group
		}
		job.Mirrored = c.kind&mirroredBit != 0 && job.Billboard == 0
		pass := meshDraw{a, d, &job, source, frame.Draw{Pipeline: a.pipeline(&job), StencilValue: job.State.Stencil.Value, Groups: groups}}
		switch {
		case job.Anchored:
			pass.draw.FirstInstance = c.first
			pass.add(base, c.count, 0, source.corners)
		case m.cloud:
			for _, p := range portions[c.portions[0]:c.portions[1]] {
				pass.add(base+p.slot, 1, p.first, p.count)
			}
		case job.Thick:
			for n := range c.count {
				pass.add(base+c.first+n, 1, 0, source.corners)
			}
		default:
			pass.add(base+c.first, c.count, 0, source.corners)
		}
	})
	if drawn {
		a.out.Counts.Drawn, a.shown = a.out.Counts.Drawn+int(c.entities), a.shown || !d.key.casts
	}
}

// add draws instances from a slot on, each with this many corners from the first.
func (m *meshDraw) add(slot, instances, first, corners uint32) {
	if corners == 0 {
		return
	}
	d, job := m.draw, m.job
	d.Streams[0], d.FirstInstance, d.Instances, d.Count = frame.Slice{Buffer: m.slots.id}, slot, instances, corners
	m.source.bind(&d, first)
	if job.Anchored || job.Thick {
		d.Streams[0].Offset, d.FirstInstance = 4*uint64(slot), m.draw.FirstInstance
	}
	if job.Thick {
		// Each line or point is an instance of a rectangle.
		if d.Instances, d.Count = corners, 4; job.Topology == asset.Lines {
			d.Instances /= 2
		}
	}
	m.assembler.draw(m.drawing.framing, m.drawing.into, &d)
	switch counts := &m.out.Counts; {
	case job.Topology == asset.Points:
		counts.Points += int(corners) * int(instances)
	case job.Topology == asset.Lines:
	case job.SidesApart(job.Topology) && !job.Anchored:
		counts.Triangles += int(corners/3) * int(instances/2)
	default:
		counts.Triangles += int(corners/3) * int(instances)
	}
}
