package backend

import (
	"image"
	"math"

	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl64"
)

// Room is a wall's screens around a viewer, in metres in the camera's space. It takes
// the place of the lens of each perspective view that fills the picture.
type Room struct {
	Screens []Screen
	// Shown is the place of the screen that is drawn, or -1 where frames are only picked from.
	Shown int
	// Head is the same for every screen, and Eye is off it in stereo.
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

// inRoom reports whether the room's screens are a camera's lens in this viewport of a target.
func (b *Backend) inRoom(camera *eye, target string, viewport plan.Rect) bool {
	options := b.targetOptions[target]
	return b.request.Room != nil && !camera.orthographic && options.followsPicture() && viewport == plan.Rect{Width: 1, Height: 1}
}

// toWorld turns a direction in the eye's own space into one in the world.
func (e *eye) toWorld(v mgl64.Vec3) mgl64.Vec3 {
	return e.right.Mul(v[0]).Add(e.up.Mul(v[1])).Add(e.back.Mul(v[2]))
}

// viewer returns what every screen chooses detail and shadows for.
func (r *Room) viewer(camera eye) eye {
	camera.halfWidth, camera.halfHeight = r.HalfHeight*camera.halfWidth/camera.halfHeight, r.HalfHeight
	camera.position, camera.surround = camera.position.Add(camera.toWorld(r.Head)), true
	return camera
}

// through returns the eye whose picture, of this size, lies in a screen's plane and has
// the screen where its Pixels are. A crop of that is the screen's off-axis projection.
func (r *Room) through(s *Screen, viewer *eye, size image.Point) eye {
	right, up := s.Across.Normalize(), s.Down.Normalize().Mul(-1)
	back, corner := right.Cross(up), s.Corner.Sub(r.Eye)
	distance := max(-corner.Dot(back), nearestToScreen)
	// These are a pixel's sides, at a distance of one metre.
	width, height := s.Across.Len()/distance/float64(s.Pixels.Dx()), s.Down.Len()/distance/float64(s.Pixels.Dy())
	e := eye{
		position: viewer.position.Add(viewer.toWorld(r.Eye.Sub(r.Head))), near: viewer.near, far: viewer.far,
		right: viewer.toWorld(right), up: viewer.toWorld(up), back: viewer.toWorld(back),
		halfWidth: width * float64(size.X) / 2, halfHeight: height * float64(size.Y) / 2,
	}
	e.shiftX = corner.Dot(right)/distance - width*float64(s.Pixels.Min.X) + e.halfWidth
	e.shiftY = corner.Dot(up)/distance + height*float64(s.Pixels.Min.Y) - e.halfHeight
	return e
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

// nearest returns the screen at a point of the picture, or else the one closest to it.
func (r *Room) nearest(x, y float64) (found *Screen) {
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

// lensAt returns the eye that sees all of a view, as it does at one point.
func (b *Backend) lensAt(v *view, x, y float64) eye {
	if room := b.request.Room; v.viewer.surround {
		return room.through(room.nearest(x, y), &v.viewer, b.windowSize(""))
	}
	return v.viewer
}
