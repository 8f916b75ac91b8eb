package wire

import (
	"bytes"
	"reflect"
	"unsafe"
)

// header is how Go holds a slice.
type header struct {
	data        unsafe.Pointer
	length, cap int
}

func slice(t reflect.Type) *coder {
	if flat(t.Elem()) {
		return numbers(int(t.Elem().Size()))
	}
	return list(t)
}

// numbers writes twice a slice's length in bytes, and then its memory as it is. An odd
// number in that place names a blob instead.
func numbers(size int) *coder {
	bytesAt := func(p unsafe.Pointer) []byte {
		return unsafe.Slice((*byte)((*header)(p).data), (*header)(p).length*size)
	}
	return &coder{
		same: func(a, b unsafe.Pointer) bool { return bytes.Equal(bytesAt(a), bytesAt(b)) },
		put: func(w *writer, v, _ unsafe.Pointer) {
			if data := bytesAt(v); w.makesBlobs && len(data) >= minBlob {
				w.uint(uint64(w.blob(data))<<1 | 1)
			} else {
				w.uint(uint64(len(data)) << 1)
				w.data = append(w.data, data...)
			}
		},
		get: func(r *reader, v unsafe.Pointer) {
			data := r.numbers()
			if len(data)%size != 0 {
				r.failf("%d bytes are not a whole number of items of %d", len(data), size)
			}
			*(*header)(v) = header{unsafe.Pointer(unsafe.SliceData(data)), len(data) / size, len(data) / size}
		},
	}
}

// numbers returns memory that is aligned for any number, and is not the message's.
func (r *reader) numbers() []byte {
	switch n := r.uint(); {
	case n&1 == 0:
		return aligned(r.bytes(int(min(n>>1, MaxBytes))))
	case n>>1 >= uint64(len(r.blobs)):
		r.failf("it names blob %d of %d", n>>1, len(r.blobs))
		return nil
	case uintptr(unsafe.Pointer(unsafe.SliceData(r.blobs[n>>1])))%8 != 0:
		r.blobs[n>>1] = aligned(r.blobs[n>>1])
		fallthrough
	default:
		return r.blobs[n>>1]
	}
}

func aligned(data []byte) []byte {
	if len(data) == 0 {
		return nil
	}
	words := make([]uint64, (len(data)+7)/8)
	return append(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), len(data))[:0], data...)
}

// list writes a slice's length, and then each item against the base's in its place.
func list(t reflect.Type) *coder {
	item, size := coderOf(t.Elem()), int(t.Elem().Size())
	at := func(list unsafe.Pointer, i int) unsafe.Pointer {
		if h := (*header)(list); i < h.length {
			return unsafe.Add(h.data, i*size)
		}
		return item.zero
	}
	return &coder{
		same: func(a, b unsafe.Pointer) bool {
			same := (*header)(a).length == (*header)(b).length
			for i := 0; same && i < (*header)(a).length; i++ {
				same = item.same(at(a, i), at(b, i))
			}
			return same
		},
		put: func(w *writer, v, base unsafe.Pointer) {
			w.uint(uint64((*header)(v).length))
			for i := range (*header)(v).length {
				item.put(w, at(v, i), at(base, i))
			}
		},
		get: func(r *reader, v unsafe.Pointer) {
			n, value := r.count(), reflect.NewAt(t, v).Elem()
			fresh := reflect.Zero(t)
			if n > 0 {
				fresh = reflect.MakeSlice(t, n, n)
				reflect.Copy(fresh, value)
			}
			value.Set(fresh)
			for i := 0; i < n && r.err == nil; i++ {
				item.get(r, at(v, i))
			}
		},
	}
}
