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

// Apply returns an edited copy of a material.
func (e *MaterialEdit) Apply(old *Material) *Material {
	m := new(*old)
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
	return m
}

// Fits reports whether the edit names only numbers that m has.
func (e *MaterialEdit) Fits(m *Material) bool {
	return e.Changed>>factorCount == 0 && !slices.ContainsFunc(e.Params, func(p ParamEdit) bool {
		return p.Index < 0 || p.Index >= len(m.Params) || len(p.Floats) != len(m.Params[p.Index].Floats)
	})
}

// editBetween takes materials that differ only in their numbers.
func editBetween(old, next *Material) (edit MaterialEdit) {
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
	return edit
}

// sameButForNumbers reports whether an edit can turn one material into the other.
func sameButForNumbers(a, b *Material) bool {
	return a.Name == b.Name && a.Shading == b.Shading && a.AlphaMode == b.AlphaMode && a.DoubleSided == b.DoubleSided &&
		a.NoShadow == b.NoShadow && a.Billboard == b.Billboard && a.Displacement == b.Displacement && a.Thickness == b.Thickness &&
		slices.Equal(a.Maps, b.Maps) && slices.EqualFunc(a.Params, b.Params, sameParamButForNumbers) && slices.EqualFunc(a.Techniques, b.Techniques, sameTechnique)
}

func sameParamButForNumbers(a, b Param) bool {
	return a.Name == b.Name && a.Level == b.Level && a.Type == b.Type && a.Attachment == b.Attachment && a.Map == b.Map && a.Buffer == b.Buffer
}

func sameNumbers(a, b Param) bool {
	return a.Int == b.Int && slices.EqualFunc(a.Floats, b.Floats, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

func sameTechnique(a, b Technique) bool {
	return slices.Equal(a.Keys, b.Keys) && slices.EqualFunc(a.Passes, b.Passes, func(a, b Pass) bool {
		return slices.Equal(a.Keys, b.Keys) && a.Shader == b.Shader && a.State == b.State &&
			slices.EqualFunc(a.Params, b.Params, func(a, b Param) bool { return sameParamButForNumbers(a, b) && sameNumbers(a, b) })
	})
}
