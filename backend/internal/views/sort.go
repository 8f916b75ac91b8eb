package views

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/jobs"
)

// Each calls a function for the views that have something to draw, in parallel if they have much.
func Each(pool *jobs.Pool, all []*RenderView, call func(*RenderView)) {
	// Waking a worker takes longer than going through this many items does.
	const fewItems = 2048
	items, busy := 0, 0
	for _, v := range all {
		if v.Visible != nil && !v.Idle {
			items, busy = items+len(v.Visible.Items), busy+1
		}
	}
	if len(all) == 0 {
		return
	}
	loop := &all[0].loop
	if loop.all, loop.call = all, call; loop.body == nil {
		loop.body = loop.run
	}
	if items < fewItems || busy < 2 {
		pool = nil
	}
	pool.For(len(all), 1, loop.body)
}

// viewLoop is the memory of [Each], so that no frame allocates.
type viewLoop struct {
	all  []*RenderView
	call func(*RenderView)
	body func(lo, hi int)
}

func (l *viewLoop) run(lo, hi int) {
	for _, v := range l.all[lo:hi] {
		if v.Visible != nil && !v.Idle {
			l.call(v)
		}
	}
}

// Sort orders the view's items, and merges neighbours of one kind into batches.
func (v *RenderView) Sort(hooks []Hooks) {
	v.countObjects()
	// Stable sorts, the last key first, leave each key's ties in the order of the next.
	for _, key := range slices.Backward(v.Step.Sort) {
		if key == plan.ByMaterial {
			v.Items = v.byMaterial(v.Items, v.tree.Drawables)
		} else {
			v.Items = v.byDistance(v.Items, v.tree, &v.Camera, key == plan.BackToFront)
		}
	}
	v.merge()
	for i := range hooks {
		if hooks[i].Sorted != nil {
			hooks[i].Sorted(v)
		}
	}
}

// Filter gives the view its items: the visible objects that pass [RenderView.Check]. Culling has
// already checked their LODs.
func (v *RenderView) Filter() {
	v.reasons = arrays.Resized(v.reasons, len(v.tree.Drawables))
	clear(v.reasons)
	kept, reasons := arrays.Resized(v.Items, len(v.Visible.Items))[:0], v.reasons
	filtered := len(v.Step.Filters)+len(v.Step.Near) > 0
	for _, item := range v.Visible.Items {
		reason := &reasons[item.Kind.Drawable()]
		if *reason == 0 {
			d := &v.tree.Drawables[item.Kind.Drawable()]
			if *reason = 1 + v.checkMaterial(d.Material, d.Mesh.Topology); *reason == 1+Drawn {
				v.Drawables = append(v.Drawables, item.Kind.Drawable())
			}
		}
		if *reason == 1+Drawn && (!filtered || v.checkEntity(item.Entity) == Drawn) {
			kept = append(kept, item)
		}
	}
	v.Items = kept
}

// countObjects must come before sorting, while the pieces of an object are together.
func (v *RenderView) countObjects() {
	if v.Counts.Objects = len(v.Items); !v.HasPieces {
		return
	}
	last, counted := rendertree.EntityObject(rendertree.None), false
	for i := range v.Items {
		item := &v.Items[i]
		if item.Object != last {
			last, counted = item.Object, false
		} else {
			v.Counts.Objects--
		}
		if item.Piece != 0 && !counted && v.tree.Drawables[item.Kind.Drawable()].Mesh.Piece(item.Piece).Level > 0 {
			counted = true
			v.Counts.Simplified++
		}
	}
}

// merge makes a batch of each run of one kind and one piece.
func (v *RenderView) merge() {
	v.slots, v.Batches = slices.Grow(v.slots, len(v.Items)), slices.Grow(v.Batches, len(v.kinds))
	for items := v.Items; len(items) > 0; {
		kind, run, pieces := items[0].Kind, 0, uint32(0)
		for ; run < len(items) && items[run].Kind == kind; run++ {
			pieces |= items[run].Piece
		}
		d := &v.tree.Drawables[kind.Drawable()]
		if run > 1 {
			v.reorder(items[:run], d, pieces)
		}
		if sidesApart := !v.OneCopy && d.Material.Traits.SidesApart(d.Mesh.Topology); kind&culling.Cut != 0 {
			v.addCutBatches(items[:run], sidesApart)
		} else {
			v.addBatches(items[:run], sidesApart)
		}
		items = items[run:]
	}
}

func (v *RenderView) addBatches(items []culling.Item, sidesApart bool) {
	slots := v.slots
	for len(items) > 0 {
		piece, first, run := items[0].Piece, len(slots), 0
		for ; run < len(items) && items[run].Piece == piece; run++ {
			if sidesApart {
				slots = append(slots, items[run].Slot|shader.BackFaces)
			}
			slots = append(slots, items[run].Slot)
		}
		v.Batches = append(v.Batches, DrawBatch{Kind: items[0].Kind, Piece: piece, Objects: uint32(run), FirstSlot: uint32(first), Slots: uint32(len(slots) - first)})
		items = items[run:]
	}
	v.slots = slots
}

