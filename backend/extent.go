package backend

import (
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl32"
)

// targetOptions describe a target, a window or the picture.
type targetOptions struct {
	plan.TargetOptions
	// window is the one whose size it follows, and empty for the main one.
	window string
}

// findTargets lists the plan's targets by name, with the picture as "".
func (b *Backend) findTargets() {
	// Only entities have edges to smooth.
	edges := slices.ContainsFunc(b.plan.Steps, func(s plan.Step) bool { return s.Action.Draws() && s.Target == s.Window })
	picture := plan.TargetOptions{Colors: []plan.Format{plan.SRGB8}, Antialias: b.plan.Antialias && edges}
	if b.plan.Linear {
		picture.Colors[0] = plan.Linear8
	}
	b.targetOptions = map[string]targetOptions{"": {picture, ""}}
	for _, t := range b.plan.Targets {
		options := targetOptions{TargetOptions: t}
		if i := slices.IndexFunc(b.plan.Steps, func(s plan.Step) bool { return s.Target == t.Name }); i >= 0 {
			options.window = b.plan.Steps[i].Window
		}
		b.targetOptions[t.Name] = options
	}
	for _, w := range b.plan.Windows {
		b.targetOptions[w.Name] = targetOptions{picture, w.Name}
	}
}

// windowSize returns the size of the main picture, or of another window.
func (b *Backend) windowSize(name string) image.Point {
	if size, ok := b.request.Windows[name]; ok {
		return size
	}
	for _, w := range b.plan.Windows {
		if w.Name == name {
			return image.Pt(w.Width, w.Height)
		}
	}
	return image.Pt(b.request.Width, b.request.Height)
}

// cropped reports whether only part of the picture is wanted.
func (b *Backend) cropped() bool {
	return !b.request.Crop.Empty() && b.request.Crop.Size() != image.Pt(b.request.Width, b.request.Height)
}

// drawnPart returns the pixels of the main picture that must be drawn for the
// request's crop to be right.
func (b *Backend) drawnPart() image.Rectangle {
	whole := image.Rect(0, 0, b.request.Width, b.request.Height)
	if b.request.Crop.Empty() || b.plan.CropMargin < 0 {
		return whole
	}
	part := b.request.Crop.Inset(-b.plan.CropMargin).Intersect(whole)
	// Derivatives are taken in squares of four pixels, which must be the same ones.
	part.Min = part.Min.Div(2).Mul(2)
	return part
}

// targetSize returns the size of a whole target.
func (b *Backend) targetSize(name string) image.Point {
	options := b.targetOptions[name]
	if window := b.windowSize(options.window); window.X > 0 {
		return options.Size(window)
	}
	return image.Point{}
}

// followsPicture reports whether a target is the main picture, or in proportion to it.
func (o *targetOptions) followsPicture() bool { return o.window == "" && o.Width == 0 }

// within returns the pixels of a target that go with some of the main picture's.
func (b *Backend) within(name string, picture image.Rectangle) image.Rectangle {
	size, whole, options := b.targetSize(name), b.windowSize(""), b.targetOptions[name]
	if !options.followsPicture() || picture.Size() == whole || whole.X == 0 {
		return image.Rectangle{Max: size}
	}
	return image.Rect(picture.Min.X*size.X/whole.X, picture.Min.Y*size.Y/whole.Y,
		(picture.Max.X*size.X+whole.X-1)/whole.X, (picture.Max.Y*size.Y+whole.Y-1)/whole.Y)
}

// extentOf returns the size of a target, and the part that its images hold in this frame.
func (b *Backend) extentOf(name string) (size image.Point, part image.Rectangle) {
	size, part = b.targetSize(name), b.within(name, b.drawnPart())
	if limit := b.assets.limits.TextureSize; max(part.Dx(), part.Dy()) > limit {
		b.out.problemOnce(fmt.Sprintf("the target %q was cut down to this GPU's limit of %d pixels a side", name, limit))
		size = image.Pt(min(size.X, limit), min(size.Y, limit))
		part = image.Rectangle{Max: size}
	}
	return size, part
}

// cropOf returns the offset and the scale from a target's coordinates to its images'.
func (b *Backend) cropOf(name string) mgl32.Vec4 {
	size, part := b.extentOf(name)
	return fractions(image.Rectangle{Max: size}, part)
}

// fractions returns r's corner and size as fractions of unit.
func fractions(r, unit image.Rectangle) mgl32.Vec4 {
	width, height, corner := float32(max(unit.Dx(), 1)), float32(max(unit.Dy(), 1)), r.Min.Sub(unit.Min)
	return mgl32.Vec4{float32(corner.X) / width, float32(corner.Y) / height, float32(r.Dx()) / width, float32(r.Dy()) / height}
}
