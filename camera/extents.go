package camera

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

// subject returns what is framed, which has a point at least.
func (f *Frame) subject(scene *frontend.Scene) (all subject, err error) {
	var loose []mgl64.Vec3
	if f.Box != (asset.Bounds{}) {
		loose = inWorld(scene, f.Entity, studio.Corners(f.Box))
	} else if all, err = drawn(scene, f.Entity); err != nil {
		return nil, fmt.Errorf("camera: %w", err)
	} else {
		loose = extended(scene, f.Entity)
	}
	if len(all)+len(loose) == 0 && f.Entity != 0 {
		loose = append(loose, scene.WorldPosition(f.Entity))
	}
	if loose = slices.DeleteFunc(loose, func(p mgl64.Vec3) bool { return !finite(p) }); len(loose) > 0 {
		middle := boundsOf(loose).Center()
		once := newShape(narrow(loose, middle), 1)
		once.add(new(mgl64.Translate3D(middle.Elem())))
		if len(once.copies) > 0 {
			all = append(all, once)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("camera: there is nothing to frame")
	}
	return all, nil
}

// inWorld takes points there, in place, from the space of an entity, which may be zero.
func inWorld(scene *frontend.Scene, e ecs.Entity, points []mgl64.Vec3) []mgl64.Vec3 {
	if e != 0 {
		world := scene.WorldMatrix(e)
		for i, p := range points {
			points[i] = mgl64.TransformCoordinate(p, world)
		}
	}
	return points
}

// extended returns the outline of what extensions draw for an entity and its descendants, or for any.
func extended(scene *frontend.Scene, root ecs.Entity) (points []mgl64.Vec3) {
	for e, extent := range extents(scene) {
		if root == 0 || within(scene, e, root) {
			points = append(points, inWorld(scene, e, outlineOf(extent))...)
		}
	}
	return points
}

// within reports whether an entity is root or one of its descendants.
func within(scene *frontend.Scene, e, root ecs.Entity) bool {
	for e != 0 && e != root {
		e = scene.Parent(e)
	}
	return e != 0
}

// extents yields those that are not hidden, such as terrains'.
func extents(scene *frontend.Scene) iter.Seq2[ecs.Entity, components.Extent] {
	return func(yield func(ecs.Entity, components.Extent) bool) {
		for rows := range ecs.NewQuery[components.Extent](scene.World()).All() {
			for i, e := range rows.Entities {
				if !scene.Hidden(e) && !yield(e, rows.A.Read()[i]) {
					return
				}
			}
		}
	}
}

// outlineOf returns the corners of an extent or, for a planet, points spread over its ball.
func outlineOf(extent components.Extent) (points []mgl64.Vec3) {
	const count, goldenAngle = 4096, 2.399963229728653
	if extent.Core <= 0 {
		return studio.Corners(extent.Bounds)
	}
	for i := range count {
		y := 1 - (2*float64(i)+1)/count
		x, z := math.Sincos(goldenAngle * float64(i))
		ring := math.Sqrt(1 - y*y)
		points = append(points, extent.Bounds.Center().Add(mgl64.Vec3{x * ring, y, z * ring}.Mul(extent.Bounds.Size().X()/2)))
	}
	return points
}
