package gltf

import (
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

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
