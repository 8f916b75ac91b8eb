package draco

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Attribute is a value for each point.
type Attribute struct {
	// ID is the unique id, by which glTF and 3D Tiles name it.
	ID   uint32
	Kind Kind
	Type Type
	// Components is how many numbers a value has.
	Components int
	// Normalized says that its integers stand for fractions.
	Normalized bool
	// Data has the values end to end, little-endian, and aligned for their type.
	Data []byte
}

// Kind is what an attribute is for. Any that is not named here is as good as Generic.
type Kind uint8

// The kinds of attribute.
const (
	Position Kind = iota
	Normal
	Color
	TexCoord
	Generic
)

func (k Kind) String() string {
	return [...]string{"position", "normal", "colour", "texture coordinate", "generic"}[min(k, Generic)]
}

// Type is that of an attribute's numbers.
type Type uint8

// The types of number.
const (
	Int8 Type = iota + 1
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
	Bool
)

// Size is in bytes.
func (t Type) Size() int { return int([...]uint8{0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 1}[t]) }

func (t Type) isSigned() bool { return t == Int8 || t == Int16 || t == Int32 || t == Int64 }

// Full returns the number that stands for 1 if it is normalized.
func (t Type) Full() float64 {
	if t > Uint64 {
		return 1
	}
	return math.Ldexp(1, 8*t.Size()-int(oneIf(t.isSigned()))) - 1
}

// Floats returns all the numbers in Data. If they are of this type already, they share its memory.
func (a *Attribute) Floats() []float32 {
	if a.Type == Float32 {
		return arrays.Cast[float32](a.Data)
	}
	out := make([]float32, len(a.Data)/a.Type.Size())
	for i := range out {
		out[i] = float32(a.Number(i))
	}
	return out
}

// Number returns one of the numbers in Data.
func (a *Attribute) Number(i int) float64 {
	data := a.Data[i*a.Type.Size():]
	switch a.Type {
	case Float32:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	case Float64:
		return math.Float64frombits(binary.LittleEndian.Uint64(data))
	}
	var bits uint64
	for i, b := range data[:a.Type.Size()] {
		bits |= uint64(b) << (8 * i)
	}
	if spare := 64 - 8*a.Type.Size(); a.Type.isSigned() {
		return float64(int64(bits) << spare >> spare)
	}
	return float64(bits)
}

// describe reads what the attributes of a group are, given how many came before.
func (d *decoder) describe(before int) []*column {
	count := d.number(v2_0, 4)
	if d.atMost("attributes", uint64(before)+count, maxAttributes); d.err != nil {
		return nil
	}
	group := make([]*column, count)
	for i := range group {
		a := Attribute{Kind: Kind(d.uint8()), Type: Type(d.between("number type", int(Int8), int(Bool)))}
		a.Components, a.Normalized = d.between("count of components", 1, math.MaxUint8), d.uint8() != 0
		a.ID = uint32(d.number(v1_3, 2))
		group[i] = &column{Attribute: a, name: fmt.Sprintf("attribute %d (%v)", before+i, a.Kind)}
	}
	return group
}
