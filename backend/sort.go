package backend

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/shader"
)

// sorter sorts a view's items. Every sort is stable.
type sorter struct {
	items, spare []item
	// starts is indexed by kind, and is all zeros between sorts.
	starts []uint32
	kinds  []uint32
	// keys hold a distance above an item's position.
	keys, spareKeys []uint64
}

// byMaterial is a counting sort of the kinds that occur.
func (s *sorter) byMaterial(a *assets) {
	s.starts, s.kinds = lengthened(s.starts, len(a.looks)<<kindBits), s.kinds[:0]
	starts := s.starts
	for i := range s.items {
		kind := s.items[i].kind
		if starts[kind] == 0 {
			s.kinds = append(s.kinds, kind)
		}
		starts[kind]++
	}
	slices.SortFunc(s.kinds, a.compareKinds)
	var at uint32
	for _, kind := range s.kinds {
		at, starts[kind] = at+starts[kind], at
	}
	sorted := resized(s.spare, len(s.items))
	for _, it := range s.items {
		sorted[starts[it.kind]] = it
		starts[it.kind]++
	}
	s.items, s.spare = sorted, s.items
	for _, kind := range s.kinds {
		starts[kind] = 0
	}
}

// compareKinds puts together the kinds that share the costlier state.
func (a *assets) compareKinds(x, y uint32) int {
	lx, ly := &a.looks[lookOf(x)], &a.looks[lookOf(y)]
	return cmp.Or(
		cmp.Compare(shaderRank(&a.materials[lx.material].features), shaderRank(&a.materials[ly.material].features)),
		cmp.Compare(a.materials[lx.material].first, a.materials[ly.material].first),
		cmp.Compare(lx.first, ly.first), cmp.Compare(x, y))
}

// shaderRank is equal for materials that are likely to share a shader. Masks come
// last, since their discards defeat the GPU's early depth test.
func shaderRank(f *shader.Features) int {
	rank := int(f.AlphaMode)<<2 | int(f.Shading)
	for _, m := range f.Maps {
		if rank <<= 1; m.Present {
			rank++
		}
	}
	return rank
}

func (s *sorter) byDistance(t *tree, e *eye, farthestFirst bool) {
	s.keys = resized(s.keys, len(s.items))
	for i, it := range s.items {
		distance := e.distance(t.centerOf(it))
		if farthestFirst {
			distance = -distance
		}
		s.keys[i] = uint64(orderedBits(float32(distance)))<<32 | uint64(i)
	}
	s.sortKeys()
	sorted := resized(s.spare, len(s.items))
	for i, key := range s.keys {
		sorted[i] = s.items[uint32(key)]
	}
	s.items, s.spare = sorted, s.items
}

// orderedBits returns an integer that sorts as f does.
func orderedBits(f float32) uint32 {
	bits := math.Float32bits(f)
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// sortKeys is a radix sort of the keys' high halves. The low halves start in order.
func (s *sorter) sortKeys() {
	const digitBits, fewKeys = 11, 512
	if len(s.keys) < fewKeys {
		slices.Sort(s.keys)
		return
	}
	for shift := 32; shift < 64; shift += digitBits {
		var starts [1 << digitBits]uint32
		for _, key := range s.keys {
			starts[key>>shift%(1<<digitBits)]++
		}
		var at uint32
		for digit, count := range starts {
			at, starts[digit] = at+count, at
		}
		sorted := resized(s.spareKeys, len(s.keys))
		for _, key := range s.keys {
			digit := key >> shift % (1 << digitBits)
			sorted[starts[digit]] = key
			starts[digit]++
		}
		s.keys, s.spareKeys = sorted, s.keys
	}
}
