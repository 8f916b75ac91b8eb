package loadtest

import (
	"encoding/binary"

	"github.com/diorama3d/diorama/internal/codec/draco"
)

// DracoAttribute returns one that holds these numbers. Its id is set by [Draco].
func DracoAttribute[T int8 | uint8 | uint16 | uint32 | float32 | float64](kind draco.Kind, components int, numbers ...T) draco.Attribute {
	types := map[any]draco.Type{
		int8(0): draco.Int8, uint8(0): draco.Uint8, uint16(0): draco.Uint16, uint32(0): draco.Uint32, float32(0): draco.Float32, float64(0): draco.Float64,
	}
	return draco.Attribute{Kind: kind, Type: types[T(0)], Components: components, Data: []byte(Pack(binary.LittleEndian, numbers))}
}

// Draco returns a stream that stores a small mesh as it stands, or a cloud if there are no
// indices. The attributes get the ids 10, 11 and so on.
func Draco(indices []byte, attributes ...draco.Attribute) string {
	first := attributes[0]
	points := len(first.Data) / first.Components / first.Type.Size()
	data := "DRACO\x02\x03\x00\x00\x00\x00" + Pack(binary.LittleEndian, uint32(points))
	if indices != nil {
		data = "DRACO\x02\x02\x01\x00\x00\x00" + string([]byte{byte(len(indices) / 3), byte(points), 1}) + string(indices)
	}
	data += string([]byte{1, byte(len(attributes))})
	for i, a := range attributes {
		data += Pack(binary.LittleEndian, a.Kind, a.Type, byte(a.Components), a.Normalized, byte(10+i))
	}
	data += string(make([]byte, len(attributes)))
	for _, a := range attributes {
		data += string(a.Data)
	}
	return data
}

// DracoRepeats returns a stream of under 60 bytes that has any number of triangles on one of
// three points. Its positions have the id 10.
func DracoRepeats(triangles int) string {
	const zeros = "\x01\x01\x01\x01\x40\x01\x00" // entropy coding with one symbol, which takes no bits
	return "DRACO\x02\x02\x01\x00\x00\x00" + string(binary.AppendUvarint(nil, uint64(triangles))) + "\x03\x00" + zeros +
		"\x01\x01\x00\x09\x03\x00\x0a\x02\xfe\x01" + zeros + Pack(binary.LittleEndian, []float32{0, 0, 0, 1}) + "\x0b"
}
