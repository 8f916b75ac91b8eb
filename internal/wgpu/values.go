package wgpu

import (
	"math"
	"strings"
	"unsafe"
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
