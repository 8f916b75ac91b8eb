package meshopt

import "encoding/binary"

const (
	// tableSize is that of the table of common codes that ends a stream of triangles.
	tableSize = 16
	// sequenceTail is the padding that ends a stream of other indices.
	sequenceTail = 4
)

func putIndex(out []byte, stride int, index uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(out, uint16(index))
	} else {
		binary.LittleEndian.PutUint32(out, index)
	}
}

// decodeSequence reads differences from either of two running indices.
func decodeSequence(out []byte, stride int, body []byte) error {
	r := reader{data: body[:len(body)-sequenceTail]}
	var running [2]uint32
	for at := 0; at < len(out); at += stride {
		v := r.varint()
		running[v&1] += unzigzag(v >> 1)
		putIndex(out[at:], stride, running[v&1])
	}
	return r.finish()
}

// recent holds the last sixteen things pushed.
type recent[T any] struct {
	items [16]T
	count uint8
}

func (r *recent[T]) push(item T) {
	r.items[r.count%16] = item
	r.count++
}

func (r *recent[T]) back(age uint8) T { return r.items[(r.count-1-age)%16] }

type triangleDecoder struct {
	reader
	table    []byte
	edges    recent[[2]uint32]
	vertices recent[uint32]
	// next is the first vertex not yet used, and last the latest one that was spelt out.
	next, last uint32
}

// decodeTriangles reads a byte of code for each triangle, and after those what the codes call for.
func decodeTriangles(out []byte, stride int, body []byte) error {
	count, end := len(out)/stride/3, len(body)-tableSize
	d := triangleDecoder{reader: reader{data: body[count:end]}, table: body[end:]}
	for i, code := range body[:count] {
		var t [3]uint32
		if code < 0xf0 {
			t = d.onEdge(code>>4, code&15)
		} else {
			t = d.apart(code & 15)
			d.edges.push([2]uint32{t[1], t[0]})
		}
		d.edges.push([2]uint32{t[2], t[1]})
		d.edges.push([2]uint32{t[0], t[2]})
		for corner, index := range t {
			putIndex(out[(3*i+corner)*stride:], stride, index)
		}
	}
	return d.finish()
}

func (d *triangleDecoder) unused() uint32 {
	d.next++
	return d.next - 1
}

func (d *triangleDecoder) moved(by uint32) uint32 {
	d.last += by
	return d.last
}

// onEdge reads a triangle that shares a recent edge.
func (d *triangleDecoder) onEdge(age, third uint8) [3]uint32 {
	edge := d.edges.back(age)
	var c uint32
	switch third {
	case 0:
		c = d.unused()
	case 13:
		c = d.moved(^uint32(0))
	case 14:
		c = d.moved(1)
	case 15:
		c = d.moved(unzigzag(d.varint()))
	default:
		return [3]uint32{edge[0], edge[1], d.vertices.back(third)}
	}
	d.vertices.push(c)
	return [3]uint32{edge[0], edge[1], c}
}

// apart reads a triangle that shares none. Each corner is an unused vertex (0), one that
// is spelt out (15), or a recent one.
func (d *triangleDecoder) apart(code uint8) (t [3]uint32) {
	first, others := uint8(0), d.table[code]
	if code >= 14 {
		if first, others = 15*(code-14), d.byte(); others == 0 {
			d.next = 0
		}
	}
	kinds := [3]uint8{first, others >> 4, others & 15}
	for i, kind := range kinds {
		switch kind {
		case 0:
			t[i] = d.unused()
		case 15:
			t[i] = d.moved(unzigzag(d.varint()))
		default:
			t[i] = d.vertices.back(kind - 1)
		}
	}
	for i, kind := range kinds {
		if kind == 0 || kind == 15 {
			d.vertices.push(t[i])
		}
	}
	return t
}
