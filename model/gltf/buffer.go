package gltf

import (
	"errors"
	"fmt"
)

// maxStride is the specification's limit on byteStride.
const maxStride = 252

// view is the bytes of a buffer view. A zero stride means tightly packed.
type view struct {
	data   []byte
	stride whole
}

func (l *loader) view(index whole) (view, error) {
	return follow("bufferViews", l.doc.BufferViews, index, func(v *bufferViewJSON) (_ view, err error) {
		if v.ByteStride > maxStride {
			return view{}, fmt.Errorf("byteStride is %d, over glTF's limit of %d", v.ByteStride, maxStride)
		}
		var data []byte
		if v.Extensions.Meshopt == nil {
			data, err = l.slice(v.Buffer, v.ByteOffset, v.ByteLength)
		} else if data, err = l.decompressed.Get(index, func() ([]byte, error) { return l.decompress(v) }); err != nil {
			err = fmt.Errorf("EXT_meshopt_compression: %w", err)
		}
		return view{data, v.ByteStride}, err
	})
}

func (l *loader) slice(buffer, offset, length whole) ([]byte, error) {
	data, err := l.buffer(buffer)
	if err != nil {
		return nil, err
	}
	if offset+length > whole(len(data)) {
		return nil, fmt.Errorf("ends at byte %d, but buffers[%d] has %d", offset+length, buffer, len(data))
	}
	return data[offset : offset+length], nil
}

func (l *loader) buffer(index whole) ([]byte, error) {
	return l.buffers.Get(index, func() ([]byte, error) {
		return follow("buffers", l.doc.Buffers, index, func(b *bufferJSON) (data []byte, err error) {
			switch {
			case b.URI != "":
				data, err = l.fetch(b.URI)
			case index == 0 && l.binary != nil:
				data = l.binary
			default:
				err = errors.New("has no uri, and no GLB chunk holds it")
			}
			if err != nil {
				return nil, err
			}
			if b.ByteLength > whole(len(data)) {
				return nil, fmt.Errorf("truncated: byteLength is %d, but there are only %d bytes", b.ByteLength, len(data))
			}
			return data[:b.ByteLength], nil
		})
	})
}
