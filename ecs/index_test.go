package ecs

import (
	"slices"
	"testing"
)

func TestAnIndexKeepsFewRemovalsWhileItIsNotAsked(t *testing.T) {
	type label string
	w := NewWorld()
	x, kept := NewIndex[label](w), w.Spawn(label("a"))
	gone := w.Spawn(label("a"))
	for range indexPatience {
		if _, ok := x.Holders("a"); ok {
			t.Fatal("it was built for a few searches")
		}
	}
	if got, _ := x.Holders("a"); !slices.Equal(got, []Entity{kept, gone}) {
		t.Errorf("the holders are %v", got)
	}
	for range 3 * mostRemovals {
		w.Destroy(gone)
		gone = w.Spawn(label("b"))
	}
	if removals := len(x.tracker.cursor.removed); removals > mostRemovals {
		t.Errorf("it keeps %d removals", removals)
	}
	a, _ := x.Holders("a")
	if b, _ := x.Holders("b"); !slices.Equal(a, []Entity{kept}) || !slices.Equal(b, []Entity{gone}) {
		t.Errorf("the holders are %v and %v", a, b)
	}
}
