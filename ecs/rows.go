package ecs

// Column is one component of some adjacent rows, in step with their Entities.
// It is valid until the next structural change.
type Column[T any] struct {
	values []T
	column *column
	first  int // the table row of values[0]
}

func columnOf[T any](s span, c *component) Column[T] {
	col := c.byTable[s.table.id]
	return Column[T]{valuesOf[T](col, s.lo, s.hi), col, s.lo}
}

// Read returns the values and marks nothing. They must not be written:
// [World.CheckReads] finds code that does.
func (c Column[T]) Read() []T { return c.values }

// Write marks all these rows as changed and returns their values.
func (c Column[T]) Write() []T {
	c.column.lendRange(c.first, c.first+len(c.values))
	return c.values
}

// Mut marks row i as changed and returns a pointer to its value.
func (c Column[T]) Mut(i int) *T {
	value := &c.values[i]
	c.column.lend(uint32(c.first + i))
	return value
}

// deferrer is where rows send deferred functions: the World, or a share.
type deferrer interface{ Defer(func()) }

// span is rows lo to hi of a table: the untyped core of Rows to Rows4.
type span struct {
	table  *table
	lo, hi int
	queue  deferrer
}

func (s span) entities() []Entity { return s.table.entities[s.lo:s.hi:s.hi] }

// Rows is some adjacent rows of one table. Entities must not be written.
type Rows[A any] struct {
	Entities []Entity
	A        Column[A]
	queue    deferrer
}

func newRows[A any](s span, b *bundle) Rows[A] {
	return Rows[A]{
		Entities: s.entities(),
		A:        columnOf[A](s, b.components[0]),
		queue:    s.queue,
	}
}

// Len returns the number of rows.
func (r Rows[A]) Len() int { return len(r.Entities) }

// Defer is [World.Defer], but safe inside Parallel too. There, functions run in
// the order of their rows, whatever the number of workers.
func (r Rows[A]) Defer(fn func()) { r.queue.Defer(fn) }

// Rows2 is [Rows] with two columns.
type Rows2[A, B any] struct {
	Entities []Entity
	A        Column[A]
	B        Column[B]
	queue    deferrer
}

func newRows2[A, B any](s span, b *bundle) Rows2[A, B] {
	return Rows2[A, B]{
		Entities: s.entities(),
		A:        columnOf[A](s, b.components[0]),
		B:        columnOf[B](s, b.components[1]),
		queue:    s.queue,
	}
}

// Len returns the number of rows.
func (r Rows2[A, B]) Len() int { return len(r.Entities) }

// Defer postpones a structural change, as [Rows.Defer] does.
func (r Rows2[A, B]) Defer(fn func()) { r.queue.Defer(fn) }

// Rows3 is [Rows] with three columns.
type Rows3[A, B, C any] struct {
	Entities []Entity
	A        Column[A]
	B        Column[B]
	C        Column[C]
	queue    deferrer
}

func newRows3[A, B, C any](s span, b *bundle) Rows3[A, B, C] {
	return Rows3[A, B, C]{
		Entities: s.entities(),
		A:        columnOf[A](s, b.components[0]),
		B:        columnOf[B](s, b.components[1]),
		C:        columnOf[C](s, b.components[2]),
		queue:    s.queue,
	}
}

// Len returns the number of rows.
func (r Rows3[A, B, C]) Len() int { return len(r.Entities) }

// Defer postpones a structural change, as [Rows.Defer] does.
func (r Rows3[A, B, C]) Defer(fn func()) { r.queue.Defer(fn) }

// Rows4 is [Rows] with four columns.
type Rows4[A, B, C, D any] struct {
	Entities []Entity
	A        Column[A]
	B        Column[B]
	C        Column[C]
	D        Column[D]
	queue    deferrer
}

func newRows4[A, B, C, D any](s span, b *bundle) Rows4[A, B, C, D] {
	return Rows4[A, B, C, D]{
		Entities: s.entities(),
		A:        columnOf[A](s, b.components[0]),
		B:        columnOf[B](s, b.components[1]),
		C:        columnOf[C](s, b.components[2]),
		D:        columnOf[D](s, b.components[3]),
		queue:    s.queue,
	}
}

// Len returns the number of rows.
func (r Rows4[A, B, C, D]) Len() int { return len(r.Entities) }

// Defer postpones a structural change, as [Rows.Defer] does.
func (r Rows4[A, B, C, D]) Defer(fn func()) { r.queue.Defer(fn) }
