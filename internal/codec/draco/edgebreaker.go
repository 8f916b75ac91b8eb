package draco

import "slices"

// connectivity is the parts of an Edgebreaker stream that describe its triangles.
type connectivity struct {
	place
	vertices, triangles int
	// Each step adds a triangle, and some steps merge two vertices. The other triangles close holes.
	steps, merges int
	// lists hold the steps after the first, last first. There is one list, or one for each valence.
	lists []task[[]int32]
	// handles are sorted by their source, last first.
	handles []handle
	// closed says of each piece in turn whether a last triangle closes it.
	closed func() bool
	// seams has a stream for each attribute but the position.
	seams []flagStream
}

// handle says that a merging step joins an edge of an earlier step's triangle, as on a torus.
type handle struct {
	source, merge int32
	// corner is the one of the source's three that faces the edge.
	corner int32
}

const minValence, maxValence = 2, 7

func (d *decoder) connectivity() *connectivity {
	const standard, predictive = 0, 1
	d.part = "connectivity"
	c := &connectivity{place: d.place}
	coding := d.choice("Edgebreaker coding", 3)
	if coding == predictive {
		d.retired("predictive Edgebreaker")
	}
	d.skipOldCount()
	c.vertices, c.triangles = d.count("vertices", v2_0, maxCount), d.count("triangles", v2_0, maxCount)
	c.seams = make([]flagStream, d.uint8())
	c.steps = d.count("steps", v2_0, c.triangles)
	c.merges = d.count("merges", v2_0, c.steps)
	if c.vertices > 3*c.triangles || c.triangles > c.steps+c.steps/3 {
		d.fail("%d steps cannot make %d triangles and %d vertices", c.steps, c.triangles, c.vertices)
	}
	d.skipOldCount()
	if d.version >= v2_2 {
		c.handles = d.handles(c.steps)
	}
	var bits []byte
	if coding == standard || d.version < v2_2 {
		bits = d.block(v2_2, 8)
	}
	if coding == standard && c.steps > 8*len(bits) {
		d.fail("%d bytes cannot hold %d steps", len(bits), c.steps)
	}
	c.closed = d.closings()
	for i := range c.seams {
		c.seams[i] = d.flagStream()
	}
	if !d.afford(c.triangles, tableBytes) || !d.afford(c.vertices+c.merges, vertexBytes) {
		return nil
	}
	if coding != standard {
		c.lists = d.valenceLists(c.steps)
	} else if d.afford(c.steps, 4) {
		c.lists = append(c.lists, func() ([]int32, error) { return standardList(bits, c.steps), nil })
	}
	if d.version < v2_2 {
		c.handles = d.handles(c.steps)
		d.skipHoles()
	}
	return c
}

// skipOldCount passes a number that decoders did not need, and that 2.2 left out.
func (d *decoder) skipOldCount() {
	if d.version < v2_2 {
		d.number(v2_0, 4)
	}
}

func (d *decoder) skipHoles() {
	if d.version < v2_1 {
		for n := d.number(v2_0, 4); n > 0 && d.err == nil; n-- {
			d.number(v1_2, 4)
		}
	}
}

// handles reads them, and numbers their steps in the order of decoding, which is the encoder's reversed.
func (d *decoder) handles(steps int) (handles []handle) {
	var source, merge uint64
	for n := d.count("handles", v2_0, steps); n > 0 && d.err == nil; n-- {
		var side int
		if d.version < v1_2 {
			merge, source, side = d.fixed(4), d.fixed(4), d.uint8()
		} else {
			source += uint64(d.varint())
			merge = source - uint64(d.varint())
		}
		if source >= uint64(steps) || merge > source {
			d.fail("handle %d joins steps that do not exist", len(handles))
		}
		handles = append(handles, handle{int32(steps-1) - int32(source), int32(steps-1) - int32(merge), 2 - int32(side&1)})
	}
	if d.version >= v1_2 {
		width := 1 + int(oneIf(d.version < v2_2))
		sides := d.bytes((len(handles)*width + 7) / 8)
		for i := range handles {
			handles[i].corner -= int32(bitsAt(sides, uint(i*width), 1))
		}
	}
	return handles
}

func (d *decoder) closings() func() bool {
	if d.version >= v2_2 {
		s := d.flagStream()
		return func() bool { return s.next() == 1 }
	}
	data, read := d.block(v2_2, 8), uint(0)
	return func() bool {
		read++
		return bitsAt(data, read-1, 1) == 1
	}
}

