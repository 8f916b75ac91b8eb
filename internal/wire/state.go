package wire

import (
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// KeepsState reports whether the GPU holds anything that depends on its having run every frame.
func (s *scene) KeepsState() bool { return s.KeepsTargets() || len(s.evolving) > 0 }

// KeepsTargets reports whether the frame graph keeps a target from frame to frame, which no snapshot holds.
func (s *scene) KeepsTargets() bool {
	return s.plan != nil && slices.ContainsFunc(s.plan.Targets, func(t plan.TargetOptions) bool { return t.Keep })
}

// Evolving lists the buffers that a shader may have written to, so that only a GPU which has
// run every frame knows what they hold. The list must not be changed.
func (s *scene) Evolving() []arbiter.ID { return s.evolving }

// SetBuffers has a snapshot's buffers start with what a GPU's held, where the sizes agree.
func (f Frame) SetBuffers(evolved []arbiter.Buffer) {
	buffers := f.Assets.Buffers
	for _, now := range evolved {
		if i := slices.IndexFunc(buffers, func(b arbiter.Buffer) bool { return b.ID == now.ID && len(b.Bytes) == len(now.Bytes) }); i >= 0 {
			buffers[i] = now
		}
	}
}

// findEvolving keeps a buffer listed until it is released, since it outlasts the shader that wrote to it.
func (s *scene) findEvolving(a *arbiter.Assets) {
	for _, id := range a.ReleasedBuffers {
		if at, listed := slices.BinarySearch(s.evolving, id); listed {
			s.evolving = slices.Concat(s.evolving[:at], s.evolving[at+1:])
		}
	}
	for _, id := range a.ReleasedShaders {
		delete(s.written, id)
	}
	for _, shader := range a.Shaders {
		if s.written[shader.ID] = writtenBy(shader.Source); s.written[shader.ID] == nil {
			delete(s.written, shader.ID)
		}
	}
	switch {
	case len(s.written) == 0:
	case len(a.Shaders) > 0:
		for _, m := range s.materials {
			s.addEvolving(m)
		}
	default:
		for _, m := range a.Materials {
			s.addEvolving(m)
		}
	}
}

// writtenBy returns the names of a shader's read_write buffers. One that does not parse never runs.
func writtenBy(source string) (names []string) {
	module, err := wgsl.Parse(source)
	if err != nil {
		return nil
	}
	for _, v := range module.Variables {
		if v.Kind == wgsl.Storage {
			names = append(names, v.Name)
		}
	}
	return names
}

// addEvolving looks at every shader, since the frame graph can lend a material's parameters to any.
func (s *scene) addEvolving(m *arbiter.Material) {
	for p := range m.AllParams() {
		at, listed := slices.BinarySearch(s.evolving, p.Buffer)
		if p.Buffer == 0 || listed {
			continue
		}
		for _, names := range s.written {
			if slices.Contains(names, p.Name) {
				s.evolving = slices.Insert(slices.Clip(s.evolving), at, p.Buffer)
				break
			}
		}
	}
}
