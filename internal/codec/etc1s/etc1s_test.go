package etc1s

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

// Package ktx2 compares whole files with the makers' transcoder. These streams are written here, a field at a time.

// writer writes bits, the lowest first.
type writer struct {
	data []byte
	at   int
}

func (w *writer) bits(n int, values ...int) *writer {
	for _, value := range values {
		for i := range n {
			if w.at%8 == 0 {
				w.data = append(w.data, 0)
			}
			w.data[w.at/8] |= byte(value>>i&1) << (w.at % 8)
			w.at++
		}
	}
	return w
}

// table writes a code of one bit, which is 0 for the lower symbol and 1 for the higher.
func (w *writer) table(low, high int) *writer {
	w.bits(14, high+1).bits(5, len(lengthOrder))
	for _, length := range lengthOrder {
		w.bits(3, oneIf(length <= 1))
	}
	for symbol := range high + 1 {
		w.bits(1, oneIf(symbol == low || symbol == high))
	}
	return w
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// sections has a grey endpoint and a redder, stronger one. Its first selector goes from dark to
// light along each row, and its second is all light.
func sections() Sections {
	endpoints := new(writer).table(0, 8).table(0, 8).table(0, 8).table(0, 1).bits(1, 0).bits(1, 0, 0, 0, 0).bits(1, 1, 1, 0, 0)
	selectors := new(writer).bits(2, 0).bits(1, 1).bits(16, 0xe4e4, 0xe4e4, 0xffff, 0xffff)
	const deltasOverAboves = fromDelta | fromDelta<<2 | fromAbove<<4 | fromAbove<<6
	tables := new(writer).table(fromAbove, deltasOverAboves).table(0, 1).table(0, 1).table(0, 1).bits(13, 2)
	return Sections{2, 2, endpoints.data, selectors.data, tables.data}
}

// square is 2×2 blocks: a prediction, a step and a selector for each above, and a selector for each below.
func square() []byte { return new(writer).bits(1, 1).bits(1, 0, 0, 1, 1).bits(1, 1, 0).data }

// decode paints rows of blocks, with the colour as alpha too if that is asked for.
func decode(s Sections, data []byte, width, height int, alpha bool) ([]uint32, error) {
	book, err := NewCodebook(s)
	if err != nil {
		return nil, err
	}
	slice, row, texels := book.NewSlice(data, width), make([]Block, width), make([]uint32, 16*width*height)
	for band := range slices.Chunk(texels, 16*width) {
		if err := slice.ReadRow(row); err != nil {
			return nil, err
		}
		book.Paint(band, row, row[:width*oneIf(alpha)])
	}
	return texels, nil
}

func TestBlocksTakeTheirEndpointsAndSelectors(t *testing.T) {
	// Five bits of 16 are 132, and of 24 are 198. The steps are 2 and 8, and then 5 and 17.
	above := []uint32{0xff7c7c7c, 0xff828282, 0xff868686, 0xff8c8c8c, 0xff9595d7, 0xff9595d7, 0xff9595d7, 0xff9595d7}
	below := []uint32{0xff8c8c8c, 0xff8c8c8c, 0xff8c8c8c, 0xff8c8c8c, 0xff7373b5, 0xff7f7fc1, 0xff8989cb, 0xff9595d7}
	want := slices.Concat(slices.Repeat(above, 4), slices.Repeat(below, 4))
	if got := testkit.Must(decode(sections(), square(), 2, 2, false)); !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
	for i, texel := range testkit.Must(decode(sections(), square(), 2, 2, true)) {
		if green := want[i] >> 8 & 0xff; texel != want[i]&0xffffff|green<<24 {
			t.Fatalf("with alpha, texel %d is %x, want %x with its green as alpha", i, texel, want[i])
		}
	}
}

func TestEveryCutIsAnErrorThatNamesTheSection(t *testing.T) {
	var s Sections
	for name, section := range map[string]*[]byte{"endpoints": &s.Endpoints, "selectors": &s.Selectors, "Huffman tables": &s.Tables} {
		for s = sections(); len(*section) > 0; {
			*section = (*section)[:len(*section)-1]
			_, err := NewCodebook(s)
			testkit.ExpectError(t, err, "the "+name+": truncated")
		}
	}
	if _, err := decode(sections(), nil, 2, 2, false); !errors.Is(err, errShort) {
		t.Errorf("an empty slice gives %v", err)
	}
}

func TestDamage(t *testing.T) {
	for phrase, damage := range map[string]func(*Sections){
		"there are 0 endpoints":   func(s *Sections) { s.EndpointCount = 0 },
		"built-in codebook":       func(s *Sections) { s.Selectors[0] |= 1 },
		"31 kinds of length":      func(s *Sections) { s.Tables = new(writer).bits(14, 1).bits(5, 31).data },
		"too many codes of 1 bit": func(s *Sections) { s.Tables = new(writer).bits(14, 1).bits(5, 3).bits(3, 1, 1, 1).data },
		"has no room":             func(s *Sections) { s.Tables = new(writer).bits(14, 0, 0, 0, 0).bits(13, 0).data },
		"that does not exist":     func(s *Sections) { s.Tables = new(writer).table(0, fromAbove).bits(14, 0, 0, 0).bits(13, 2).data },
	} {
		s := sections()
		damage(&s)
		_, err := decode(s, square(), 2, 2, false)
		testkit.ExpectError(t, err, phrase)
	}
}

func FuzzDecode(f *testing.F) {
	s := sections()
	f.Add(s.EndpointCount, s.SelectorCount, s.Endpoints, s.Selectors, s.Tables, square(), uint8(1), uint8(1))
	f.Fuzz(func(t *testing.T, endpointCount, selectorCount uint16, endpoints, selectors, tables, data []byte, width, height uint8) {
		texels, _ := decode(Sections{endpointCount, selectorCount, endpoints, selectors, tables}, data, 1+int(width%16), 1+int(height%16), true)
		for i, texel := range texels {
			if texel>>24 != texel>>8&0xff {
				t.Fatalf("texel %d is %x, whose alpha is not its green", i, texel)
			}
		}
	})
}
