package heightfield

import (
	"sync"
	"sync/atomic"
)

const (
	cellSide = Stride + 1 + 2*Border
	// keptBits gives cells that take 12 MiB once all have been used.
	keptBits = 15
	// Only one level in keptLevels is kept, so that a new place crowds out few others.
	keptLevels = 3
)

// Cell is the patch of one cell of a mesh, as a value.
type Cell struct {
	Region
	heights [cellSide * cellSide]float32
}

// Patch returns one that shares the cell's memory.
func (c *Cell) Patch() Patch { return Patch{Region: c.Region, Heights: c.heights[:]} }

// above returns the cell of a coarser level that holds the cell r.
func (r Region) above(level int) Region {
	up := r.Level - level
	return Region{r.Face, level, r.X >> up &^ (Stride - 1), r.Y >> up &^ (Stride - 1), Stride}
}

// Cells refines single cells, and keeps the latest, since the next place asked about is
// mostly near an earlier one. Any goroutine may use it.
type Cells struct {
	layout *Layout
	slots  []cellSlot
	// Slots take their cells from kept in order, so that few places touch few pages of memory.
	kept  []Cell
	taken atomic.Int32
}

type cellSlot struct {
	sync.Mutex
	// number counts its cell from 1, and is 0 until it has one.
	number int32
	// found spares it from the next cell that wants the slot.
	found bool
}

// NewCells returns one that has kept none yet.
func (l *Layout) NewCells() *Cells {
	return &Cells{layout: l, slots: make([]cellSlot, 1<<keptBits), kept: make([]Cell, 1<<keptBits)}
}

// lock returns the one slot that may keep a cell.
func (c *Cells) lock(r Region) *cellSlot {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := (uint64(r.X)<<32 | uint64(r.Y)) * goldenRatio
	hash = (hash ^ hash>>32 ^ uint64(r.Level<<3|r.Face)) * goldenRatio
	s := &c.slots[hash>>(64-keptBits)]
	s.Lock()
	return s
}

// Find copies the cell r, or else the finest above it that is kept, and reports whether any is.
func (c *Cells) Find(r Region, into *Cell) (found bool) {
	for level := r.Level; level > c.layout.Sampled && !found; level -= keptLevels {
		wanted := r.above(level)
		s := c.lock(wanted)
		if found = s.number > 0 && c.kept[s.number-1].Region == wanted; found {
			*into, s.found = c.kept[s.number-1], true
		}
		s.Unlock()
	}
	return found
}

// Refine returns the cell r, from a patch that covers it at the Sampled level or finer, and is coarser than r.
func (c *Cells) Refine(from *Patch, r Region) Cell {
	var (
		cells [2]Cell
		wide  [cellSide * cellSide]float32
	)
	parent := *from
	for level := from.Level + 1; level <= r.Level; level++ {
		cell := &cells[level%2]
		cell.Region = r.above(level)
		patch := cell.Patch()
		c.layout.refine(&patch, &parent, wide[:])
		if parent = patch; (r.Level-level)%keptLevels == 0 {
			c.keep(cell)
		}
	}
	return cells[r.Level%2]
}

func (c *Cells) keep(cell *Cell) {
	s := c.lock(cell.Region)
	defer s.Unlock()
	if s.number == 0 {
		s.number = c.taken.Add(1)
	}
	if !s.found {
		c.kept[s.number-1] = *cell
	}
	s.found = false
}
