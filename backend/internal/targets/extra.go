package targets

// WithExtra returns a target with the depth and the one colour image of another, and then some more colour images.
func (p *Pool) WithExtra(t, extra *Target) *Target {
	both := p.Mix(t, t)
	copy(both.Colors[1:], extra.Colors[:])
	copy(both.Results[1:], extra.Results[:])
	return both
}