// standardList unpacks steps that are a clear bit, or a set bit and two more.
func standardList(bits []byte, steps int) []int32 {
	list := make([]int32, max(steps-1, 0))
	const perWord = 10
	at := uint(3)
	for rest := list; len(rest) > 0; rest = rest[:max(len(rest)-perWord, 0)] {
		word := bitsAt(bits, at, 3*perWord)
		for i := len(rest) - 1; i >= max(len(rest)-perWord, 0); i-- {
			long := word & 1
			rest[i] = int32((1 + word>>1&3) & -long)
			word >>= (1 + 2*long) % 32
			at += uint(1 + 2*long)
		}
	}
	return list
}

func (d *decoder) valenceLists(steps int) []task[[]int32] {
	if d.skipOldCount(); d.version < v2_2 {
		d.choice("range of valences", 1)
	}
	lists := make([]task[[]int32], maxValence-minValence+1)
	for i := range lists {
		count := d.count("steps", v1_1, steps)
		lists[i], steps = d.numbers(count, 1), steps-count
	}
	return lists
}

// edgebreakerMesh reads the triangles, and then attributes whose values follow a walk over them.
func (d *decoder) edgebreakerMesh() (task[shape], []*column) {
	c := d.connectivity()
	if d.err != nil {
		return nil, nil
	}
	m := &edgebreaker{decoder: d, connectivity: c, cuts: make([]task[*table], len(c.seams))}
	m.surface = start(d, func() (*surface, error) { return c.build(d.ctx) })
	d.part = "attributes"
	layouts := make([]*layout, d.uint8())
	for i := range layouts {
		layouts[i] = m.layout()
	}
	if m.cuts = slices.DeleteFunc(m.cuts, func(t task[*table]) bool { return t == nil }); len(m.cuts) > 0 {
		d.afford(c.triangles, 12)
	}
	if d.err != nil {
		return nil, nil
	}
	whole := then(d, m.surface, func(s *surface) (shape, error) {
		cuts, err := all(m.cuts)
		if err != nil {
			return shape{}, err
		}
		return s.points(d.ctx, cuts)
	})
	for _, l := range layouts {
		if l.ofPoints == nil {
			l.ofPoints = then(d, l.walk, func(w *walk) ([]int32, error) { return w.ofPoints(whole) })
		}
	}
	return whole, d.columns(layouts)
}

func all[T any](tasks []task[T]) (values []T, err error) {
	values = make([]T, len(tasks))
	for i := 0; i < len(tasks) && err == nil; i++ {
		values[i], err = tasks[i]()
	}
	return values, err
}

// edgebreaker is the tasks that a mesh's attributes share.
type edgebreaker struct {
	decoder      *decoder
	connectivity *connectivity
	surface      task[*surface]
	// cuts has the surface cut along each stream of seams, or nil if an attribute has none.
	cuts []task[*table]
	// seamless has the layout of the attributes without seams, for each way to walk.
	seamless [2]*layout
}

// layout reads how the values of a group of attributes lie on the mesh.
func (m *edgebreaker) layout() *layout {
	d, c := m.decoder, m.connectivity
	seams, hasSeams, way := int(int8(d.uint8())), d.uint8() != 0, depthFirst
	if d.version >= v1_2 {
		way = d.choice("traversal", len(m.seamless))
	}
	if seams >= len(m.cuts) || hasSeams && (seams < 0 || m.cuts[seams] != nil) {
		d.fail("a group asks for the seams numbered %d, which are missing or taken", seams)
	}
	if !hasSeams && d.err == nil {
		if m.seamless[way] == nil {
			m.seamless[way] = &layout{count: ready(c.vertices), walk: then(d, m.surface, func(s *surface) (*walk, error) { return s.walk(d.ctx, way) })}
		}
		return m.seamless[way]
	}
	if !d.afford(c.triangles, tableBytes) {
		return nil
	}
	cut := start(d, func() (*table, error) {
		edges := seamEdges(&c.seams[seams], 3*c.triangles)
		s, err := m.surface()
		if err != nil {
			return nil, err
		}
		return s.cut(edges, d.version < v2_1), nil
	})
	m.cuts[seams] = cut
	return &layout{
		count: then(d, cut, func(t *table) (int, error) { return len(t.open), nil }),
		walk:  then(d, cut, func(t *table) (*walk, error) { return t.walk(d.ctx, way) }),
	}
}
