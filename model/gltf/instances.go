package gltf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

// transformBytes is the size of one instance.
const transformBytes = 80

// instances reads a node's EXT_mesh_gpu_instancing.
func (l *loader) instances(attributes map[string]whole) (places []components.Transform, err error) {
	for i, name := range slices.Sorted(maps.Keys(attributes)) {
		index := attributes[name]
		if err := checkIndex("accessors", index, len(l.doc.Accessors)); err != nil {
			return nil, err
		}
		count := l.doc.Accessors[index].Count
		if i == 0 {
			if err := l.geometryBudget.Spend(int64(count), transformBytes); err != nil {
				return nil, fmt.Errorf("accessors[%d]: %w", index, err)
			}
			places = slices.Repeat([]components.Transform{components.At(0, 0, 0)}, int(count))
		}
		if count != whole(len(places)) {
			return nil, fmt.Errorf("accessors[%d]: %.24s has %d elements, but the other attributes have %d", index, name, count, len(places))
		}
		if err := l.placeInstances(places, name, index); err != nil {
			return nil, err
		}
	}
	return places, nil
}

func (l *loader) placeInstances(places []components.Transform, name string, accessor whole) error {
	kind := map[string]string{"TRANSLATION": "VEC3", "ROTATION": "VEC4", "SCALE": "VEC3"}[name]
	if kind == "" {
		l.warn(fmt.Sprintf("the instance attribute %.24q is not applied", name))
		return nil
	}
	numbers, err := l.numbers(accessor, kind)
	if err != nil {
		return err
	}
	for i := range places {
		switch name {
		case "TRANSLATION":
			places[i].Position = mgl64.Vec3(numbers[3*i:])
		case "SCALE":
			places[i].Scale = mgl64.Vec3(numbers[3*i:])
		default:
			places[i].Rotation = mgl64.Quat{V: mgl64.Vec3(numbers[4*i:]), W: numbers[4*i+3]}.Normalize()
		}
	}
	return nil
}
