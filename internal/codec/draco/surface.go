package draco

import "context"

// The steps, which Edgebreaker's papers call C, S, L, R and E.
const (
	stepClose = iota
	stepMerge
	stepLeft
	stepRight
	stepBegin
)

// rimVertex is a vertex of a growing surface. Each one on a rim owns the open edge that leads to
// the next, so a step only relinks a list. That keeps the surface a manifold, whatever the stream holds.
type rimVertex struct {
	// edge is the corner that faces its open edge, or that last did. A merged vertex has none.
	edge int32
	// ahead is the next vertex on the rim, or the one that it was merged into.
	ahead   int32
	valence int32
}

// vertexBytes is a rimVertex, and what a surface and a walk keep for a vertex.
const vertexBytes = 44

// builder grows a surface a triangle at a time.
type builder struct {
	*connectivity
	table
	rim []rimVertex
	// active owns the edge that the next triangle goes on.
	active int32
	// waiting has the corner that faces the active edge of each piece that was set aside.
	waiting []int32
	// joins has the same for the steps that make a handle.
	joins  map[int32]int32
	merged []int32

	step      int32
	stepLists [][]int32
}

func (c *connectivity) build(ctx context.Context) (_ *surface, err error) {
	b := &builder{connectivity: c, rim: make([]rimVertex, 0, c.vertices+c.merges), step: stepBegin}
	b.vertex, b.opposite = make([]int32, 3*c.triangles), make([]int32, 3*c.triangles)
	if b.stepLists, err = all(c.lists); err != nil {
		return nil, err
	}
	if err := inOrder(ctx, c.steps, b.grow); err != nil {
		return nil, err
	}
	if err := b.closePieces(); err != nil {
		return nil, err
	}
	if made := len(b.rim) - len(b.merged); made != c.vertices {
		return nil, c.errorf("it makes %d vertices, not %d", made, c.vertices)
	}
	return b.surface(ctx)
}

func (b *builder) grow(lo, hi int) error {
	for triangle := int32(lo); triangle < int32(hi); triangle++ {
		fits := true
		switch corner := 3 * triangle; b.step {
		case stepClose:
			fits = b.closeVertex(corner)
		case stepRight:
			b.active = b.addVertex(corner+2, corner, corner+1)
		case stepLeft:
			b.addVertex(corner+1, corner+2, corner)
		case stepMerge:
			fits = b.merge(corner)
		case stepBegin:
			b.begin(corner)
		default:
			fits = false
		}
		if !fits {
			return b.misfit(triangle)
		}
		if n := len(b.handles); n > 0 && b.handles[n-1].source == triangle {
			b.noteHandles(triangle)
		}
		b.step = b.nextStep()
	}
	if len(b.rim) > b.vertices+b.merges {
		return b.errorf("it makes more than its %d vertices", b.vertices)
	}
	return nil
}

func (b *builder) misfit(triangle int32) error {
	return b.errorf("it is damaged: triangle %d does not fit those before it", triangle)
}

// nextStep takes it from the list for the valence at the far end of the active edge.
func (b *builder) nextStep() int32 {
	list := &b.stepLists[0]
	if len(b.stepLists) > 1 {
		list = &b.stepLists[min(b.rim[b.rim[b.active].ahead].valence, maxValence)-minValence]
	}
	last := len(*list) - 1
	if last < 0 {
		return none
	}
	step := (*list)[last]
	*list = (*list)[:last]
	return step
}

// begin sets the active piece aside, and starts another with a lone triangle.
func (b *builder) begin(corner int32) {
	if corner > 0 {
		b.waiting = append(b.waiting, b.rim[b.active].edge)
	}
	v := int32(len(b.rim))
	b.rim = append(b.rim, rimVertex{corner + 1, v + 2, 2}, rimVertex{corner + 2, v, 2}, rimVertex{corner, v + 1, 2})
	b.set(corner, [3]int32{v, v + 1, v + 2}, none, none)
	b.active = v + 2
}

// set adds a triangle, whose second and third corners face these.
func (b *builder) set(corner int32, vertices [3]int32, second, third int32) {
	*(*[3]int32)(b.vertex[corner:]) = vertices
	*(*[3]int32)(b.opposite[corner:]) = [3]int32{none, second, third}
}

