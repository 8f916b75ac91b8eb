package targets

// WidenBy is [Layout.Widen] for an effect that looks a number of pixels away, in any step.
func (l *Layout) WidenBy(pixels int) { l.margin += pixels }

// HoldToRead is [Pool.Hold] for a feature that reads the target's depth, which must then outlast its last pass.
func (p *Pool) HoldToRead(name string, step int) *Target {
	t := p.Hold(name, step)
	t.depthRead = true
	return t
}
