package gltf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// attach gives a node one of the file's cameras or lights. One that makes no sense is left
// out with a warning, since the rest can be seen without it.
func attach[T interface{ addTo(*model.Node) error }](l *loader, node *model.Node, array string, items []T, index whole) error {
	if err := checkIndex(array, index, len(items)); err != nil {
		return err
	}
	if err := items[index].addTo(node); err != nil {
		l.warn(fmt.Sprintf("%s[%d] is left out: %v", array, index, err))
	}
	return nil
}

// cameraJSON reads neither aspectRatio nor xmag: a view takes its viewport's shape.
type cameraJSON struct {
	Name, Type   string
	Perspective  struct{ Yfov, Znear, Zfar float64 }
	Orthographic struct {
		Xmag              float64 `json:"-"`
		Ymag, Znear, Zfar float64 `write:"always"`
	}
}

func (j cameraJSON) addTo(node *model.Node) error {
	node.Name = cmp.Or(node.Name, j.Name)
	var c components.Camera
	switch p, o := j.Perspective, j.Orthographic; {
	case j.Type == "perspective" && p.Yfov > 0 && p.Yfov < math.Pi:
		c = components.Camera{FOV: p.Yfov, Near: p.Znear, Far: p.Zfar}
	case j.Type == "orthographic" && o.Ymag != 0:
		c = components.Camera{Orthographic: true, Height: 2 * math.Abs(o.Ymag), Near: o.Znear, Far: o.Zfar}
	default:
		return fmt.Errorf("it is neither perspective with a yfov between 0 and π, nor orthographic with a ymag (its type is %.16q)", j.Type)
	}
	if c.Near < 0 || c.Far != 0 && c.Far <= c.Near {
		return fmt.Errorf("znear is %g and zfar %g, want 0 ≤ znear < zfar", c.Near, c.Far)
	}
	node.Camera = &c
	return nil
}

// lightJSON is one light of KHR_lights_punctual.
type lightJSON struct {
	Type      string
	Color     []float32
	Intensity *float32
	Range     float64
	Spot      struct {
		InnerConeAngle float64
		OuterConeAngle *float64
	}
}

func (j lightJSON) addTo(node *model.Node) error {
	rgb, strength := [3]float32{1, 1, 1}, valueOr(j.Intensity, 1)
	if err := fill("color", rgb[:], j.Color); err != nil {
		return err
	}
	if min(rgb[0], rgb[1], rgb[2], strength) < 0 || j.Range < 0 {
		return fmt.Errorf("its color %v, intensity %g and range %g must not be negative", rgb, strength, j.Range)
	}
	if strength == 0 { // which in a component would mean the default
		rgb, strength = [3]float32{}, 1
	}
	color := asset.RGB(rgb[0], rgb[1], rgb[2])
	switch j.Type {
	case "directional":
		node.DirectionalLight = &components.DirectionalLight{Direction: mgl64.Vec3{0, 0, -1}, Color: color, Lux: strength}
	case "point":
		node.PointLight = &components.PointLight{Color: color, Candela: strength, Range: j.Range}
	case "spot":
		// Exporters round π/2 up, and give a hard edge as equal angles.
		outer := min(valueOr(j.Spot.OuterConeAngle, math.Pi/4), math.Pi/2)
		if outer <= 0 {
			return fmt.Errorf("outerConeAngle is %g, want more than 0", outer)
		}
		inner := mgl64.Clamp(j.Spot.InnerConeAngle, 0, outer)
		node.SpotLight = &components.SpotLight{Color: color, Candela: strength, Range: j.Range, Inner: inner, Outer: outer}
	default:
		return fmt.Errorf("type %.16q does not exist", j.Type)
	}
	return nil
}
