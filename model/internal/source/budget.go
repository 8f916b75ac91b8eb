package source

import "fmt"

// Budget bounds the memory made from a model's files by the bytes read from them, so that
// a large model is allowed to be large and a small one is not.
type Budget struct {
	source            *Source
	what              string
	base, each, spent int64
}

// Budget allows a base, and more for each byte read so far, unless the caller has asked for less.
func (s *Source) Budget(what string, base, each int64) *Budget {
	return &Budget{source: s, what: what, base: base, each: each}
}

// Spend takes count items of a size in bytes, or says that there is no room.
func (b *Budget) Spend(count, size int64) error {
	limit := min(b.base+b.each*b.source.done, b.source.maxBytes)
	if count > (limit-b.spent)/size {
		return fmt.Errorf("%s would pass the limit of %d bytes for %d of input", b.what, limit, b.source.done)
	}
	b.spent += count * size
	return nil
}
