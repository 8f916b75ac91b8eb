package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/diorama3d/diorama/internal/codec/meshopt"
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

// resolve returns what follows the scheme of a data URI, or the path in any other.
// Exporters write bare percent signs, which are taken as they were meant.
func resolve(uri string) (text string, embedded bool) {
	if scheme, rest, ok := strings.Cut(uri, ":"); ok && strings.EqualFold(scheme, "data") {
		return rest, true
	}
	if path, err := url.PathUnescape(uri); err == nil {
		return path, false
	}
	return uri, false
}

// mentionFiles counts every buffer and image among the model's files, whichever scene uses it.
func (l *loader) mentionFiles() {
	for _, reference := range l.doc.neighbours() {
		l.files.Mention(l.files.Name, reference)
	}
}

// neighbours returns the paths of the buffers and images that are files of their own.
func (d *document) neighbours() (paths []string) {
	add := func(uri string) {
		if reference, embedded := resolve(uri); !embedded && uri != "" {
			paths = append(paths, reference)
		}
	}
	for _, b := range d.Buffers {
		add(b.URI)
	}
	for _, image := range d.Images {
		add(image.URI)
	}
	return paths
}

// fetch returns what the URI of a buffer or an image stands for.
func (l *loader) fetch(uri string) ([]byte, error) {
	reference, embedded := resolve(uri)
	if embedded {
		return decodeDataURI(reference)
	}
	var data []byte
	name, err := l.files.Find(l.files.Name, reference)
	if err == nil {
		data, err = l.files.Read(name)
	}
	if err != nil {
		return nil, fmt.Errorf("%.200q: %w", uri, err)
	}
	return data, nil
}

// decodeDataURI takes what follows "data:".
func decodeDataURI(uri string) ([]byte, error) {
	header, payload, ok := strings.Cut(uri, ",")
	if !ok {
		return nil, errors.New("the data URI has no comma before its data")
	}
	payload, err := url.PathUnescape(payload)
	data := []byte(nil)
	switch {
	case err != nil:
	case strings.HasSuffix(strings.ToLower(header), ";base64"):
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
	default:
		data = []byte(payload)
	}
	if err != nil {
		return nil, fmt.Errorf("the data URI is damaged: %w", err)
	}
	return data, nil
}
