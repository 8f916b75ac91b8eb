package ktx2

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/diorama3d/diorama/internal/codec/etc1s"
)

type globalHeader struct {
	EndpointCount, SelectorCount           uint16
	Endpoints, Selectors, Tables, Extended uint32
}

// imageEntry places a level's slices within it.
type imageEntry struct {
	Flags        uint32
	Color, Alpha struct{ Offset, Length uint32 }
}

// followsFrame is the flag of an image that is coded as changes to the one before.
const followsFrame = 2

// readGlobalData finds the codebook, and divides each level into its slices.
func (f *File) readGlobalData(data []byte) error {
	var h globalHeader
	entries := make([]imageEntry, len(f.levels))
	at, err := binary.Decode(data, binary.LittleEndian, &h)
	more, entriesErr := binary.Decode(data[at:], binary.LittleEndian, entries)
	if data = data[at+more:]; cmp.Or(err, entriesErr) != nil || uint64(h.Endpoints)+uint64(h.Selectors)+uint64(h.Tables) > uint64(len(data)) {
		return fmt.Errorf("truncated: the global data is too short for its codebook and its %d levels", len(entries))
	}
	f.codebook = sync.OnceValues(func() (*etc1s.Codebook, error) {
		return etc1s.NewCodebook(etc1s.Sections{
			EndpointCount: h.EndpointCount, SelectorCount: h.SelectorCount,
			Endpoints: data[:h.Endpoints], Selectors: data[h.Endpoints:][:h.Selectors], Tables: data[h.Endpoints:][h.Selectors:][:h.Tables],
		})
	})
	for n, entry := range entries {
		if entry.Flags&followsFrame != 0 {
			return onlyFlat("a frame of a video")
		}
		color, err := part(f.levels[n].data, "the colour slice", entry.Color.Offset, entry.Color.Length)
		alpha, alphaErr := part(f.levels[n].data, "the alpha slice", entry.Alpha.Offset, entry.Alpha.Length)
		if err := cmp.Or(err, alphaErr); err != nil {
			return fmt.Errorf("level %d: %w", n, err)
		}
		f.levels[n] = level{color, alpha}
	}
	return nil
}

// etc1sRows reads a level. Each row is the colour slice's blocks, and then any of the alpha slice's.
func etc1sRows(book *etc1s.Codebook, l level, width int) rows[etc1s.Block] {
	slices := []*etc1s.Slice{book.NewSlice(l.data, width)}
	if l.alpha != nil {
		slices = append(slices, book.NewSlice(l.alpha, width))
	}
	return rows[etc1s.Block]{
		length: len(slices) * width,
		read: func(row []etc1s.Block) error {
			for i, s := range slices {
				if err := s.ReadRow(row[i*width:][:width]); err != nil {
					return fmt.Errorf("the %s slice: %w", [...]string{"colour", "alpha"}[i], err)
				}
			}
			return nil
		},
		paint: func(texels []uint32, row []etc1s.Block) error {
			book.Paint(texels, row[:width], row[width:])
			return nil
		},
	}
}
