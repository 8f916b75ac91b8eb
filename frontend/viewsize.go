package frontend

import (
	"cmp"
	"image"
)

// Size returns that of the view's viewport, in pixels. It is zero while that is not known, as
// before an engine has updated the scene.
func (v *View) Size() (width, height int) {
	s := v.scene
	size := image.Pt(s.Size())
	for _, w := range s.graph.whole.Windows {
		if w.Name == v.Window {
			size = cmp.Or(s.engine.Windows[w.Name], image.Pt(w.Width, w.Height), size)
		}
	}
	for _, t := range s.graph.whole.Targets {
		if t.Name == v.Target && v.Target != v.Window && (t.Width > 0 || size.X > 0) {
			size = t.Size(size)
		}
	}
	pixels := v.step.Viewport.Pixels(size.X, size.Y)
	return pixels.Dx(), pixels.Dy()
}
