package link

import (
	"cmp"
	"image"
	"math"

	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/go-gl/mathgl/mgl64"
)

// Head is the viewer's, in the room.
type Head struct {
	Position mgl64.Vec3
	// Right is a unit vector, towards the right eye.
	Right mgl64.Vec3
}

// Layout is a wall's screens in a picture of some size.
type Layout struct {
	Wall  *wall.Wall
	Size  image.Point
	Parts []image.Rectangle

	screens    []camera.Screen
	halfHeight float64
}

// Fit returns the layout at a size, which is l itself if it has that.
func (l *Layout) Fit(size image.Point) *Layout {
	if l.Size == size && l.Parts != nil {
		return l
	}
	l = &Layout{Wall: l.Wall, Size: size, Parts: l.Wall.Layout(size)}
	for i, s := range l.Wall.Screens {
		if l.Wall.Viewer == nil {
			break
		}
		screen := camera.Screen{Corner: s.UpperLeft.Sub(l.Wall.Viewer.Position), Across: s.LowerRight.Sub(s.LowerLeft), Down: s.LowerLeft.Sub(s.UpperLeft), Pixels: l.Parts[i]}
		distance := math.Abs(screen.Corner.Dot(screen.Across.Cross(screen.Down).Normalize()))
		// The screen whose pixels look smallest sets the detail for all.
		if half := screen.Down.Len() * float64(size.Y) / float64(max(screen.Pixels.Dy(), 1)) / distance / 2; i == 0 || half < l.halfHeight {
			l.halfHeight = half
		}
		l.screens = append(l.screens, screen)
	}
	return l
}

// Room returns what a backend needs to draw one screen, or none for -1. Side is -1 for the
// left eye, 1 for the right and 0 for neither. It is nil for a wall with no viewer.
func (l *Layout) Room(head Head, screen int, side float64) *camera.Room {
	const usualSeparation = 0.064
	v := l.Wall.Viewer
	if v == nil {
		return nil
	}
	at := head.Position.Sub(v.Position)
	eye := at.Add(head.Right.Mul(side * cmp.Or(v.EyeSeparation, usualSeparation) / 2))
	return &camera.Room{Screens: l.screens, Shown: screen, Head: at, Eye: eye, HalfHeight: l.halfHeight}
}
