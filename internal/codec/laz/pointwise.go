package laz

// pointwiseChunk decodes a chunk whose fields take turns in one stream.
type pointwiseChunk struct {
	coder *coder
	last  []byte
	parts []part
}

// part is a predictor with its bytes of the last record.
type part struct {
	predictor
	field []byte
}

func (d *Decoder) startPointwise() *pointwiseChunk {
	p, rest := &pointwiseChunk{coder: &d.in, last: d.first}, d.first
	for _, it := range d.format.items {
		p.parts, rest = append(p.parts, part{it.predictor(rest), rest[:it.Bytes]}), rest[it.Bytes:]
	}
	d.in.start(&d.models)
	return p
}

func (it item) predictor(first []byte) predictor {
	switch old := it.Version == 1; {
	case it.Kind == waveformItem:
		return new(waveform)
	case it.Kind == pointItem && old:
		return new(oldPoint)
	case it.Kind == pointItem:
		return new(point)
	case it.Kind == timeItem && old:
		return new(oldClock)
	case it.Kind == timeItem:
		return new(newClock(first, true))
	case it.Kind == rgbItem && old:
		return new(oldRGB)
	case it.Kind == rgbItem:
		return new(rgb)
	case old:
		return &oldExtra{sizes: make([]*symbolModel, it.Bytes)}
	}
	return make(extra, it.Bytes)
}

func (p *pointwiseChunk) decode(records []byte) (n int, err error) {
	for c := p.coder; ; n += copy(records[n:], p.last) {
		if err := c.check(); err != nil || n == len(records) {
			return n, err
		}
		for _, part := range p.parts {
			part.decode(c, part.field)
		}
	}
}

func (p *pointwiseChunk) finish() error { return p.coder.checkEnd() }
