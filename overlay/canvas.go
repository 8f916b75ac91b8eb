package overlay

import (
	"cmp"
	"image"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

// Canvas draws shapes, images and text, with x to the right and y down. Each lies over whatever
// the overlay was asked for before it, and may reach outside the canvas. What has a coordinate
// that is not finite is not drawn. Get a canvas again in each update.
type Canvas struct {
	overlay *Overlay
	// base has no marks, and hangs where the canvas has its origin.
	base group
	size mgl64.Vec2
	// unit is the pixels to one of its coordinates.
	unit float64
}

// Box is a rectangle on a canvas. A negative size reaches the other way.
type Box struct{ X, Y, Width, Height float64 }

// ShapeStyle is how a rectangle or a line looks. The zero value is a white line, 2 pixels wide.
type ShapeStyle struct {
	// Color is that of a line or an outline, and Fill that of a rectangle's inside. With a Fill
	// and no Color there is no outline.
	Color, Fill asset.Color
	// Width is the line's, up to 2,047 once it is scaled. Unless it is positive, it is 2.
	Width float64
	// Radius rounds a rectangle's corners. Half of a square's side makes it a circle.
	Radius float64
}

// Picture returns the canvas whose coordinates are the pixels of the main picture, as
// [frontend.Scene.Project] and the pointer give them. Only widths, radii and text are scaled. In a replay
// at another size, what it drew around a thing is still around that thing.
func (o *Overlay) Picture() Canvas {
	width, height := o.scene.Size()
	return Canvas{o, group{anchor: anchor{point: mgl64.Vec3{0.5, 0.5}}, pinned: true}, mgl64.Vec2{float64(width), float64(height)}, 1}
}

// Canvas returns one of this size, with its origin at its top left corner. Its coordinates are
// scaled, as all sizes are.
func (o *Overlay) Canvas(at Place, width, height float64) Canvas {
	c := Canvas{overlay: o, size: mgl64.Vec2{width, height}, unit: o.scale()}
	c.base.anchor, c.base.offset = o.place(at, image.Pt(o.pixels(width), o.pixels(height)))
	return c
}

// PixelRatio returns what sizes are multiplied by, to give the picture's pixels.
func (o *Overlay) PixelRatio() float64 { return o.scale() }

// Measure returns the width and height that text takes, with any background, before it is scaled.
func (o *Overlay) Measure(text string, style Style) mgl64.Vec2 {
	_, size := o.caption(text, style, 0)
	return vector2(size).Mul(1 / o.scale())
}

// Bounds returns the whole canvas.
func (c Canvas) Bounds() Box { return Box{Width: c.size[0], Height: c.size[1]} }

// Text draws text with one of its points at a place. That pivot runs from 0, 0 for the text's top
// left corner to 1, 1 for its bottom right.
func (c Canvas) Text(at, pivot mgl64.Vec2, text string, style Style) {
	g, size := c.overlay.caption(text, style, pivot[0])
	g.anchor, g.offset = c.base.anchor, image.Pt(round(-pivot[0]*float64(size.X)), round(-pivot[1]*float64(size.Y)))
	if pixel := image.Pt(round(at[0]*c.unit), round(at[1]*c.unit)); c.base.pinned {
		g.pinned, g.pin = true, pixel
	} else {
		g.offset = g.offset.Add(c.base.offset).Add(pixel)
	}
	c.overlay.groups.Add(c.overlay.scene, g)
}

// Rect draws a rectangle, with its edges on whole pixels and its outline inside them.
func (c Canvas) Rect(box Box, style ShapeStyle) {
	c.add(c.shape(style, c.corners(box)))
}

// Line draws a smooth line through points, with round ends and joins. A point that is not finite
// breaks it, and a point alone is a dot.
func (c Canvas) Line(style ShapeStyle, points ...mgl64.Vec2) {
	points = slices.Clone(points)
	for i := range points {
		points[i] = c.pixel(points[i])
	}
	s := c.shape(ShapeStyle{Color: style.Color, Width: style.Width}, points)
	s.line = true
	c.add(s)
}

func (c Canvas) shape(style ShapeStyle, points []mgl64.Vec2) *shape {
	const usualWidth = 2
	if style.Fill == (asset.Color{}) {
		style.Color = cmp.Or(style.Color, asset.White())
	}
	if !(style.Width > 0) {
		style.Width = usualWidth
	}
	style.Width, style.Radius = style.Width*c.overlay.scale(), style.Radius*c.overlay.scale()
	return &shape{ShapeStyle: style, points: points}
}

func (c Canvas) add(s *shape) {
	g := c.base
	g.shape = s
	c.overlay.groups.Add(c.overlay.scene, g)
}

// pixel returns where a point is from the anchor.
func (c Canvas) pixel(point mgl64.Vec2) mgl64.Vec2 {
	return point.Mul(c.unit).Add(vector2(c.base.offset))
}

func (c Canvas) corners(b Box) []mgl64.Vec2 {
	return []mgl64.Vec2{c.pixel(mgl64.Vec2{b.X, b.Y}), c.pixel(mgl64.Vec2{b.X + b.Width, b.Y + b.Height})}
}

func vector2(p image.Point) mgl64.Vec2 { return mgl64.Vec2{float64(p.X), float64(p.Y)} }
