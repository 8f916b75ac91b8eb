package arbiter

import (
	"reflect"
	"unsafe"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/jobs"
)

// Column is the changes to one component. Removed comes first: an index that
// was reused is in both lists. An entity is in Entities at most once.
type Column[T any] struct {
	// Removed may name entities that the backend never saw.
	Removed  []ecs.Entity
	Entities []ecs.Entity
	Values   []T

	underuse underuse
}

// AnyColumn is a [Column] of any type. Its pointers are to values of that type.
type AnyColumn interface {
	// Parts returns its lists, and the first of its values.
	Parts() (removed, entities *[]ecs.Entity, values unsafe.Pointer)
	AppendValue(unsafe.Pointer)
	// Clear removes every row, and keeps the memory.
	Clear()
}

// Parts implements [AnyColumn].
func (c *Column[T]) Parts() (removed, entities *[]ecs.Entity, values unsafe.Pointer) {
	return &c.Removed, &c.Entities, unsafe.Pointer(unsafe.SliceData(c.Values))
}

// AppendValue implements [AnyColumn].
func (c *Column[T]) AppendValue(value unsafe.Pointer) { c.Values = append(c.Values, *(*T)(value)) }

// Clear implements [AnyColumn].
func (c *Column[T]) Clear() {
	c.Removed, c.Entities, c.Values = c.Removed[:0], c.Entities[:0], arrays.Emptied(c.Values)
}

// underuse counts the frames in a row that used little of a column's memory.
type underuse int

// shouldShrink notes one frame's rows, and reports whether the memory has been spare for long.
func (u *underuse) shouldShrink(capacity, rows int) bool {
	const frames = 120
	*u++
	if capacity <= 4*rows+pieceRows {
		*u = 0
	}
	return *u > frames
}

// reset sizes the column for n rows.
func (c *Column[T]) reset(removed []ecs.Entity, n int) {
	if n+len(removed)+cap(c.Entities)+cap(c.Removed) == 0 {
		return // Most columns of most scenes are never used.
	}
	if c.underuse.shouldShrink(cap(c.Entities)+cap(c.Removed), n+len(removed)) {
		*c = Column[T]{}
	}
	c.Removed = append(c.Removed[:0], removed...)
	c.Entities = arrays.Resized(c.Entities, n)
	c.Values = arrays.Resized(c.Values, n)
}

// A job copies at least pieceRows, and otherwise enough that each worker gets jobsEach. Large
// pieces are faster, since a copy of megabytes bypasses the cache.
const pieceRows, jobsEach = 8192, 4

// tracker is what a Source needs of every component's tracker.
type tracker interface {
	Pending() bool
	Close()
}

// packer copies one component's changes into columns.
type packer[T any] struct {
	*ecs.Tracker[T]
	into    *Column[T]
	pieces  []piece[T]
	singles []single[T]
	copy    func(lo, hi int)
}

// piece is a run of rows in the world, and where it goes in the column.
type piece[T any] struct {
	entities []ecs.Entity
	values   []T
	at       int
}

// single is a piece of one row. Such rows are mostly far apart in memory, and copying
// them in a tight loop of their own lets their cache misses overlap.
type single[T any] struct {
	entity *ecs.Entity
	value  *T
	at     int
}

func newPacker[T any](w *ecs.World) *packer[T] {
	p := &packer[T]{Tracker: ecs.NewTracker[T](w)}
	p.copy = func(lo, hi int) {
		for _, piece := range p.pieces[lo:hi] {
			copy(p.into.Entities[piece.at:], piece.entities)
			copy(p.into.Values[piece.at:], piece.values)
		}
	}
	return p
}

func (p *packer[T]) pack(into *Column[T], pool *jobs.Pool) {
	if !p.Pending() {
		into.reset(nil, 0)
		return
	}
	into.reset(p.Removed(), p.Count())
	at, share := 0, max(pieceRows, len(into.Entities)/(jobsEach*pool.Workers()))
	for entities, values := range p.Changed() {
		if len(entities) == 1 {
			p.singles = append(p.singles, single[T]{&entities[0], &values[0], at})
		} else {
			p.divide(entities, values, at, share)
		}
		at += len(entities)
	}
	for _, s := range p.singles {
		into.Entities[s.at], into.Values[s.at] = *s.entity, *s.value
	}
	p.into, p.singles = into, arrays.Emptied(p.singles)
	pool.For(len(p.pieces), max(1, len(p.pieces)*share/max(at, 1)), p.copy)
	p.into, p.pieces = nil, arrays.Emptied(p.pieces)
}

