package gltf

import (
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/go-gl/mathgl/mgl32"
)

// attribute is a kind of vertex data that the loader reads.
type attribute int

const (
	position attribute = iota
	normal
	tangent
	texCoord0
	texCoord1
	color0
	attributeCount
)

func (a attribute) String() string {
	return [...]string{"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"}[a]
}

// types returns the accessor types that may hold a.
func (a attribute) types() []string {
	return [...][]string{{"VEC3"}, {"VEC3"}, {"VEC4"}, {"VEC2"}, {"VEC2"}, {"VEC3", "VEC4"}}[a]
}

// bytes returns the size of a in one decoded vertex.
func (a attribute) bytes() int64 { return [...]int64{12, 12, 16, 8, 8, 16}[a] }

// attributes are a primitive's accessors, all of one count, and nil where it has none.
type attributes [attributeCount]*elements

// vertexReader reads a primitive's vertices, from accessors of this many elements.
type vertexReader struct {
	selection
	elements whole
	warn     func(string)
	// err tells of a number that is not finite in a position. Elsewhere one spoils
	// only some shading, so it is a warning, and becomes zero.
	err error
}

func (l *loader) openAttributes(indices [attributeCount]whole) (opened attributes, err error) {
	opened[position], err = l.accessor(indices[position], position.types()...)
	for a := normal; err == nil && a < attributeCount; a++ {
		if indices[a] != absent {
			opened[a], err = l.perVertex(a.String(), indices[a], opened[position].count, a.types()...)
		}
	}
	return opened, err
}

// perVertex opens an accessor that must have as many elements as POSITION.
func (l *loader) perVertex(name string, index, count whole, types ...string) (*elements, error) {
	e, err := l.accessor(index, types...)
	if err == nil && e.count != count {
		return nil, fmt.Errorf("accessors[%d]: %s has %d elements, but POSITION has %d", index, name, e.count, count)
	}
	return e, err
}

// decode reads the selected vertices, if there is room for them.
func (s attributes) decode(r *vertexReader, room *source.Budget) (asset.Geometry, error) {
	var vertexBytes int64
	for a, e := range s {
		if e != nil {
			vertexBytes += attribute(a).bytes()
		}
	}
	if err := room.Spend(int64(r.count), vertexBytes); err != nil {
		return asset.Geometry{}, err
	}
	g := asset.Geometry{
		Positions: gather(r, s[position], position, vec3),
		Normals:   gather(r, s[normal], normal, vec3),
		Tangents:  gather(r, s[tangent], tangent, func(v [4]float32) mgl32.Vec4 { return v }),
		UVs:       [2][]mgl32.Vec2{gather(r, s[texCoord0], texCoord0, vec2), gather(r, s[texCoord1], texCoord1, vec2)},
		Colors:    gather(r, s[color0], color0, clampedColor),
	}
	return g, r.err
}

func vec2(v [4]float32) mgl32.Vec2 { return mgl32.Vec2(v[:2]) }
func vec3(v [4]float32) mgl32.Vec3 { return mgl32.Vec3(v[:3]) }

func gather[T any](r *vertexReader, from *elements, a attribute, convert func([4]float32) T) []T {
	if from == nil {
		return nil
	}
	e := *from
	// An integer colour can only be a fraction, even if its exporter forgot to say so.
	e.normalized = e.normalized || a == color0
	out := arrays.Resized[T](nil, int(r.count))
	// Most files hold just what is wanted. Colours still need clamping.
	if stored := e.packed(); stored != nil && e.component == float && r.picked == nil && a != color0 {
		if copy(arrays.Cast[byte](out), stored); allFinite(arrays.Cast[uint32](out)) {
			return out
		}
	}
	var fault error
	for i := range out {
		v := e.vector(r.source(i))
		for c, number := range v {
			if -math.MaxFloat32 <= number && number <= math.MaxFloat32 {
				continue
			}
			if v[c] = 0; fault == nil {
				fault = fmt.Errorf("%v %d holds %v, which is not finite", a, r.source(i), number)
			}
		}
		out[i] = convert(v)
	}
	if a == position {
		r.err = fault
	} else if fault != nil {
		r.warn(fault.Error() + "; such numbers are read as zero")
	}
	return out
}

// allFinite takes the bits of float32s.
func allFinite(numbers []uint32) bool {
	const exponent = 0x7f800000
	for _, bits := range numbers {
		if bits&exponent == exponent {
			return false
		}
	}
	return true
}

func clampedColor(v [4]float32) asset.Color {
	for i := range v {
		v[i] = mgl32.Clamp(v[i], 0, 1)
	}
	return asset.Color{R: v[0], G: v[1], B: v[2], A: v[3]}
}
