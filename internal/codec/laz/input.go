package laz

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// readBytes is how much is asked of a stream at once.
const readBytes = 64 << 10

// input is compressed bytes, which are all at hand or come from a stream.
type input struct {
	data []byte
	// at passes the end of the data once more has been taken than there is.
	at int
	// from is nil if no more is to come.
	from io.Reader
	// dropped counts the bytes that came before the data.
	dropped int64
	// err is the stream's, other than its end.
	err error
}

func (in *input) position() int64 { return in.dropped + int64(in.at) }

func (in *input) overrun() bool { return in.at > len(in.data) }

// fill reads until n bytes are at hand, or the stream ends. Memory grows only
// as bytes arrive, so n may be a lie.
func (in *input) fill(n int64) {
	if in.from == nil || int64(len(in.data)-in.at) >= n {
		return
	}
	drop := max(in.at-len(ending), 0)
	in.data, in.at, in.dropped = slices.Delete(in.data, 0, drop), in.at-drop, in.dropped+int64(drop)
	for in.from != nil && int64(len(in.data)-in.at) < n {
		in.data = slices.Grow(in.data, readBytes)
		got, err := in.from.Read(in.data[len(in.data):][:readBytes])
		in.data = in.data[:len(in.data)+got]
		if err != nil {
			if in.from = nil; !errors.Is(err, io.EOF) {
				in.err = err
			}
		}
	}
}

// take returns the next n bytes, which last until more are asked for.
func (in *input) take(n int64) (_ []byte, ok bool) {
	if in.fill(n); int64(len(in.data)-in.at) < n {
		return nil, false
	}
	in.at += int(n)
	return in.data[in.at-int(n) : in.at], true
}

// peek returns the next two bytes, with zeros for those past the end.
func (in *input) peek() uint16 {
	if in.at+2 > len(in.data) {
		return in.peekAtEnd()
	}
	return binary.BigEndian.Uint16(in.data[in.at:])
}

func (in *input) peekAtEnd() uint16 {
	var pair [2]byte
	in.fill(2)
	copy(pair[:], in.data[min(in.at, len(in.data)):])
	return binary.BigEndian.Uint16(pair[:])
}
