package scalars

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
)

// mistakes warns, once for each kind, of new drawables whose scalars cannot show.
type mistakes struct {
	tree    *rendertree.Tree
	report  *report.Report
	arrived []arbiter.ID

	warnedOfScale, warnedOfRange bool
}

func (m *mistakes) apply(b *arbiter.Batch) {
	m.arrived = m.arrived[:0]
	for i := range b.Assets.Drawables {
		m.arrived = append(m.arrived, b.Assets.Drawables[i].ID)
	}
}

func (m *mistakes) check() {
	for _, id := range m.arrived {
		if d := &m.tree.Drawables[id]; d.Users() > 0 {
			m.checkOne(d)
		}
	}
}

func (m *mistakes) checkOne(d *rendertree.Drawable) {
	values, colors := d.Mesh.Geometry.Scalars, d.Mesh.Geometry.Colors
	if in := m.tree.Instances(d.FirstUser); in != nil && len(in.Scalars) > 0 {
		values, colors = in.Scalars, in.Colors
	}
	if len(values) == 0 {
		return
	}
	switch e := m.tree.Entity(d.FirstUser); {
	case d.Material.ScaleKind() == arbiter.NoScale && len(colors) == 0 && !m.warnedOfScale:
		m.warnedOfScale = true
		m.report.Warn("the Scalars of %s do not show, since its material has no ColorScale; give it one, as by SetRange(colormap.Range(values))", m.tree.Describe(e))
	case !m.warnedOfRange && d.Material.LacksRange() && manyOutside(values, d.Material.ScaleKind() == arbiter.LogScale):
		m.warnedOfRange = true
		m.report.Warn("many Scalars of %s are outside its ColorScale's default range; call SetRange(colormap.Range(values)) on its material", m.tree.Describe(e))
	}
}

// manyOutside reports whether a quarter of a sample of the values are outside the default range.
func manyOutside(values []float32, log bool) bool {
	const most = 256
	low, high, all, outside := float32(0), float32(1), 0, 0
	if log {
		low, high = 1, 10
	}
	for run := range slices.Chunk(values, len(values)/most+1) {
		if all++; (run[0] < low || run[0] > high) && !math.IsInf(float64(run[0]), 0) {
			outside++
		}
	}
	return 4*outside > all
}
