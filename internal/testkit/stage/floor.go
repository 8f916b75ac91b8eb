package stage

import (
	"image"
	"math"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// Floor is a matte white plane at y = 0, seen by a camera in a square picture that is not tone mapped.
type Floor struct {
	*frontend.Scene
	Lens components.Camera
	Eye  components.Transform
}

// NewFloor returns a floor with this camera, which is called "camera".
func NewFloor(lens components.Camera, eye components.Transform) Floor {
	f := Floor{frontend.NewScene(), lens.WithDefaults(), eye.WithDefaults()}
	_ = f.SetFrameGraph(Unmapped())
	f.Spawn(f.Lens, f.Eye, components.Name("camera"))
	f.Spawn(components.Drawable{Mesh: asset.Plane(1000, 1000), Material: Lambert()})
	return f
}

// FloorFromAbove looks down at a square of this side around the origin.
func FloorFromAbove(side float64) Floor {
	down := components.Transform{Position: mgl64.Vec3{0, 20, 0}, Rotation: mgl64.QuatRotate(-math.Pi/2, mgl64.Vec3{1, 0, 0})}
	return NewFloor(components.Camera{Orthographic: true, Height: side}, down)
}

// Each calls visit with the red of each pixel that shows the plane within 400 m, and its point.
func (f Floor) Each(img *image.NRGBA, visit func(at mgl64.Vec3, red uint8)) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			across := mgl64.Vec3{float64(2*x+1)/float64(img.Rect.Dx()) - 1, 1 - float64(2*y+1)/float64(img.Rect.Dy()), 0}
			from, along := f.Eye.Position, f.Eye.Rotation.Rotate(across.Mul(math.Tan(f.Lens.FOV/2)).Sub(mgl64.Vec3{0, 0, 1}))
			if f.Lens.Orthographic {
				from, along = from.Add(f.Eye.Rotation.Rotate(across.Mul(f.Lens.Height/2))), f.Eye.Front()
			}
			if at := from.Add(along.Mul(-from.Y() / along.Y())); along.Y() < 0 && at.Len() < 400 {
				visit(at, img.NRGBAAt(x, y).R)
			}
		}
	}
}

// ExpectLux checks every pixel against the light that falls on its point.
func (f Floor) ExpectLux(t testing.TB, img *image.NRGBA, lux func(mgl64.Vec3) float64) {
	t.Helper()
	wrong, lit := 0, 0
	f.Each(img, func(at mgl64.Vec3, got uint8) {
		want, _, _, _ := Grey(lux(at) / math.Pi).SRGB()
		if want > 20 && want < 255 {
			lit++
		}
		if max(got, want)-min(got, want) > 2 {
			if wrong++; wrong < 4 {
				t.Errorf("%.2f shows %d, want %d", at, got, want)
			}
		}
	})
	if lit < len(img.Pix)/4/20 {
		t.Errorf("only %d pixels should be lit, so the test says little", lit)
	}
}

// LampLux is glTF's punctual light, on a surface that faces up.
func LampLux(l components.SpotLight, place components.Transform, at mgl64.Vec3) float64 {
	offset := at.Sub(place.Position)
	lux := float64(l.Candela) / offset.LenSqr() * max(-offset.Normalize().Y(), 0)
	if l.Range > 0 {
		lux *= max(1-math.Pow(offset.Len()/l.Range, 4), 0)
	}
	if l.Outer > 0 {
		cosine := offset.Normalize().Dot(place.Front())
		lux *= math.Pow(mgl64.Clamp((cosine-math.Cos(l.Outer))/(math.Cos(l.Inner)-math.Cos(l.Outer)), 0, 1), 2)
	}
	return lux
}

// AddLamp adds a point light if the cone is zero.
func (f Floor) AddLamp(l components.SpotLight, place components.Transform) {
	if l.Outer == 0 {
		f.Spawn(components.PointLight{Candela: l.Candela, Range: l.Range, Shadows: l.Shadows, Radius: l.Radius}, place)
	} else {
		f.Spawn(l, place)
	}
}
