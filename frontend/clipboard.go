package frontend

import "github.com/diorama3d/diorama/ecs"

// clipboard is the resource that has the function given to OnCopy.
type clipboard struct{ put func(text string) }

// Copy puts text on the clipboard of the scene's window or, on a wall, of the node at which a key
// or a button was last pressed. With neither, it does nothing. What the user pastes arrives as a [Type] event.
func (s *Scene) Copy(text string) {
	if c := ecs.Resource[clipboard](s.world); c != nil && c.put != nil {
		c.put(text)
	}
}

// OnCopy sets the function that Copy calls, or with nil removes it. A window or a wall does that by
// itself; call it in a test, or when drawing into another toolkit's window.
func (s *Scene) OnCopy(put func(text string)) { ecs.SetResource(s.world, &clipboard{put}) }
