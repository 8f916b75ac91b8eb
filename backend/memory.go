package backend

import "github.com/diorama3d/diorama/internal/frame"

// memory adds up the sizes of the buffers and the textures that exist.
type memory struct {
	sizes map[frame.ID]int
	bytes int
}

// count takes in a frame's changes, and returns the total after it.
func (m *memory) count(f *frame.Frame) int {
	for _, b := range f.Buffers {
		m.sizes[b.ID], m.bytes = int(b.Size), m.bytes+int(b.Size)
	}
	for i := range f.Textures {
		t := &f.Textures[i]
		m.sizes[t.ID], m.bytes = t.Bytes(), m.bytes+t.Bytes()
	}
	for _, id := range f.Releases {
		m.bytes -= m.sizes[id]
		delete(m.sizes, id)
	}
	return m.bytes
}
