package arbiter_test

import (
	"image"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
)

func TestWhatIsSensedMustFitItsPicture(t *testing.T) {
	for name, spoil := range map[string]func(*arbiter.Sensed){
		"":                 func(*arbiter.Sensed) {},
		"outside":          func(s *arbiter.Sensed) { s.Rect = s.Rect.Add(image.Pt(3, 0)) },
		"a short plane":    func(s *arbiter.Sensed) { s.Planes[arbiter.SlotPlane] = make([]byte, 15) },
		"its own ancestor": func(s *arbiter.Sensed) { s.Nodes[0].Parent = 0 },
		"no such node":     func(s *arbiter.Sensed) { s.Objects[0].Node = 1 },
		"a vast entity":    func(s *arbiter.Sensed) { s.Nodes[0].Entity = 1 << 31 },
		"a vast slot":      func(s *arbiter.Sensed) { s.Objects[0].Slot = 1 << 31 },
	} {
		s := arbiter.Sensed{Rect: image.Rect(0, 0, 2, 2), Nodes: []arbiter.SensedNode{{Parent: -1}}, Objects: []arbiter.SensedObject{{}}}
		s.Planes[arbiter.DepthPlane] = make([]byte, 16)
		if spoil(&s); (s.Check(image.Pt(4, 4)) == nil) != (name == "") {
			t.Errorf("%q gave %v", name, s.Check(image.Pt(4, 4)))
		}
	}
}
