package resources

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

// SetScalar gives the mask an instance's number, which wins over those of the vertices.
func (m *Mask) SetScalar(value float32) { m.scalar, m.hasScalar = value, true }

// scaled returns the alpha of a point by the material's colour scale, given that of its vertices' colours.
func (m *Mask) scaled(alpha float64, mesh *Mesh, primitive int, weights mgl64.Vec3) float64 {
	scalars := mesh.Geometry.Scalars
	if m.scale != nil && len(scalars) > 0 {
		alpha = 1
	}
	switch {
	case m.scale == nil || len(scalars) == 0 && !m.hasScalar:
		return alpha
	case m.hasScalar:
		return alpha * float64(m.scale.At(float64(m.scalar)).A)
	case m.scale.Map.Kind() == asset.Categorical:
		weights = mgl64.Vec3{1}
	}
	var sum, present float64
	for corner, weight := range weights[:mesh.Collider.Corners()] {
		if v := float64(scalars[mesh.Collider.Vertex(primitive, corner)]); weight > 0 && !math.IsNaN(v) {
			sum, present = sum+weight*v, present+weight
		}
	}
	if present < 0.5 {
		sum = math.NaN()
	}
	return float64(m.scale.At(sum / present).A)
}
