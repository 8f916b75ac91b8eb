package model

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/internal/lookup"
)

// Clip is tracks that play together. It never changes, so any number of entities,
// scenes and goroutines can share it. The zero Clip moves nothing.
type Clip struct {
	name     string
	duration float64
	tracks   []Track
}

// NewClip returns a clip with copies of the tracks, or the reason why one is not valid.
func NewClip(name string, tracks ...Track) (*Clip, error) {
	c := &Clip{name: name, tracks: slices.Clone(tracks)}
	for i := range c.tracks {
		t := &c.tracks[i]
		if err := t.check(); err != nil {
			return nil, fmt.Errorf("clip %.40q: track %d, of %.40q: %w", name, i, t.Target, err)
		}
		t.Times, t.Values = slices.Clone(t.Times), slices.Clone(t.Values)
		if t.Property == Rotation && t.Interpolation != Cubic {
			for q := range slices.Chunk(t.Values, 4) {
				normalize((*[4]float64)(q))
			}
		}
		c.duration = max(c.duration, t.Times[len(t.Times)-1])
	}
	return c, nil
}

// Name returns what the clip is called, which may be "".
func (c *Clip) Name() string { return c.name }

// Duration returns the seconds from zero to the clip's last key.
func (c *Clip) Duration() float64 { return c.duration }

// Tracks returns the clip's tracks, which are shared and must not be written to.
func (c *Clip) Tracks() []Track { return slices.Clip(c.tracks) }

// Clip returns the first of the model's clips with this name or, failing that, the one
// at this index, written in decimal. The error lists those that there are.
func (m *Model) Clip(nameOrIndex string) (*Clip, error) {
	var names []string
	for _, c := range m.Clips {
		names = append(names, c.name)
	}
	i, err := lookup.NameOrIndex("clip", "the model", names, nameOrIndex)
	if err != nil {
		return nil, err
	}
	return m.Clips[i], nil
}
