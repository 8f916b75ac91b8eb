package skins

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/deform"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// pose is what the vertex stage needs to morph and skin one entity's mesh.
type pose struct {
	variant uint32
	// If it is morphed, vectors start with the number of targets in use and of all targets, and then
	// the index and the weight of each in use. If it is skinned, three rows follow for each joint,
	// whose matrices lead to the world's axes at origin.
	vectors []mgl32.Vec4
	origin  mgl64.Vec3
	weights []float32
	// joints has the bounds of each one's vertices, in the world.
	joints []resources.Bounds
	// collider is nil until a ray comes near.
	collider *resources.Collider
}

func (p *pose) Variant() uint32            { return p.variant }
func (p *pose) Origin() (mgl64.Vec3, bool) { return p.origin, p.variant&skinned != 0 }
func (p *pose) Len() int                   { return len(p.vectors) }

// addMorph returns how far a vertex may have moved.
func (p *pose) addMorph(weights []float32, r *reach) (moved float64) {
	p.variant, p.weights, p.vectors = morphed, weights, append(p.vectors, mgl32.Vec4{})
	for n, weight := range weights[:min(len(weights), len(r.targets))] {
		if weight != 0 {
			p.vectors = append(p.vectors, mgl32.Vec4{float32(n), weight})
			moved += math.Abs(float64(weight)) * r.targets[n]
		}
	}
	p.vectors[0] = mgl32.Vec4{float32(len(p.vectors) - 1), float32(len(r.targets))}
	return moved
}

// addJoints reports whether the skin is mirrored, going by the first joint that has vertices and is not flattened.
func (p *pose) addJoints(t *rendertree.Tree, skin *components.Skin, r *reach, moved float64) (mirrored bool) {
	handedness := 0.0
	p.variant |= skinned
	for n, own := range r.joints {
		var world affine.Matrix
		t.WorldMatrix(skin.Joints[n].Index(), &world)
		bind := affine.FromMat4(&skin.InverseBinds[n])
		if world.Mul(&world, &bind); n == 0 {
			p.origin = world.Column(3)
		}
		if handedness == 0 && own.Solid {
			handedness = world.Determinant()
		}
		own.Center[0], own.Center[1], own.Center[2] = world.Apply(own.Center.Elem())
		own.Radius = (own.Radius + moved) * world.Stretch()
		p.joints = append(p.joints, own)
		for axis := range 3 {
			row := world[4*axis:][:4]
			p.vectors = append(p.vectors, mgl32.Vec4{float32(row[0]), float32(row[1]), float32(row[2]), float32(row[3] - p.origin[axis])})
		}
	}
	return handedness < 0
}

// sphere returns one that holds the vertices of all the joints.
func (p *pose) sphere() (center mgl64.Vec3, radius float64) {
	box := asset.EmptyBounds()
	for i := range p.joints {
		if j := &p.joints[i]; j.Solid {
			corner := mgl64.Vec3{j.Radius, j.Radius, j.Radius}
			box.Extend(j.Center.Sub(corner))
			box.Extend(j.Center.Add(corner))
		}
	}
	center = box.Center()
	for i := range p.joints {
		if j := &p.joints[i]; j.Solid {
			radius = max(radius, j.Center.Sub(center).Len()+j.Radius)
		}
	}
	return center, radius
}

// Write also turns and scales the joints of an instance, since a skin's shader takes only a position from its record.
func (p *pose) Write(to []mgl32.Vec4, isInstance bool, by affine.Matrix) {
	copy(to, p.vectors)
	for rows := to[len(to)-3*len(p.joints):]; isInstance && len(rows) > 0; rows = rows[3:] {
		x, y, z := rows[0], rows[1], rows[2]
		for axis := range 3 {
			rows[axis] = x.Mul(float32(by[4*axis])).Add(y.Mul(float32(by[4*axis+1]))).Add(z.Mul(float32(by[4*axis+2])))
		}
	}
}

func (p *pose) Collider(m *resources.Mesh) *resources.Collider {
	switch own := &m.Collider; {
	case len(own.Positions) == 0 || own.Boxed && p.variant&skinned == 0:
		return own
	case p.collider != nil && (own.Boxed || !p.collider.Boxed):
	case own.Boxed:
		center, radius := p.sphere()
		center, corner := center.Sub(p.origin), mgl64.Vec3{1, 1, 1}.Mul(radius/math.Sqrt(3))
		p.collider = new(resources.BoxCollider(affine.Box{Min: affine.Narrow(center.Sub(corner)), Max: affine.Narrow(center.Add(corner))}))
	default:
		var joint func(int) *affine.Matrix
		if p.variant&skinned != 0 {
			joint = p.matrix
		}
		g := &m.Geometry
		posed := deform.Apply(asset.Geometry{Positions: g.Positions, Joints: g.Joints, Weights: g.Weights, Targets: g.Targets}, p.weights, joint)
		p.collider = new(resources.Collider{Topology: own.Topology, Positions: posed.Positions, Indices: own.Indices}.ShortLived())
	}
	return p.collider
}

// matrix returns a joint's. One past the last has too little weight for the GPU to count.
func (p *pose) matrix(joint int) *affine.Matrix {
	var m affine.Matrix
	rows := p.vectors[len(p.vectors)-3*(len(p.joints)-min(joint, len(p.joints)-1)):]
	for k := range m {
		m[k] = float64(rows[k/4][k%4])
	}
	return &m
}
