package backend

import (
	"slices"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/go-gl/mathgl/mgl32"
)

// viewGroups keeps the bind groups 0 that the last frame used.
type viewGroups struct {
	groups []viewGroup
	// noShadows stands in for shadow maps, and is never read.
	noShadows frame.ID
}

type viewGroup struct {
	objects viewObjects
	id      frame.ID
	used    bool
}

// viewObjects has only its uniforms for a compute shader.
type viewObjects struct{ uniforms, instances, data, panorama, shadows frame.ID }

func (g *viewGroups) find(o viewObjects, use shader.Use, out *Output) frame.ID {
	at := slices.IndexFunc(g.groups, func(g viewGroup) bool { return g.objects == o })
	if at < 0 {
		entries := []frame.Entry{
			{Object: o.uniforms, Size: shader.UniformStride}, {Object: o.instances}, {Object: o.data},
			{Object: o.panorama}, {Sampler: frame.Sampler{WrapV: frame.Clamp}},
			{Object: o.shadows}, {Sampler: frame.Sampler{WrapU: frame.Clamp, WrapV: frame.Clamp}},
		}
		if use == shader.ForCompute {
			entries = entries[:1]
		}
		at, g.groups = len(g.groups), append(g.groups, viewGroup{objects: o, id: out.newGroup(shader.ViewLayout(use), entries...)})
	}
	g.groups[at].used = true
	return g.groups[at].id
}

func (g *viewGroups) endFrame(out *Output) {
	kept := g.groups[:0]
	for _, group := range g.groups {
		if group.used {
			kept = append(kept, viewGroup{objects: group.objects, id: group.id})
		} else {
			out.release(&group.id)
		}
	}
	g.groups = kept
}

// bindUniform adds a block to the frame's uniforms. The shadow maps may be zero.
func (a *assembler) bindUniform(block []byte, use shader.Use, shadows frame.ID) frame.Binding {
	b, out, offset := a.backend, a.out, len(a.out.uniforms)
	out.uniforms = resized(out.uniforms, offset+shader.UniformStride)
	clear(out.uniforms[offset+copy(out.uniforms[offset:], block):])

	o := viewObjects{a.uniforms.id, b.instances.log.id, a.data.id, b.panorama.texture, shadows}
	if o.panorama == 0 {
		o.panorama = b.assets.twin(&b.assets.white, reading{}, out).id
	}
	if o.shadows == 0 {
		if a.groups.noShadows == 0 {
			a.groups.noShadows = out.newTexture(frame.Texture{Label: "no shadows", Format: frame.Depth32Float, Width: 1, Height: 1})
		}
		o.shadows = a.groups.noShadows
	}
	if use == shader.ForCompute {
		o = viewObjects{uniforms: o.uniforms}
	}
	return frame.Binding{Group: a.groups.find(o, use, out), Offset: uint32(offset)}
}

// bindView adds a step's uniform, and returns what its shaders must allow for.
func (a *assembler) bindView(f *framing, use shader.Use) (frame.Binding, shader.Scene) {
	b, whole := a.backend, f.whole.Sub(f.origin)
	scene, v := b.lights.scene, shader.View{
		Viewport: mgl32.Vec4{float32(whole.Min.X), float32(whole.Min.Y), float32(whole.Dx()), float32(whole.Dy())},
		Crop:     fractions(f.viewport, whole), Lighting: b.lights.Lighting, Time: float32(b.clock.Time), Seconds: float32(b.sinceLast),
	}
	if f.seen {
		f.eye.setUniform(&v, &f.viewer)
		v.Level = float32((b.lights.fogBase - f.eye.position.Y()) * float64(v.Thinning))
	}
	if f.clusters != nil {
		v.Clusters = f.clusters.uniform
	} else {
		scene.Lamps, scene.Spots = false, false
	}
	var maps frame.ID
	if f.shadows != nil && use != shader.ForCompute {
		maps = a.hold(f.shadows.Name).depth
		f.shadows.setUniform(&v.Lighting, &scene, &b.lights, f.eye.position)
	}
	scene.LampShadows = scene.LampShadows && scene.Lamps && f.shadows != nil
	return a.bindUniform(bytesAt(&v), use, maps), scene
}
