package ply

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/model/internal/stream"
)

// batch is the numbers of a block, as a text file would list them. Text is parsed before its element is known.
type batch struct {
	values []float64
	// ends are where each record's values end, and lines are the records' lines, if they are text.
	ends, lines []int
	// fault is why the records stop short. It is an error only if more are needed.
	fault error
}

// merge gives each record to the element that is due.
func (c *contents) merge(_ *stream.Block, in *batch) error {
	for i, start := 0, 0; i < len(in.ends); start = in.ends[i-1] {
		if len(c.left) == 0 {
			c.surplus = true
			break
		}
		e, size, run := c.left[0], in.ends[i]-start, 1
		for e.takesRuns && run < min(e.count-c.done, len(in.ends)-i) && in.ends[i+run] == start+(run+1)*size {
			run++
		}
		if err := c.add(e, in.values[start:][:run*size], size); err != nil && in.lines != nil {
			return fmt.Errorf("line %d: %w", in.lines[i], err)
		} else if err != nil {
			return err
		}
		if i, c.done = i+run, c.done+run; c.done == e.count {
			c.left, c.done = c.left[1:], 0
		}
	}
	if c.flush(); len(c.left) > 0 {
		return in.fault
	}
	c.surplus = c.surplus || in.fault != nil
	return nil
}

func parseLines(b *stream.Block, out *batch) error {
	*out = batch{values: out.values[:0], ends: out.ends[:0], lines: out.lines[:0]}
	for s := stream.Scan(b); s.NextLine(); {
		for s.More() {
			var v float64
			if v, out.fault = s.Float(); out.fault != nil {
				return nil
			}
			out.values = append(out.values, v)
		}
		out.ends, out.lines = append(out.ends, len(out.values)), append(out.lines, s.Line)
	}
	return nil
}

// readText takes each line for a record.
func readText(r *stream.Reader, c *contents) error {
	err := stream.Run(r.Lines, parseLines, c.merge)
	if err == nil && len(c.left) > 0 {
		return truncated(c.left[0], c.done)
	}
	return err
}

func truncated(e *element, done int) error {
	return fmt.Errorf("is truncated: it ends at %.32s %d of %d", e.name, done, e.count)
}

// layout reads one element's records.
type layout struct {
	*element
	bigEndian bool
}

func readBinary(r *stream.Reader, h *header, c *contents) error {
	for _, e := range h.elements {
		l := layout{e, h.format == bigEndian}
		if err := stream.Run(l.blocks(r), l.parse, c.merge); err != nil {
			return err
		}
	}
	var after stream.Block
	if err := r.Next(&after, func(data []byte) (int, error) { return len(data), nil }); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	c.surplus = len(bytes.TrimSpace(after.Data)) > 0
	return nil
}

// blocks returns a function that fills blocks with whole records.
func (l layout) blocks(r *stream.Reader) func(*stream.Block) error {
	if !l.hasLists() {
		return r.Records(fmt.Sprintf("%.32s", l.name), l.count, l.leastBytes())
	}
	done := 0
	cut := func(data []byte) (whole int, _ error) {
		for ; done < l.count; done++ {
			size, err := l.measure(data[whole:])
			if size == 0 {
				return whole, err
			}
			whole += size
		}
		return whole, nil
	}
	return func(b *stream.Block) error {
		if b.First = done; done == l.count {
			return io.EOF
		}
		switch err := r.Next(b, cut); {
		case errors.Is(err, io.EOF):
			return truncated(l.element, done)
		case err != nil:
			return fmt.Errorf("%.32s %d: %w", l.name, done, err)
		}
		return nil
	}
}

// measure returns the size of the record that data starts with, or 0 if that is not whole.
func (l layout) measure(data []byte) (size int, _ error) {
	for i := range l.properties {
		p, length := &l.properties[i], 1.0
		if p.length != none {
			if size+p.length.bytes() > len(data) {
				return 0, nil
			}
			length = l.number(p.length, data[size:])
			size += p.length.bytes()
			if !(length >= 0 && length*float64(p.value.bytes()) <= stream.MaxRecord) {
				return 0, fmt.Errorf("a list of %.0f items does not fit the limit of %d MiB", length, stream.MaxRecord>>20)
			}
		}
		if size += int(length) * p.value.bytes(); size > len(data) {
			return 0, nil
		}
	}
	return size, nil
}

func (l layout) parse(b *stream.Block, out *batch) error {
	if !l.hasLists() {
		l.parseColumns(b.Data, out)
		return nil
	}
	values, ends := out.values[:0], out.ends[:0]
	for data := b.Data; len(data) > 0; ends = append(ends, len(values)) {
		for i := range l.properties {
			p, length := &l.properties[i], 1.0
			if p.length != none {
				length = l.number(p.length, data)
				values, data = append(values, length), data[p.length.bytes():]
			}
			for range int(length) {
				values, data = append(values, l.number(p.value, data)), data[p.value.bytes():]
			}
		}
	}
	out.values, out.ends = values, ends
	return nil
}

// parseColumns takes records of one size a property at a time, and so tests each type but once.
func (l layout) parseColumns(data []byte, out *batch) {
	size, width := l.leastBytes(), len(l.properties)
	out.ends = arrays.Resized(out.ends, len(data)/size)
	for i := range out.ends {
		out.ends[i] = (i + 1) * width
	}
	values := arrays.Resized(out.values, len(out.ends)*width)
	for first, p := range l.properties {
		switch at := 0; p.value {
		case uint8s:
			for i := first; i < len(values); i, at = i+width, at+size {
				values[i] = float64(data[at])
			}
		case float32s:
			for i := first; i < len(values); i, at = i+width, at+size {
				values[i] = float64(math.Float32frombits(l.uint32(data[at:])))
			}
		default:
			for i := first; i < len(values); i, at = i+width, at+size {
				values[i] = l.number(p.value, data[at:])
			}
		}
		data = data[p.value.bytes():]
	}
	out.values = values
}

func (l layout) number(s scalar, data []byte) float64 {
	switch s {
	case uint8s:
		return float64(data[0])
	case int8s:
		return float64(int8(data[0]))
	case uint16s:
		return float64(l.uint16(data))
	case int16s:
		return float64(int16(l.uint16(data)))
	case uint32s:
		return float64(l.uint32(data))
	case int32s:
		return float64(int32(l.uint32(data)))
	case float32s:
		return float64(math.Float32frombits(l.uint32(data)))
	case uint64s:
		return float64(l.uint64(data))
	case int64s:
		return float64(int64(l.uint64(data)))
	}
	return math.Float64frombits(l.uint64(data))
}

// These are inlined, as calls through a binary.ByteOrder are not.

func (l layout) uint16(data []byte) uint16 {
	if l.bigEndian {
		return binary.BigEndian.Uint16(data)
	}
	return binary.LittleEndian.Uint16(data)
}

func (l layout) uint32(data []byte) uint32 {
	if l.bigEndian {
		return binary.BigEndian.Uint32(data)
	}
	return binary.LittleEndian.Uint32(data)
}

func (l layout) uint64(data []byte) uint64 {
	if l.bigEndian {
		return binary.BigEndian.Uint64(data)
	}
	return binary.LittleEndian.Uint64(data)
}
