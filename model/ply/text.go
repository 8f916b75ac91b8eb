package ply

import (
	"fmt"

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
	start := 0
	for i, end := range in.ends {
		if len(c.left) == 0 {
			c.surplus = true
			break
		}
		if err := c.add(c.left[0], in.values[start:end]); err != nil && in.lines != nil {
			return fmt.Errorf("line %d: %w", in.lines[i], err)
		} else if err != nil {
			return err
		}
		if start, c.done = end, c.done+1; c.done == c.left[0].count {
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
