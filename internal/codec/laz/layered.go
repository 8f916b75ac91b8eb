package laz

import (
	"fmt"
	"math/bits"
	"slices"
)

var layerNames = [...]string{
	"X and Y", "Z", "classes", "flags", "intensities", "scan angles", "user data", "sources", "times",
	"colours", "infrared", "waveforms", "extra bytes",
}

// layer is one stream of a layered chunk.
type layer struct {
	// field is 0 for X and Y.
	field Fields
	coder coder

	// The rest is for the layers after the point's own, which are a part of the record each.
	at, bytes  int
	version    uint16
	context    uint32
	predictors [4]predictor
	lasts      [4][]byte
}

// appendLayers adds those of a chunk, in its order.
func (f *Format) appendLayers(layers []layer) []layer {
	for i := range pointLayers {
		layers = append(layers, layer{field: Z << i >> 1})
	}
	at := point14Bytes
	for _, it := range f.items[1:] {
		add := func(field Fields, bytes int) {
			layers, at = append(layers, layer{field: field, at: at, bytes: bytes, version: it.Version}), at+bytes
		}
		switch it.Kind {
		case rgb14Item:
			add(RGB, 6)
		case rgbInfraredItem:
			add(RGB, 6)
			add(Infrared, 2)
		case waveform14Item:
			add(Waveform, int(it.Bytes))
		default:
			for range it.Bytes {
				add(Extra, 1)
			}
		}
	}
	return layers
}

// enter switches to the models of a context, and returns the value to predict from.
// A context that is new to the chunk starts from the value before.
func (l *layer) enter(context uint32, before []byte) []byte {
	l.context = context
	switch {
	case l.predictors[context] == nil:
		l.predictors[context], l.lasts[context] = l.predictor(), slices.Clone(before)
	case l.version == 3: // which takes the new context's models, but the old one's value
		return before
	}
	return l.lasts[context]
}

func (l *layer) predictor() predictor {
	switch l.field {
	case RGB:
		return new(rgb)
	case Infrared:
		return new(infrared)
	case Waveform:
		return new(waveform)
	}
	return make(extra, 1)
}

func (l *layer) decode(record []byte, context uint32) {
	last := l.lasts[l.context]
	if context != l.context {
		last = l.enter(context, last)
	}
	l.predictors[context].decode(&l.coder, last)
	copy(record[l.at:], last)
}

// layeredChunk decodes a chunk that has a stream for each field.
type layeredChunk struct {
	first []byte
	point point14
	// used are the layers that are wanted and not empty, and others those that are not the point's own.
	used, others []*layer
	// version is that of the point's own layers.
	version uint16
}

// startLayered takes the rest of a chunk from the input. It also returns the count of points that the chunk states.
func (d *Decoder) startLayered() (_ *layeredChunk, points int, err error) {
	d.layers = d.format.appendLayers(d.layers[:0])
	layers := d.layers
	head, ok := d.in.take(int64(4 + 4*len(layers)))
	if !ok {
		return nil, 0, errShort
	}
	head = slices.Clone(head) // The count of points, and then each layer's size.
	var total int64
	for i := range layers {
		total += int64(le.Uint32(head[4+4*i:]))
	}
	data, ok := d.in.take(total)
	if !ok {
		return nil, 0, errShort
	}
	p := &layeredChunk{first: d.first, version: d.format.items[0].Version}
	p.point.enter(uint32(d.first[flags14At]>>channelShift&3), d.first)
	for i := range layers {
		l, size := &layers[i], le.Uint32(head[4+4*i:])
		l.coder.data, data = data[:size], data[size:]
		if i != xyLayer && (size == 0 || d.want&l.field == 0) {
			continue
		}
		l.coder.start(&d.models)
		if p.used = append(p.used, l); i < pointLayers {
			p.point.coders[i] = &l.coder
		} else {
			p.others = append(p.others, l)
			l.enter(p.point.current, d.first[l.at:][:l.bytes])
		}
	}
	return p, int(le.Uint32(head)), nil
}

func (p *layeredChunk) decode(records []byte) (n int, err error) {
	for record := range slices.Chunk(records, len(p.first)) {
		switched := p.point.decode(record)
		if len(record) == point14Bytes {
			continue
		}
		copy(record[point14Bytes:], p.first[point14Bytes:])
		// Version 3 tells the other layers of a channel only at the point that switches to it.
		var context uint32
		if switched || p.version > 3 {
			context = p.point.current
		}
		for _, l := range p.others {
			l.decode(record, context)
		}
	}
	return len(records), p.check(func(c *coder) bool { return c.check() == nil })
}

func (p *layeredChunk) finish() error {
	return p.check(func(c *coder) bool { return c.at == len(c.data) && c.checkEnd() == nil })
}

func (p *layeredChunk) check(sound func(*coder) bool) error {
	for _, l := range p.used {
		if !sound(&l.coder) {
			return fmt.Errorf("its layer of %s is damaged", layerNames[bits.Len16(uint16(l.field))])
		}
	}
	return nil
}
