package camera

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Room is a wall's screens around a viewer, in metres in the camera's space. It takes
// the place of the lens of each perspective view that fills the picture.
type Room struct {
	Screens []Screen
	// Shown is the index of the screen that is drawn, or -1 where frames are only picked from.
	Shown int
	// Head is the same for every screen. Eye is the left or right one in stereo, and otherwise Head.
	Head, Eye mgl64.Vec3
	// HalfHeight is that of the lens whose pixels would be as dense as the wall's.
	HalfHeight float64
}

// Screen is a rectangle in the room.
type Screen struct {
	// Corner is the top left one, and Across and Down are the edges from there.
	Corner, Across, Down mgl64.Vec3
	// Pixels are its part of the picture.
	Pixels image.Rectangle
}

// nearestToScreen keeps an eye that has strayed to a screen, or through it, this far in front.
const nearestToScreen = 0.01

// Viewer returns the camera at the head, for which every screen chooses detail and shadows.
func (r *Room) Viewer(c Camera) Camera {
	c.HalfWidth, c.HalfHeight = r.HalfHeight*c.HalfWidth/c.HalfHeight, r.HalfHeight
	c.Position, c.ShiftX, c.ShiftY, c.Surround = c.Position.Add(c.toWorld(r.Head)), 0, 0, true
	return c
}

// Through returns the camera whose picture, of this size, lies in a screen's plane and has
// the screen where its Pixels are. A crop of that is the screen's off-axis projection.
func (r *Room) Through(s *Screen, viewer *Camera, size image.Point) Camera {
	right, up := s.Across.Normalize(), s.Down.Normalize().Mul(-1)
	back, corner := right.Cross(up), s.Corner.Sub(r.Eye)
	distance := max(-corner.Dot(back), nearestToScreen)
	// These are a pixel's sides, at a distance of one metre.
	width, height := s.Across.Len()/distance/float64(s.Pixels.Dx()), s.Down.Len()/distance/float64(s.Pixels.Dy())
	c := Camera{
		Position: viewer.Position.Add(viewer.toWorld(r.Eye.Sub(r.Head))), Near: viewer.Near, Far: viewer.Far,
		Right: viewer.toWorld(right), Up: viewer.toWorld(up), Back: viewer.toWorld(back),
		HalfWidth: width * float64(size.X) / 2, HalfHeight: height * float64(size.Y) / 2,
	}
	c.ShiftX = corner.Dot(right)/distance - width*float64(s.Pixels.Min.X) + c.HalfWidth
	c.ShiftY = corner.Dot(up)/distance + height*float64(s.Pixels.Min.Y) - c.HalfHeight
	return c
}

// Project returns the pixel of the picture at which the head sees a point, if any screen shows it.
func (r *Room) Project(point mgl64.Vec3) (mgl64.Vec2, bool) {
	toward := point.Sub(r.Head)
	for i := range r.Screens {
		s := &r.Screens[i]
		normal, corner := s.Across.Cross(s.Down), s.Corner.Sub(r.Head)
		reach := corner.Dot(normal) / toward.Dot(normal)
		on := toward.Mul(reach).Sub(corner)
		if x, y := on.Dot(s.Across)/s.Across.Dot(s.Across), on.Dot(s.Down)/s.Down.Dot(s.Down); reach > 0 && min(x, y) >= 0 && max(x, y) <= 1 {
			return mgl64.Vec2{float64(s.Pixels.Min.X) + x*float64(s.Pixels.Dx()), float64(s.Pixels.Min.Y) + y*float64(s.Pixels.Dy())}, true
		}
	}
	return mgl64.Vec2{}, false
}

// Nearest returns the screen at a point of the picture, or else the one closest to it.
func (r *Room) Nearest(x, y float64) (found *Screen) {
	least := math.Inf(1)
	for i := range r.Screens {
		p := r.Screens[i].Pixels
		distance := math.Hypot(max(float64(p.Min.X)-x, 0, x-float64(p.Max.X)), max(float64(p.Min.Y)-y, 0, y-float64(p.Max.Y)))
		if found == nil || distance < least {
			found, least = &r.Screens[i], distance
		}
	}
	return found
}
