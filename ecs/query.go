package ecs

import (
	"fmt"
	"iter"
	"slices"
	"sync"
)

// Filter narrows a query. Make one with [With] or [Without].
type Filter struct {
	component func(*World) *component
	excluded  bool
}

// With keeps only entities that have a T, without giving access to it.
func With[T any]() Filter { return Filter{component: register[T]} }

// Without keeps only entities that have no T.
func Without[T any]() Filter { return Filter{component: register[T], excluded: true} }

// query is the untyped core of Query to Query4.
type query struct {
	world              *World
	columns            *bundle
	required, excluded []*component

	mu       sync.Mutex // Parallel bodies may share a nested query
	matched  []*table
	examined int // how many of the world's tables have been tested
}

func newQuery(w *World, filters []Filter, columns ...*component) *query {
	q := &query{world: w, columns: w.bundleOf(columns...), required: columns}
	for _, f := range filters {
		switch {
		case f.component == nil:
			panic("ecs: the zero Filter means nothing; make one with With or Without")
		case f.excluded:
			q.excluded = append(q.excluded, f.component(w))
		default:
			q.required = append(q.required, f.component(w))
		}
	}
	for _, c := range q.excluded {
		if slices.Contains(q.required, c) {
			panic(fmt.Sprintf("ecs: the query both needs and excludes %v; drop one or the other", c.typ))
		}
	}
	return q
}

func (q *query) matches(t *table) bool {
	present := func(c *component) bool { return c.column(t.id) != nil }
	absent := func(c *component) bool { return !present(c) }
	return !slices.ContainsFunc(q.required, absent) && !slices.ContainsFunc(q.excluded, present)
}

// tables returns the matching tables, empty or not, in creation order.
func (q *query) tables() []*table {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range q.world.tables[q.examined:] {
		if q.matches(t) {
			q.matched = append(q.matched, t)
		}
	}
	q.examined = len(q.world.tables)
	return q.matched
}

func (q *query) count() int {
	n := 0
	for _, t := range q.tables() {
		n += len(t.entities)
	}
	return n
}

// visit passes the matching tables to body, with the world locked.
func (q *query) visit(body func([]*table)) {
	w, tables := q.world, q.tables()
	switch {
	case w.parallel: // already locked, and workers must not touch the count
		body(tables)
	case w.checkReads:
		w.locked(func() { checkWrites(tables, q.columns, body) })
	default:
		w.locked(func() { body(tables) })
	}
}

func (q *query) each(yield func(span) bool) {
	q.visit(func(tables []*table) {
		for _, t := range tables {
			if n := len(t.entities); n > 0 && !yield(span{table: t, hi: n, queue: q.world}) {
				return
			}
		}
	})
}

// Query visits the entities that have an A and pass its filters. Make it once:
// it remembers which tables match, and notices new ones.
type Query[A any] struct{ core *query }

// NewQuery returns a Query of A.
func NewQuery[A any](w *World, filters ...Filter) *Query[A] {
	return &Query[A]{newQuery(w, filters, register[A](w))}
}

// All yields the rows of each matching table that has any, in the order the
// tables were created. The world is locked until the loop ends, however it does.
func (q *Query[A]) All() iter.Seq[Rows[A]] {
	return func(yield func(Rows[A]) bool) {
		q.core.each(func(s span) bool { return yield(newRows[A](s, q.core.columns)) })
	}
}

// Count returns the number of matching entities.
func (q *Query[A]) Count() int { return q.core.count() }

// Parallel calls body on the matching rows, in pieces of up to a few thousand,
// on the goroutines of s. It returns when they and what they deferred are done.
//
// The body may edit its own rows' entities, through the columns, Mut or Set.
// It may read anything that no body edits, through Get, Lookup, Has or another
// query's All. Structural changes go through [Rows.Defer].
func (q *Query[A]) Parallel(s Splitter, body func(Rows[A])) {
	q.core.parallel(s, func(piece span) { body(newRows[A](piece, q.core.columns)) })
}

// Query2 is a [Query] of two component types.
type Query2[A, B any] struct{ core *query }

// NewQuery2 returns a Query2 of two different types.
func NewQuery2[A, B any](w *World, filters ...Filter) *Query2[A, B] {
	return &Query2[A, B]{newQuery(w, filters, register[A](w), register[B](w))}
}

// All yields the rows of each matching table, as [Query.All] does.
func (q *Query2[A, B]) All() iter.Seq[Rows2[A, B]] {
	return func(yield func(Rows2[A, B]) bool) {
		q.core.each(func(s span) bool { return yield(newRows2[A, B](s, q.core.columns)) })
	}
}

// Count returns the number of matching entities.
func (q *Query2[A, B]) Count() int { return q.core.count() }

// Parallel calls body on pieces of the matching rows, as [Query.Parallel] does.
func (q *Query2[A, B]) Parallel(s Splitter, body func(Rows2[A, B])) {
	q.core.parallel(s, func(piece span) { body(newRows2[A, B](piece, q.core.columns)) })
}

// Query3 is a [Query] of three component types.
type Query3[A, B, C any] struct{ core *query }

// NewQuery3 returns a Query3 of three different types.
func NewQuery3[A, B, C any](w *World, filters ...Filter) *Query3[A, B, C] {
	return &Query3[A, B, C]{newQuery(w, filters, register[A](w), register[B](w), register[C](w))}
}

// All yields the rows of each matching table, as [Query.All] does.
func (q *Query3[A, B, C]) All() iter.Seq[Rows3[A, B, C]] {
	return func(yield func(Rows3[A, B, C]) bool) {
		q.core.each(func(s span) bool { return yield(newRows3[A, B, C](s, q.core.columns)) })
	}
}

// Count returns the number of matching entities.
func (q *Query3[A, B, C]) Count() int { return q.core.count() }

// Parallel calls body on pieces of the matching rows, as [Query.Parallel] does.
func (q *Query3[A, B, C]) Parallel(s Splitter, body func(Rows3[A, B, C])) {
	q.core.parallel(s, func(piece span) { body(newRows3[A, B, C](piece, q.core.columns)) })
}

// Query4 is a [Query] of four component types.
type Query4[A, B, C, D any] struct{ core *query }

// NewQuery4 returns a Query4 of four different types.
func NewQuery4[A, B, C, D any](w *World, filters ...Filter) *Query4[A, B, C, D] {
	return &Query4[A, B, C, D]{newQuery(w, filters, register[A](w), register[B](w), register[C](w), register[D](w))}
}

// All yields the rows of each matching table, as [Query.All] does.
func (q *Query4[A, B, C, D]) All() iter.Seq[Rows4[A, B, C, D]] {
	return func(yield func(Rows4[A, B, C, D]) bool) {
		q.core.each(func(s span) bool { return yield(newRows4[A, B, C, D](s, q.core.columns)) })
	}
}

// Count returns the number of matching entities.
func (q *Query4[A, B, C, D]) Count() int { return q.core.count() }

// Parallel calls body on pieces of the matching rows, as [Query.Parallel] does.
func (q *Query4[A, B, C, D]) Parallel(s Splitter, body func(Rows4[A, B, C, D])) {
	q.core.parallel(s, func(piece span) { body(newRows4[A, B, C, D](piece, q.core.columns)) })
}
