package arbiter

// Private gives a public struct a value that is no part of its API. The struct embeds it under
// an unexported alias, and the engine's other packages reach the value with [Inside].
type Private[T any] struct{ value T }

func (p *Private[T]) private() *Private[T] { return p } //nolint:unused // Inside calls it

// Inside returns the value of the Private that a struct embeds.
func Inside[T any](owner interface{ private() *Private[T] }) *T { return &owner.private().value }

// EngineOnly keeps users from implementing an interface that embeds it, which can therefore
// grow. The engine's types embed it too, and leave it nil.
type EngineOnly interface{ engineOnly() }
