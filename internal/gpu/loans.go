package gpu

import "github.com/hashicorp/golang-lru/v2/simplelru"

// mostSpares is how many objects of one kind are kept after their last use, in
// case another engine or a later frame wants them.
const mostSpares = 64

// loans is a cache for objects of which there is no end, since shaders can be edited.
type loans[K comparable, V object] struct {
	all map[K]*loan[V]
	// spares are those that have no borrower.
	spares *simplelru.LRU[K, *loan[V]]
}

type loan[V object] struct {
	object    V
	borrowers int
}

func newLoans[K comparable, V object]() loans[K, V] {
	all := map[K]*loan[V]{}
	spares, _ := simplelru.NewLRU(mostSpares, func(key K, held *loan[V]) { // Only a size under 1 fails.
		if held.borrowers == 0 {
			held.object.Release()
			delete(all, key)
		}
	})
	return loans[K, V]{all, spares}
}

// borrow returns the object of a description, which lasts at least until the call of giveBack.
func (l loans[K, V]) borrow(key K, create func(K) (V, error)) (o V, giveBack func(), err error) {
	held := l.all[key]
	if held == nil {
		held = &loan[V]{}
		if held.object, err = create(key); err != nil {
			return o, nil, err
		}
		l.all[key] = held
	}
	held.borrowers++
	l.spares.Remove(key)
	return held.object, func() {
		if held.borrowers--; held.borrowers == 0 {
			l.spares.Add(key, held)
		}
	}, nil
}
