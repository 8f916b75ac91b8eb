package wire

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/internal/plan"
)

func (d *Decoder) checkPlan(b *arbiter.Batch) error {
	p := b.Plan
	if p == nil {
		return nil
	}
	return cmp.Or(
		each(p.Materials, func(id *arbiter.ID) error { return need(has(d.materials, *id), "the frame graph lacks a material") }),
		each(p.Steps, func(s *plan.Step) error { return d.checkStep(p, s) }),
		each(p.Targets, checkTarget),
		each(p.Shadows, checkShadows),
		each(p.Windows, func(w *plan.WindowOptions) error {
			return need(within(w.Width, 0, maxSide) && within(w.Height, 0, maxSide), "a window's size is out of range")
		}),
	)
}

func within(value, low, high int) bool { return low <= value && value <= high }

func (d *Decoder) checkStep(p *arbiter.Plan, s *plan.Step) error {
	missing := func(material int) bool { return !within(material, 0, len(p.Materials)-1) }
	ok := s.Action <= plan.TakeBuffer && !slices.ContainsFunc(s.Overrides, missing) && s.Layer >= 0
	switch s.Action {
	case plan.DrawScreen, plan.Dispatch:
		ok = ok && !missing(s.Material)
	case plan.TakeBuffer:
		ok = ok && !missing(s.Material) && has(d.materials, p.Materials[s.Material]) && len(d.materials[p.Materials[s.Material]].Params) == 1
	}
	return cmp.Or(
		need(ok, "a step of the frame graph lacks a material, or has a value out of range"),
		s.State.Validate(),
		each(s.Near, func(near *plan.Proximity) error { return d.checkEntity(&near.Entity) }),
	)
}

func checkTarget(t *plan.TargetOptions) error {
	const maxColors, maxLayers = 4, 256
	return need(len(t.Colors) <= maxColors && !slices.ContainsFunc(t.Colors, func(f plan.Format) bool { return f > plan.Float32 }) &&
		within(t.Width, 0, maxSide) && within(t.Height, 0, maxSide) && within(t.Layers, 0, maxLayers), "a target has a value out of range")
}

func checkShadows(s *plan.ShadowMaps) error {
	const maxCascades, maxLamps = 4, 32
	return need(within(s.Size, 1, maxSide) && within(s.LampSize, 1, s.Size) && within(s.Cascades, 0, maxCascades) && s.Lamps <= maxLamps && s.Lamps >= 0,
		"a shadow map has a value out of range")
}
