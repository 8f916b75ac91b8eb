package backend

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
)

// program is a shader, and its linked forms. Program 0 is the built-in one.
type program struct {
	*shader.Program
	links map[linkKey]linked
}

type linkKey struct {
	use   shader.Use
	thick bool
	maps  [shader.Maps]shader.Map
}

type linked struct {
	*shader.Linked
	err error
}

func (p *program) link(use shader.Use, f shader.Features) (*shader.Linked, error) {
	key := linkKey{use, f.Thick, f.Maps}
	l, ok := p.links[key]
	if !ok {
		if l.Linked, l.err = p.Link(use, f); p.links == nil {
			p.links = map[linkKey]linked{}
		}
		p.links[key] = l
	}
	return l.Linked, l.err
}

func (a *assets) replaceProgram(id arbiter.ID, with *shader.Program) {
	p := slot(&a.programs, id)
	a.retire(p)
	*p = program{Program: with}
}

func (a *assets) retire(p *program) {
	for _, l := range p.links {
		if l.Linked != nil {
			a.retired = append(a.retired, l.Linked)
		}
	}
}

// buffer is a user's buffer. Its id is 0 if it is empty or too large.
type buffer struct {
	id   frame.ID
	size int
}

func (a *assets) applyBuffer(from arbiter.Buffer, out *Output) {
	b := slot(&a.buffers, from.ID)
	if b.size != len(from.Bytes) {
		a.resourcesChanged = a.clock
		out.release(&b.id)
		if b.size = len(from.Bytes); b.size > 0 && uint64(b.size) <= a.limits.StorageSize {
			b.id = out.newBuffer("buffer", frame.StorageBuffer, b.size)
		}
	}
	if b.id != 0 {
		out.write(b.id, 0, from.Bytes)
	}
}

func (a *assets) applyResources(changes *arbiter.Assets, out *Output) {
	for _, id := range changes.ReleasedTextures {
		slot(&a.textures, id).replace(nil, out)
	}
	for _, id := range changes.ReleasedShaders {
		a.replaceProgram(id, nil)
	}
	for _, id := range changes.ReleasedBuffers {
		a.applyBuffer(arbiter.Buffer{ID: id}, out)
	}
	a.applyTextures(changes.Textures, out)
	for _, s := range changes.Shaders {
		a.replaceProgram(s.ID, shader.NewProgram(s.Name, s.Source))
	}
	for _, b := range changes.Buffers {
		a.applyBuffer(b, out)
	}
	if len(changes.Shaders) > 0 {
		a.resourcesChanged = a.clock
	}
}
