package asset

import (
	"slices"
	"sync"
)

// watched is an asset's current value, and who to tell when it changes.
type watched[T any] struct {
	mu    sync.Mutex
	value T
	// watchers is replaced, never changed, so that it can be walked without the lock.
	watchers []*func()
}

func (w *watched[T]) get() T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.value
}

func (w *watched[T]) set(value T) { w.update(func(T) T { return value }) }

func (w *watched[T]) update(next func(T) T) {
	_ = w.try(func(value *T) error {
		*value = next(*value)
		return nil
	})
}

// locked gives access to the value without telling the watchers.
func (w *watched[T]) locked(use func(*T)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	use(&w.value)
}

// try tells the watchers, unless the change fails.
func (w *watched[T]) try(change func(*T) error) error {
	w.mu.Lock()
	if err := change(&w.value); err != nil {
		w.mu.Unlock()
		return err
	}
	watchers := w.watchers
	w.mu.Unlock()
	for _, changed := range watchers {
		(*changed)()
	}
	return nil
}

func (w *watched[T]) watch(changed func()) (stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watchers = append(slices.Clip(w.watchers), &changed)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.watchers = slices.DeleteFunc(slices.Clone(w.watchers), func(other *func()) bool { return other == &changed })
	}
}
