package arbiter

import (
	"math"
	"slices"
	"unsafe"
)

// MaterialEdit changes some of the numbers of a material that was sent in an earlier batch.
type MaterialEdit struct {
	ID ID
	// Changed has a bit for each float of Factors that is new. The other floats are zero.
	Changed uint64
	Factors Factors
	Params  []ParamEdit
}

// ParamEdit is the new value of one of a material's own parameters.
type ParamEdit struct {
	// Index is its place in the material's Params.
	Index  int
	Floats []float32
	Int    int32
}

const factorCount = unsafe.Sizeof(Factors{}) / 4

// bitsOf lets factors be compared exactly, NaNs included.
func bitsOf(f *Factors) *[factorCount]uint32 { return (*[factorCount]uint32)(unsafe.Pointer(f)) }

// Apply changes m, but nothing that it points to, which others may share.
func (e *MaterialEdit) Apply(m *Material) {
	for i, value := range bitsOf(&e.Factors) {
		if e.Changed>>i&1 == 1 {
			bitsOf(&m.Factors)[i] = value
		}
	}
	if len(e.Params) > 0 {
		m.Params = slices.Clone(m.Params)
	}
	for _, p := range e.Params {
		m.Params[p.Index].Floats, m.Params[p.Index].Int = p.Floats, p.Int
	}
}

// Fits reports whether the edit names only numbers that m has.
func (e *MaterialEdit) Fits(m *Material) bool {
	return e.Changed>>factorCount == 0 && !slices.ContainsFunc(e.Params, func(p ParamEdit) bool {
		return p.Index < 0 || p.Index >= len(m.Params) || len(p.Floats) != len(m.Params[p.Index].Floats)
	})
}

// editBetween returns the edit that turns old into next, unless more than their numbers differ.
func editBetween(old, next *Material) (edit MaterialEdit, ok bool) {
	if !sameSettings(old, next) || !slices.Equal(old.Maps, next.Maps) ||
		!slices.EqualFunc(old.Params, next.Params, sameButForNumbers) || !slices.EqualFunc(old.Techniques, next.Techniques, sameTechnique) {
		return edit, false
	}
	edit.ID = next.ID
	for i, value := range bitsOf(&next.Factors) {
		if value != bitsOf(&old.Factors)[i] {
			edit.Changed, bitsOf(&edit.Factors)[i] = edit.Changed|1<<i, value
		}
	}
	for i, p := range next.Params {
		if !sameNumbers(old.Params[i], p) {
			edit.Params = append(edit.Params, ParamEdit{i, p.Floats, p.Int})
		}
	}
	return edit, true
}

func sameSettings(a, b *Material) bool {
	return a.ID == b.ID && a.Name == b.Name && a.Shading == b.Shading && a.AlphaMode == b.AlphaMode && a.DoubleSided == b.DoubleSided &&
		a.NoShadow == b.NoShadow && a.Billboard == b.Billboard && a.Displacement == b.Displacement && a.Thickness == b.Thickness
}

func sameButForNumbers(a, b Param) bool {
	return a.Name == b.Name && a.Level == b.Level && a.Type == b.Type && a.Attachment == b.Attachment && a.Map == b.Map && a.Buffer == b.Buffer
}

func sameNumbers(a, b Param) bool {
	return a.Int == b.Int && slices.EqualFunc(a.Floats, b.Floats, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

func sameTechnique(a, b Technique) bool {
	return slices.Equal(a.Keys, b.Keys) && slices.EqualFunc(a.Passes, b.Passes, func(a, b Pass) bool {
		return slices.Equal(a.Keys, b.Keys) && a.Shader == b.Shader && a.State == b.State &&
			slices.EqualFunc(a.Params, b.Params, func(a, b Param) bool { return sameButForNumbers(a, b) && sameNumbers(a, b) })
	})
}
