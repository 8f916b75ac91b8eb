package dioramatest

import (
	"slices"

	"github.com/diorama3d/diorama/frontend"
)

// Click plays a click of the left button at a pixel, for the scene's next update. A scene's
// Project gives the pixel of a point.
func Click(scene *frontend.Scene, x, y float64) {
	scene.HandleEvent(frontend.Event{Kind: frontend.PointerMove, X: x, Y: y})
	scene.HandleEvent(frontend.Event{Kind: frontend.Press, Key: frontend.MouseLeft})
	scene.HandleEvent(frontend.Event{Kind: frontend.Release, Key: frontend.MouseLeft})
}

// Type plays the typing or pasting of text, for the text field that has the focus.
func Type(scene *frontend.Scene, text string) {
	scene.HandleEvent(frontend.Event{Kind: frontend.Type, Text: text})
}

// Press plays keys going down in order, such as Shift and then Home, and all coming up again.
func Press(scene *frontend.Scene, keys ...frontend.Key) {
	for _, key := range keys {
		scene.HandleEvent(frontend.Event{Kind: frontend.Press, Key: key})
	}
	for _, key := range slices.Backward(keys) {
		scene.HandleEvent(frontend.Event{Kind: frontend.Release, Key: key})
	}
}