// reorder puts together the items of a kind that have one piece, with the nearest first, so that the
// depth test spares the shading of what is behind them. Pieces has the bits of all their pieces.
// Nothing that culling changes has a say, so every crop breaks ties alike.
func (v *RenderView) reorder(items []culling.Item, d *rendertree.Drawable, pieces uint32) {
	// Many simple shapes cost more to sort than they can save. Depths within about a tenth keep their order.
	const simpleShape, manyShapes, depthBits = 3 * 64, 256, 11
	byDepth := v.Step.NearFirst && !v.Shadow && d.Mesh.Topology == asset.Triangles &&
		(d.Mesh.Vertices.Count >= simpleShape || d.Users() <= manyShapes && d.Material.Shading == asset.PBR && !v.tree.AnyInstances())
	if !byDepth && pieces == 0 || !v.Plain(d.Material) {
		return
	}
	s, back, width := &v.sorter, &v.Viewer.Back, bits.Len32(pieces)
	s.keys = arrays.Resized(s.keys, len(items))
	for i := range items {
		s.keys[i] = uint64(items[i].Piece)<<(64-width) | uint64(i)
	}
	if start := back.Dot(v.Viewer.Position) - v.Viewer.Near; byDepth {
		width += depthBits
		for i := range items {
			at := v.tree.RoughSphere(items[i].Object)
			depth := rendertree.Larger(start-back[0]*float64(at.X)-back[1]*float64(at.Y)-back[2]*float64(at.Z), 0)
			s.keys[i] |= uint64(math.Float32bits(float32(depth))>>(31-depthBits)) << (64 - width)
		}
	}
	s.keys, s.spare = s.radix.Sort(s.keys, width), append(s.spare[:0], items...)
	for i, key := range s.keys {
		items[i] = s.spare[uint32(key)]
	}
}

// sorter holds the memory of a view's sorts. Each is stable, and returns the items in other memory.
type sorter struct {
	spare []culling.Item
	// starts is indexed by kind, and is all zeros between sorts.
	starts []uint32
	kinds  []rankedKind
	// keys hold a distance above an item's position.
	keys  []uint64
	radix arrays.Sorter
}

// rankedKind sorts by its fields in order, which puts together the kinds that share the costlier state.
type rankedKind struct {
	shaderAndMaterial uint64
	firstUser         uint32
	kind              culling.Kind
}

// byMaterial is a counting sort of the kinds that occur.
func (s *sorter) byMaterial(items []culling.Item, drawables []rendertree.Drawable) []culling.Item {
	s.starts, s.kinds = arrays.Lengthened(s.starts, len(drawables)<<culling.KindBits), slices.Grow(s.kinds[:0], min(len(items), len(drawables)))
	starts := s.starts
	for i := range items {
		kind := items[i].Kind
		if starts[kind] == 0 {
			d := &drawables[kind.Drawable()]
			s.kinds = append(s.kinds, rankedKind{shaderRank(&d.Material.Traits)<<32 | uint64(d.Material.FirstUser), d.FirstUser, kind})
		}
		starts[kind]++
	}
	slices.SortFunc(s.kinds, func(a, b rankedKind) int {
		return cmp.Or(cmp.Compare(a.shaderAndMaterial, b.shaderAndMaterial), cmp.Compare(a.firstUser, b.firstUser), cmp.Compare(a.kind, b.kind))
	})
	var at uint32
	for _, k := range s.kinds {
		at, starts[k.kind] = at+starts[k.kind], at
	}
	sorted := arrays.Resized(s.spare, len(items))
	for _, item := range items {
		sorted[starts[item.Kind]] = item
		starts[item.Kind]++
	}
	for _, k := range s.kinds {
		starts[k.kind] = 0
	}
	s.spare = items
	return sorted
}

// shaderRank is equal for materials that are likely to share a shader. Masks come after what is
// opaque, since their discards defeat the GPU's early depth test.
func shaderRank(m *shader.Material) uint64 {
	rank := uint64(m.AlphaMode)<<2 | uint64(m.Shading)
	for _, used := range m.Maps {
		rank = rank<<1 | uint64(shader.Flag(used.Present))
	}
	return rank
}

func (s *sorter) byDistance(items []culling.Item, t *rendertree.Tree, c *camera.Camera, farthestFirst bool) []culling.Item {
	s.keys = arrays.Resized(s.keys, len(items))
	for i := range items {
		distance := c.Distance(t.Center(items[i].Object))
		if farthestFirst {
			distance = -distance
		}
		s.keys[i] = uint64(orderedBits(float32(distance)))<<32 | uint64(i)
	}
	s.keys = s.radix.Sort(s.keys, 32)
	sorted := arrays.Resized(s.spare, len(items))
	for i, key := range s.keys {
		sorted[i] = items[uint32(key)]
	}
	s.spare = items
	return sorted
}

// orderedBits returns an integer that sorts as f does.
func orderedBits(f float32) uint32 {
	bits := math.Float32bits(f)
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}
