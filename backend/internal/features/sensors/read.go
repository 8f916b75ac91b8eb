package sensors

import (
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/passes"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl64"
)

// note lists a view's camera, unless the last had the same. In a room each screen has its own.
func (s *sensor) note(v *views.RenderView, viewport image.Rectangle) {
	c := s.cameras.Uncropped(v)
	if room := s.cameras.Room; v.Viewer.Surround && room.Shown >= 0 {
		screen := room.Screens[room.Shown].Pixels
		c, viewport = c.Cropped(viewport, screen), screen
	}
	seen := arbiter.SensedView{
		Viewport: viewport, Camera: v.CameraEntity, Intrinsics: c.Intrinsics(viewport.Size()), Orthographic: c.Orthographic,
		Pose: mgl64.Mat4FromCols(c.Right.Vec4(0), c.Up.Mul(-1).Vec4(0), c.Back.Mul(-1).Vec4(0), c.Position.Vec4(1)),
	}
	if len(s.seen) == 0 || s.seen[len(s.seen)-1] != seen {
		s.seen = append(s.seen, seen)
	}
}

// read answers the requests, all but for the pixels, which the GPU adds.
func (s *sensor) read(f *frame.Frame, picture frame.Pane) {
	if s.wanted == 0 {
		return
	}
	sensed := arbiter.Sensed{Rect: picture.From.Add(s.part.Min), Views: slices.Clip(s.seen)}
	if s.wanted.Has(arbiter.SlotPlane) {
		s.census.take(&sensed, s.sources)
	}
	var pass frame.Pass
	for i, request := range s.requests {
		switch answer := &s.report.Captures[i]; {
		case request.Senses == 0:
		case picture.Texture == 0:
			answer.Failure = "sensor: the window is hidden, so there is no picture"
		case s.planes == nil:
			answer.Failure = "sensor: the frame graph has no view of the main picture that can be picked"
		default:
			*answer = arbiter.Capture{Corner: sensed.Rect.Min, Whole: s.cameras.Layout.Size, Sensed: []arbiter.Sensed{sensed}}
			pass.Reads = append(pass.Reads, frame.Read{Texture: picture.Texture, Rect: picture.From, Tag: uint64(i + 1)})
			for plane := range arbiter.Planes {
				if request.Senses.Has(plane) {
					pass.Reads = append(pass.Reads, frame.Read{Texture: s.planes.Results[plane], Rect: picture.From, Tag: uint64(i+1) + uint64(plane+1)*passes.PlaneTag})
				}
			}
		}
	}
	f.Passes = append(f.Passes, pass)
}
