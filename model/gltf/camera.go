package gltf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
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

// cameraJSON lacks aspectRatio and xmag: a view takes its viewport's shape.
type cameraJSON struct {
	Name, Type   string
	Perspective  struct{ Yfov, Znear, Zfar float64 }
	Orthographic struct{ Ymag, Znear, Zfar float64 }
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
