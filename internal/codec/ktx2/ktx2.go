// Package ktx2 decodes two-dimensional KTX 2.0 textures to 8-bit RGBA: Basis Universal's ETC1S
// and UASTC, the BC formats and plain texels, with or without supercompression.
package ktx2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math/bits"

	"github.com/diorama3d/diorama/internal/codec/etc1s"
)

// Magic is what a file of any version starts with.
const Magic = "\xabKTX "

const identifier = Magic + "20\xbb\r\n\x1a\n"

// MaxSide bounds a texture's width and height.
const MaxSide = 1 << 15

// File is a texture whose structure is sound. Several goroutines may decode it at once.
type File struct {
	Description
	size   image.Point
	scheme scheme
	format format
	levels []level
	// codebook is nil but for ETC1S, and decodes on first use.
	codebook func() (*etc1s.Codebook, error)
}

type level struct {
	data []byte
	// alpha is ETC1S's second slice, if it has one.
	alpha []byte
}

type header struct {
	Identifier             [len(identifier)]byte
	Format, TypeSize       uint32
	Width, Height, Depth   uint32
	Layers, Faces, Levels  uint32
	Scheme                 scheme
	Descriptor, KeysValues struct{ Offset, Length uint32 }
	Global                 struct{ Offset, Length uint64 }
}

type levelEntry struct{ Offset, Length, Expanded uint64 }

const headerBytes = 80

// Parse checks all of a file but its compressed streams, in little time and memory. The
// result keeps data, which must not change.
func Parse(data []byte) (*File, error) {
	h, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	f := &File{size: image.Pt(int(h.Width), int(max(h.Height, 1))), scheme: h.Scheme}
	descriptor, err := part(data, "the data format descriptor", h.Descriptor.Offset, h.Descriptor.Length)
	if err != nil {
		return nil, err
	}
	if err := f.readDescriptor(h.Format, descriptor); err != nil {
		return nil, err
	}
	metadata, err := part(data, "the key/value data", h.KeysValues.Offset, h.KeysValues.Length)
	if err != nil {
		return nil, err
	}
	if err := f.readMetadata(metadata); err != nil {
		return nil, err
	}
	if err := h.checkKind(); err != nil {
		return nil, err
	}
	if err := f.readLevels(data, int(max(h.Levels, 1))); err != nil {
		return nil, err
	}
	if f.scheme != basisLZ {
		return f, nil
	}
	global, err := part(data, "the global data", h.Global.Offset, h.Global.Length)
	if err == nil {
		err = f.readGlobalData(global)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func readHeader(data []byte) (h header, err error) {
	if bytes.HasPrefix(data, []byte(Magic+"11")) {
		return h, errors.New("it is KTX version 1, and only version 2 is read")
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return h, fmt.Errorf("truncated: the header has %d of its %d bytes", len(data), headerBytes)
	}
	switch longer := max(h.Width, h.Height); {
	case string(h.Identifier[:]) != identifier:
		return h, fmt.Errorf("not a KTX2 file: it starts with %q", h.Identifier)
	case h.Width == 0 || longer > MaxSide:
		return h, fmt.Errorf("it is %d×%d pixels, outside the limit of 1 to %d a side", h.Width, h.Height, MaxSide)
	case h.Levels > uint32(bits.Len32(max(longer, h.Depth))):
		return h, fmt.Errorf("damaged: the header gives %d levels to %d×%d pixels", h.Levels, h.Width, h.Height)
	}
	return h, nil
}

// checkKind refuses what is more than one picture.
func (h *header) checkKind() error {
	switch {
	case h.Faces == 6:
		return onlyFlat("a cube map")
	case h.Faces != 1:
		return fmt.Errorf("damaged: the header says that it has %d faces", h.Faces)
	case h.Depth > 1:
		return onlyFlat(fmt.Sprintf("a 3D texture of %d slices", h.Depth))
	case h.Layers > 1:
		return onlyFlat(fmt.Sprintf("an array or a video of %d layers", h.Layers))
	}
	return nil
}

func onlyFlat(kind string) error {
	return fmt.Errorf("it is %s, and only single 2D textures are read", kind)
}

// part returns a range of bytes, if it lies within data.
func part[T uint32 | uint64](data []byte, name string, offset, length T) ([]byte, error) {
	if length == 0 {
		return nil, nil
	}
	if size := uint64(len(data)); uint64(offset) > size || uint64(length) > size-uint64(offset) {
		return nil, fmt.Errorf("truncated: %s has %d bytes from byte %d, but there are only %d", name, length, offset, size)
	}
	return data[offset:][:length:length], nil
}

func (f *File) readLevels(data []byte, count int) error {
	index := make([]levelEntry, count)
	if _, err := binary.Decode(data[headerBytes:], binary.LittleEndian, index); err != nil {
		return fmt.Errorf("truncated: it ends in the index of its %d levels", count)
	}
	for n, entry := range index {
		stored, err := part(data, fmt.Sprint("level ", n), entry.Offset, entry.Length)
		if err != nil {
			return err
		}
		f.levels = append(f.levels, level{data: stored})
		if f.scheme == basisLZ {
			continue
		}
		if f.scheme == uncompressed {
			entry.Expanded = entry.Length
		}
		switch size, want := f.Size(n), uint64(f.expandedBytes(n)); {
		case entry.Expanded != want:
			return fmt.Errorf("damaged: level %d has %d bytes, but its %d×%d pixels take %d", n, entry.Expanded, size.X, size.Y, want)
		case want > entry.Length*f.scheme.bestRatio():
			return fmt.Errorf("damaged: level %d is %d×%d pixels, which its %d bytes cannot hold", n, size.X, size.Y, entry.Length)
		}
	}
	return nil
}

// Levels returns the number of mipmap levels in the file, counting the full-size image, which is level 0.
func (f *File) Levels() int { return len(f.levels) }

// Size returns a level's width and height.
func (f *File) Size(level int) image.Point {
	return image.Pt(max(f.size.X>>level, 1), max(f.size.Y>>level, 1))
}

// blocks returns how many go across and down a level.
func (f *File) blocks(level int) image.Point {
	side := f.format.side
	return f.Size(level).Add(image.Pt(side-1, side-1)).Div(side)
}

func (f *File) expandedBytes(level int) int {
	blocks := f.blocks(level)
	return blocks.X * blocks.Y * f.format.blockBytes
}
