package gpu

import (
	"fmt"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// object is anything that holds GPU handles.
type object interface{ Release() }

// checked returns o if the calls that made it caused no error, and otherwise
// releases it.
func checked[T object](d *driver, o T) (T, error) {
	if err := d.device.TakeError(); err != nil {
		o.Release()
		var none T
		return none, err
	}
	return o, nil
}

func releaseAll[K comparable, V object](objects map[K]V) {
	for _, o := range objects {
		o.Release()
	}
	clear(objects)
}

// table holds one context's objects by ID.
type table map[frame.ID]object

// failure takes the place of an object that could not be created, so that a
// frame which uses its ID is told why, and one which releases it succeeds.
type failure struct{ cause error }

func (failure) Release() {}

// add creates the object of an unused ID. Kind and label are for errors.
func (t table) add(kind string, id frame.ID, label string, create func() (object, error)) error {
	if id == 0 || t[id] != nil {
		return fmt.Errorf("creating %s %d: the ID is zero or in use", kind, id)
	}
	o, err := create()
	if err == nil {
		t[id] = o
		return nil
	}
	if label != "" {
		err = fmt.Errorf("%s: %w", label, err)
	}
	t[id] = failure{err}
	return fmt.Errorf("creating %s %d: %w", kind, id, err)
}

// lookUp returns the object of an ID, which must be a T. Kind is for errors.
func lookUp[T object](t table, kind string, id frame.ID) (T, error) {
	found, ok := t[id].(T)
	if ok {
		return found, nil
	}
	if failed, ok := t[id].(failure); ok {
		return found, fmt.Errorf("%s %d could not be created: %w", kind, id, failed.cause)
	}
	return found, fmt.Errorf("there is no %s %d", kind, id)
}

func (t table) remove(id frame.ID) error {
	o, ok := t[id]
	if !ok {
		return fmt.Errorf("there is no object %d to release", id)
	}
	delete(t, id)
	o.Release()
	return nil
}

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
