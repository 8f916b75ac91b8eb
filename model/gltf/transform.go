package gltf

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

// shearTolerance, relative to an axis's length, allows for matrices written
// with three or four digits.
const shearTolerance = 5e-3

// localTransform returns nil for a node that gives no transform.
func localTransform(n *nodeJSON, warn func(string)) (*components.Transform, error) {
	if n.Matrix != nil {
		var m mgl64.Mat4
		if err := fill("matrix", m[:], n.Matrix); err != nil {
			return nil, err
		}
		t := decompose(m)
		if !reproduces(t, m) {
			warn("its matrix shears or projects, which glTF forbids; only its position, rotation and scale are kept")
		}
		return &t, nil
	}
	if n.Translation == nil && n.Rotation == nil && n.Scale == nil {
		return nil, nil
	}
	t, xyzw := components.At(0, 0, 0), mgl64.Vec4{0, 0, 0, 1}
	err := cmp.Or(
		fill("translation", t.Position[:], n.Translation),
		fill("rotation", xyzw[:], n.Rotation),
		fill("scale", t.Scale[:], n.Scale))
	t.Rotation = mgl64.Quat{W: xyzw.W(), V: xyzw.Vec3()}.Normalize() // zero becomes no rotation
	return &t, err
}

// decompose splits a matrix into position, rotation and scale. The rotation is
// built from the longest axes, so it is a true one even if some are scaled to
// nothing, and the shortest axis takes the sign of a mirror.
func decompose(m mgl64.Mat4) components.Transform {
	columns := [3]mgl64.Vec3{m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()}
	order := []int{2, 1, 0} // among equals, it is X that mirrors
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(columns[b].Len(), columns[a].Len()) })
	long, middle, short := order[0], order[1], order[2]

	var axes [3]mgl64.Vec3
	axes[long] = across(mgl64.Vec3{}, columns[long], long)
	axes[middle] = across(axes[long], columns[middle], middle)
	axes[short] = axes[(short+1)%3].Cross(axes[(short+2)%3])

	t := components.Transform{Position: m.Col(3).Vec3()}
	t.Rotation = mgl64.Mat4ToQuat(mgl64.Mat3FromCols(axes[0], axes[1], axes[2]).Mat4()).Normalize()
	for i, axis := range axes {
		t.Scale[i] = axis.Dot(columns[i])
	}
	return t
}

// across returns the unit vector nearest to v that is square to taken. If v
// gives no such direction, this coordinate axis or the next stands in for it.
func across(taken, v mgl64.Vec3, axis int) mgl64.Vec3 {
	var rest mgl64.Vec3
	for _, try := range []mgl64.Vec3{v, mgl64.Ident3().Col(axis), mgl64.Ident3().Col((axis + 1) % 3)} {
		if rest = try.Sub(taken.Mul(try.Dot(taken))); rest.Len() > 1e-6*try.Len() {
			break
		}
	}
	return rest.Normalize()
}

func reproduces(t components.Transform, m mgl64.Mat4) bool {
	rebuilt := t.Matrix()
	for i := range 3 {
		if rebuilt.Col(i).Sub(m.Col(i)).Len() > shearTolerance*m.Col(i).Len() {
			return false
		}
	}
	return true
}