func (p *packer[T]) divide(entities []ecs.Entity, values []T, at, share int) {
	for lo := 0; lo < len(entities); lo += share {
		hi := min(lo+share, len(entities))
		p.pieces = append(p.pieces, piece[T]{entities[lo:hi], values[lo:hi], at + lo})
	}
}

func packConverted[From, T any](t *ecs.Tracker[From], into *Column[T], convert func(From) T) {
	clear(into.Values)
	if into.reset(t.Removed(), 0); !t.Pending() {
		return
	}
	for entities, values := range t.Changed() {
		into.Entities = append(into.Entities, entities...)
		for _, value := range values {
			into.Values = append(into.Values, convert(value))
		}
	}
}

// Kind describes a built-in component to code that treats them all alike, such as the encoder.
type Kind struct {
	// Number is its place in [Kinds].
	Number int
	// Type is that of its column's values, and Copy assigns one.
	Type reflect.Type
	Copy func(to, from unsafe.Pointer)
	// HoldsAssets says that its large slices are immutable, and worth storing once.
	HoldsAssets bool
	// Check refuses decoded values that no scene could have made.
	Check func(*Batch, Scope) error

	newColumn func() AnyColumn
	// track is nil for a column that the Source fills in another way.
	track func(*ecs.World) (tracker, packFunc)
}

// packFunc fills one column of a batch.
type packFunc func(*Batch, *jobs.Pool)

// Scope is what a decoded value may refer to.
type Scope interface {
	HasEntity(ecs.Entity) bool
	HasDrawable(ID) bool
}

// kinds is filled by the declarations in components.go, and never changes afterwards.
var kinds []*Kind

// Kinds lists the built-in components by number. The list must not be changed.
func Kinds() []*Kind { return kinds }

// Column returns the component's changes in a batch.
func (k *Kind) Column(b *Batch) AnyColumn {
	if b.columns == nil {
		b.makeColumns()
	}
	return b.columns[k.Number]
}

// BuiltIn is a component that crosses to the backend as values of type T.
type BuiltIn[T any] struct{ *Kind }

// In returns the component's changes in a batch. The first call on a zero Batch changes it.
func (c BuiltIn[T]) In(b *Batch) *Column[T] { return c.Column(b).(*Column[T]) }

func declare[T any](number int) BuiltIn[T] {
	if number != len(kinds) {
		panic("arbiter: number the components in order, from 0")
	}
	kinds = append(kinds, &Kind{
		Number:    number,
		Type:      reflect.TypeFor[T](),
		Copy:      func(to, from unsafe.Pointer) { *(*T)(to) = *(*T)(from) },
		Check:     func(*Batch, Scope) error { return nil },
		newColumn: func() AnyColumn { return new(Column[T]) },
	})
	return BuiltIn[T]{kinds[number]}
}

// copied declares a component that crosses as it is. What it points to must be immutable.
func copied[T any](number int) BuiltIn[T] {
	c := declare[T](number)
	c.track = func(w *ecs.World) (tracker, packFunc) {
		p := newPacker[T](w)
		return p, func(b *Batch, pool *jobs.Pool) { p.pack(c.In(b), pool) }
	}
	return c
}

// converted declares a component that must first be turned into plain data.
func converted[From, T any](number int, convert func(From) T) BuiltIn[T] {
	c := declare[T](number)
	c.track = func(w *ecs.World) (tracker, packFunc) {
		t := ecs.NewTracker[From](w)
		return t, func(b *Batch, _ *jobs.Pool) { packConverted(t, c.In(b), convert) }
	}
	return c
}

func (c BuiltIn[T]) holdingAssets() BuiltIn[T] {
	c.HoldsAssets = true
	return c
}

func (c BuiltIn[T]) checked(check func(*T, Scope) error) BuiltIn[T] {
	c.Check = func(b *Batch, scope Scope) (err error) {
		values := c.In(b).Values
		for i := 0; i < len(values) && err == nil; i++ {
			err = check(&values[i], scope)
		}
		return err
	}
	return c
}