// addVertex puts a triangle on the active edge. It takes the corners of the new vertex, and of
// the edge's owner and far end.
func (b *builder) addVertex(tip, near, far int32) int32 {
	added, owner := int32(len(b.rim)), &b.rim[b.active]
	edge, ahead := owner.edge, owner.ahead
	b.vertex[tip], b.vertex[near], b.vertex[far] = added, b.active, ahead
	b.opposite[tip], b.opposite[near], b.opposite[far], b.opposite[edge] = edge, none, none, tip
	*owner = rimVertex{far, added, owner.valence + 1}
	b.rim[ahead].valence++
	b.rim = append(b.rim, rimVertex{near, ahead, 2})
	return added
}

// closeVertex puts a triangle on the active edge and the next, which takes the vertex between them off the rim.
func (b *builder) closeVertex(corner int32) bool {
	owner := &b.rim[b.active]
	between := &b.rim[owner.ahead]
	b.set(corner, [3]int32{owner.ahead, between.ahead, b.active}, owner.edge, between.edge)
	b.opposite[owner.edge], b.opposite[between.edge] = corner+1, corner+2
	*owner = rimVertex{corner, between.ahead, owner.valence + 1}
	b.rim[between.ahead].valence++
	return between.ahead != b.active
}

// merge puts a triangle on the active edge and one that waits, and makes one vertex of the two where they meet.
func (b *builder) merge(corner int32) bool {
	edge, isHandle := b.joins[corner/3]
	if !isHandle {
		if len(b.waiting) == 0 {
			return false
		}
		edge = pop(&b.waiting)
	}
	kept, owner := b.ownerOf(edge), &b.rim[b.active]
	gone := owner.ahead
	if kept == none || kept == b.active || kept == gone {
		return false
	}
	ahead := b.rim[kept].ahead
	if ahead == b.active || b.rim[gone].ahead == kept {
		return false
	}
	b.set(corner, [3]int32{kept, ahead, b.active}, owner.edge, edge)
	b.opposite[owner.edge], b.opposite[edge] = corner+1, corner+2
	*owner = rimVertex{corner, ahead, owner.valence + 1}
	b.rim[kept] = rimVertex{b.rim[gone].edge, b.rim[gone].ahead, b.rim[kept].valence + b.rim[gone].valence}
	b.rim[gone] = rimVertex{edge: none, ahead: kept}
	b.rim[ahead].valence++
	b.merged = append(b.merged, gone)
	return true
}

// ownerOf returns the owner of the edge that a corner faces, or none if the edge is no longer open.
func (b *builder) ownerOf(corner int32) int32 {
	if b.opposite[corner] != none {
		return none
	}
	return b.survivor(b.vertex[previous(corner)])
}

// survivor returns the vertex that one has become, and shortens the way there.
func (b *builder) survivor(v int32) int32 {
	last := v
	for b.rim[last].edge == none {
		last = b.rim[last].ahead
	}
	for v != last {
		v, b.rim[v].ahead = b.rim[v].ahead, last
	}
	return last
}

func (b *builder) noteHandles(triangle int32) {
	if b.joins == nil {
		b.joins = map[int32]int32{}
	}
	for len(b.handles) > 0 && b.handles[len(b.handles)-1].source == triangle {
		h := pop(&b.handles)
		b.joins[h.merge] = 3*triangle + h.corner
	}
}

// closePieces adds the last triangle of each piece that has one.
func (b *builder) closePieces() error {
	if b.steps > 0 {
		b.waiting = append(b.waiting, b.rim[b.active].edge)
	}
	triangle := int32(b.steps)
	for len(b.waiting) > 0 {
		first := b.ownerOf(pop(&b.waiting))
		if !b.closed() {
			continue
		}
		if first == none || int(triangle) == b.triangles {
			return b.misfit(triangle)
		}
		second := b.rim[first].ahead
		third := b.rim[second].ahead
		if b.rim[third].ahead != first {
			return b.misfit(triangle)
		}
		copy(b.vertex[3*triangle:], []int32{third, first, second})
		for i, v := range [3]int32{first, second, third} {
			corner, edge := 3*triangle+int32(i), b.rim[v].edge
			b.opposite[corner], b.opposite[edge] = edge, corner
		}
		triangle++
	}
	if int(triangle) != b.triangles {
		return b.errorf("it makes %d triangles, not %d", triangle, b.triangles)
	}
	return nil
}

func pop[T any](stack *[]T) T {
	top := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return top
}
