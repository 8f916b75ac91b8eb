package shader

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/internal/frame"
)

// MaxImages is how many images the features can name. A view reads up to two of them.
const MaxImages = 6

// ImageSlots says how a view binds each image, by what [Library.AddImage] returned. It does not read those with NoSlot.
type ImageSlots [MaxImages]frame.SlotKind

// AddImage names something that was drawn earlier in the frame, for the fragment stages of the views
// that a feature gives it to. Chunks ask {{.Reads "NAME"}}, and {{.Image "NAME"}} declares it as engine_NAME.
func (l *Library) AddImage(name string) int {
	if i := slices.Index(l.images, name); i >= 0 {
		return i
	}
	l.images = append(l.images, name)
	return len(l.images) - 1
}

func (l *Library) imageBinding(slots ImageSlots, image int) int {
	binding := slices.Index(l.Layout[:], frame.NoSlot)
	for _, earlier := range slots[:image] {
		binding += int(Flag(earlier != frame.NoSlot))
	}
	return binding
}

func (v *variant) Reads(name string) bool { return v.slotOf(name) != frame.NoSlot }

// Multisampled reports whether an image has four samples.
func (v *variant) Multisampled(name string) bool {
	return v.slotOf(name) == frame.FragmentMultisampledDepth
}

func (v *variant) slotOf(name string) frame.SlotKind {
	if i := slices.Index(v.library.images, name); i >= 0 {
		return v.Images[i]
	}
	return frame.NoSlot
}

// Image returns nothing unless the view reads it.
func (v *variant) Image(name string) string {
	typ := "texture_2d<f32>"
	switch v.slotOf(name) {
	case frame.NoSlot:
		return ""
	case frame.FragmentDepthTexture:
		typ = "texture_depth_2d"
	case frame.FragmentMultisampledDepth:
		typ = "texture_depth_multisampled_2d"
	default:
	}
	return fmt.Sprintf("@group(0) @binding(%d) var engine_%s: %s;", v.library.imageBinding(v.Images, slices.Index(v.library.images, name)), name, typ)
}
