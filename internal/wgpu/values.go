package wgpu

import (
	"math"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

const (
	// DepthSliceUndefined is the depth slice of every flat attachment.
	DepthSliceUndefined = math.MaxUint32
	// CopyRowAlignment divides the bytes per row of a copy into a buffer.
	CopyRowAlignment = 256
)

// Bool is a C boolean.
type Bool uint32

// Text returns a view of s. The library takes text to be UTF-8 unchecked, so
// invalid bytes are replaced.
func Text(s string) StringView {
	if s == "" {
		return StringView{}
	}
	s = strings.ToValidUTF8(s, "\uFFFD")
	return StringView{unsafe.StringData(s), len(s)}
}

// String copies the text.
func (v StringView) String() string {
	if v.data == nil || v.length <= 0 {
		return ""
	}
	return string(unsafe.Slice(v.data, v.length))
}

// DefaultLimits returns limits that ask for the WebGPU default of each, which
// is spelt with every bit set.
func DefaultLimits() Limits {
	var limits Limits
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&limits)), unsafe.Sizeof(limits))
	for i := unsafe.Offsetof(limits.MaxTextureDimension1D); i < uintptr(len(bytes)); i++ {
		bytes[i] = 0xff
	}
	return limits
}

// reply receives what a callback was told. The library runs callbacks inside
// some call, and a reply is read only between calls. Its owner
// keeps it reachable for as long as the callback may run.
type reply struct {
	// receiving is for pipelines that fail at once.
	receiving sync.Mutex
	received  bool
	// first and second are the arguments that come before the message.
	first, second uintptr
	message       string
}

// receive keeps the earliest call, since later errors follow from the first.
func (r *reply) receive(first, second uintptr, message StringView) uintptr {
	r.receiving.Lock()
	defer r.receiving.Unlock()
	if !r.received {
		r.received, r.first, r.second, r.message = true, first, second, strings.TrimSpace(message.String())
	}
	return 0
}

// callbacks are the C functions that fill a reply, by the number of arguments
// before their message. They can never be freed, so the process has one of each.
type callbacks struct {
	afterOne, afterTwo uintptr
}

// newCallbacks spells out how each ABI passes a StringView, because callbacks
// on Windows cannot take structs. They must return a word there, too.
func newCallbacks() callbacks {
	if runtime.GOOS == "windows" && runtime.GOARCH == "amd64" {
		return callbacks{
			afterOne: purego.NewCallback(func(a uintptr, message *StringView, r *reply, _ uintptr) uintptr {
				return r.receive(a, 0, *message)
			}),
			afterTwo: purego.NewCallback(func(a, b uintptr, message *StringView, r *reply, _ uintptr) uintptr {
				return r.receive(a, b, *message)
			}),
		}
	}
	return callbacks{
		afterOne: purego.NewCallback(func(a uintptr, text *byte, length int, r *reply, _ uintptr) uintptr {
			return r.receive(a, 0, StringView{text, length})
		}),
		afterTwo: purego.NewCallback(func(a, b uintptr, text *byte, length int, r *reply, _ uintptr) uintptr {
			return r.receive(a, b, StringView{text, length})
		}),
	}
}

// via directs a callback to r.
func (r *reply) via(callback uintptr) callbackInfo {
	return callbackInfo{mode: callbackModeAllowSpontaneous, callback: callback, userdata1: r}
}
