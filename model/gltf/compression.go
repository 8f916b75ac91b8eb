package gltf

import (
	"fmt"

	"github.com/diorama3d/diorama/model/gltf/internal/meshopt"
)

// meshoptJSON is a buffer view's EXT_meshopt_compression.
type meshoptJSON struct {
	Buffer, ByteOffset, ByteLength, ByteStride, Count whole
	Mode, Filter                                      string
}

// decompress returns the bytes of a compressed view. Its fallback buffer is never read.
func (l *loader) decompress(v *bufferViewJSON) ([]byte, error) {
	m := v.Extensions.Meshopt
	data, err := l.slice(m.Buffer, m.ByteOffset, m.ByteLength)
	if err != nil {
		return nil, err
	}
	stream := meshopt.Stream{Data: data, Count: int64(m.Count), Stride: int64(m.ByteStride), Mode: m.Mode, Filter: m.Filter}
	if err := stream.Check(); err != nil {
		return nil, err
	}
	if m.Count*m.ByteStride != v.ByteLength {
		return nil, fmt.Errorf("%d elements of %d bytes do not make the view's %d", m.Count, m.ByteStride, v.ByteLength)
	}
	if err := l.geometryBudget.Spend(stream.Count, stream.Stride); err != nil {
		return nil, err
	}
	return stream.Decode()
}

// checkFallback refuses a primitive that is only there as Draco, whose accessors would
// otherwise be read as zeros.
func (l *loader) checkFallback(p *primitiveJSON) error {
	index := p.attribute(position.String())
	if index != absent && p.Extensions.Draco != nil && index < whole(len(l.doc.Accessors)) && l.doc.Accessors[index].BufferView == nil {
		return noFallback(draco)
	}
	return nil
}
