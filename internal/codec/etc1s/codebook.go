// Package etc1s decodes Basis Universal's ETC1S images, compressed with BasisLZ as the KTX 2.0
// specification describes. Each block of 4×4 texels names an endpoint, which gives it four
// colours, and a selector, which gives each texel one of them.
package etc1s

import (
	"errors"
	"fmt"
)

// Sections are the parts of a file that all its images share.
type Sections struct {
	EndpointCount, SelectorCount uint16
	Endpoints, Selectors, Tables []byte
}

// Codebook is those sections, decoded. Several goroutines may use it at once.
type Codebook struct {
	// palettes has each endpoint's colours, as RGBA from the lowest byte up.
	palettes [][4]uint32
	// selectors have two bits for each texel, in rows from the lowest bits up.
	selectors []uint32

	predictionCode, deltaCode, selectorCode, runCode code
	historySize                                      int
}

// NewCodebook decodes the shared sections.
func NewCodebook(s Sections) (*Codebook, error) {
	if s.EndpointCount == 0 || s.SelectorCount == 0 {
		return nil, fmt.Errorf("damaged: there are %d endpoints and %d selectors", s.EndpointCount, s.SelectorCount)
	}
	c := &Codebook{palettes: make([][4]uint32, s.EndpointCount), selectors: make([]uint32, s.SelectorCount)}
	for _, section := range []struct {
		name string
		data []byte
		read func(*reader) error
	}{
		{"endpoints", s.Endpoints, c.readEndpoints},
		{"selectors", s.Selectors, c.readSelectors},
		{"Huffman tables", s.Tables, c.readTables},
	} {
		r := newReader(section.data)
		err := section.read(r)
		if r.overran() {
			err = errShort
		}
		if err != nil {
			return nil, fmt.Errorf("the %s: %w", section.name, err)
		}
	}
	return c, nil
}

func (c *Codebook) readEndpoints(r *reader) error {
	// A channel's step is coded by whether its last value was low, middling or high.
	var colorCodes [3]code
	var intensityCode code
	if err := r.codes(&colorCodes[0], &colorCodes[1], &colorCodes[2], &intensityCode); err != nil {
		return err
	}
	color, intensity := [3]int{16, 16, 16}, 0
	gray := r.bits(1) == 1
	for i := range c.palettes {
		steps := r.symbol(intensityCode)
		intensity = (intensity + steps) & 7
		for channel, last := range color {
			if gray && channel > 0 {
				color[channel] = color[0]
				continue
			}
			step := r.symbol(colorCodes[(last+2)/12]) // up to 9, up to 21, and the rest
			color[channel], steps = (last+step)&31, steps|step
		}
		if steps >= noSymbol {
			return errCode
		}
		c.palettes[i] = palette(color, intensity)
	}
	return nil
}

// modifiers are ETC1's small and large steps from the base colour, for each intensity.
var modifiers = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

// palette returns the colours about a base of five bits a channel, from dark to light.
func palette(base [3]int, intensity int) (colors [4]uint32) {
	small, large := modifiers[intensity][0], modifiers[intensity][1]
	r, g, b := base[0]<<3|base[0]>>2, base[1]<<3|base[1]>>2, base[2]<<3|base[2]>>2
	clamp := func(v int) uint32 { return uint32(min(max(v, 0), 255)) }
	for i, step := range [4]int{-large, -small, small, large} {
		colors[i] = clamp(r+step) | clamp(g+step)<<8 | clamp(b+step)<<16 | 0xff<<24
	}
	return colors
}

func (c *Codebook) readSelectors(r *reader) error {
	if r.bits(2) != 0 {
		return errors.New("they rely on the built-in codebook of early encoders, which KTX2 does not allow")
	}
	var changes code
	raw := r.bits(1) == 1
	if !raw {
		if err := r.codes(&changes); err != nil {
			return err
		}
	}
	for i := range c.selectors {
		if raw || i == 0 {
			c.selectors[i] = uint32(r.bits(16))
			c.selectors[i] |= uint32(r.bits(16)) << 16
			continue
		}
		c.selectors[i] = c.selectors[i-1]
		for row := range 4 {
			change := r.symbol(changes)
			if change > 0xff {
				return errCode
			}
			c.selectors[i] ^= uint32(change) << (8 * row)
		}
	}
	return nil
}

func (c *Codebook) readTables(r *reader) error {
	if err := r.codes(&c.predictionCode, &c.deltaCode, &c.selectorCode, &c.runCode); err != nil {
		return err
	}
	if c.historySize = r.bits(13); c.historySize == 0 {
		return errors.New("damaged: the history of selectors has no room")
	}
	return nil
}

// Paint writes a row of blocks into four rows of texels, each four times as long as color.
// Their opacity is the green of the blocks in alpha, or full if there are none.
func (c *Codebook) Paint(texels []uint32, color, alpha []Block) {
	width := 4 * len(color)
	rows := [4][]uint32{texels[:width], texels[width:][:width], texels[2*width:][:width], texels[3*width:][:width]}
	for x, b := range color {
		colors, picks := &c.palettes[b.endpoint], c.selectors[b.selector]
		paintRow(rows[0][4*x:4*x+4], colors, picks)
		paintRow(rows[1][4*x:4*x+4], colors, picks>>8)
		paintRow(rows[2][4*x:4*x+4], colors, picks>>16)
		paintRow(rows[3][4*x:4*x+4], colors, picks>>24)
	}
	for x, b := range alpha {
		colors, picks := &c.palettes[b.endpoint], c.selectors[b.selector]
		masks := [4]uint32{colors[0]<<16 | 0xffffff, colors[1]<<16 | 0xffffff, colors[2]<<16 | 0xffffff, colors[3]<<16 | 0xffffff}
		maskRow(rows[0][4*x:4*x+4], &masks, picks)
		maskRow(rows[1][4*x:4*x+4], &masks, picks>>8)
		maskRow(rows[2][4*x:4*x+4], &masks, picks>>16)
		maskRow(rows[3][4*x:4*x+4], &masks, picks>>24)
	}
}

func paintRow(row []uint32, colors *[4]uint32, picks uint32) {
	row[0], row[1], row[2], row[3] = colors[picks&3], colors[picks>>2&3], colors[picks>>4&3], colors[picks>>6&3]
}

func maskRow(row []uint32, masks *[4]uint32, picks uint32) {
	row[0] &= masks[picks&3]
	row[1] &= masks[picks>>2&3]
	row[2] &= masks[picks>>4&3]
	row[3] &= masks[picks>>6&3]
}
