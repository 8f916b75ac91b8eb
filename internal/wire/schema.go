package wire

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
)

// The format holds places and numbers, never names. The schema has names so that it shows a field
// that has moved, and they stay as they first were: when renaming a type or a field, pin it here.
var (
	pinnedTypes = map[reflect.Type]string{
		reflect.TypeFor[arbiter.Drawable]():  "Look",
		reflect.TypeFor[largeAssets]():       "wholes",
		reflect.TypeFor[materialV2]():        "Material",
		reflect.TypeFor[techniqueV2]():       "Technique",
		reflect.TypeFor[passV2]():            "Pass",
		reflect.TypeFor[paramV2]():           "Param",
		reflect.TypeFor[arbiter.Material]():  "Material3",
		reflect.TypeFor[arbiter.Technique](): "Technique3",
		reflect.TypeFor[arbiter.Pass]():      "Pass3",
		reflect.TypeFor[arbiter.Param]():     "Param3",
	}
	pinnedFields = map[string]reflect.StructField{
		"Assets.Drawables": {Name: "Looks"},
		// This one is always written empty, since materials have a section of their own.
		"Assets.Materials": {Type: reflect.TypeFor[[]materialV2]()},
	}
)

// Schema lists the form of a frame, and of other types, one field to a line. Two builds
// that have the same lines understand each other.
func Schema(others ...reflect.Type) (lines []string) {
	for _, t := range append([]reflect.Type{
		reflect.TypeFor[Ref](), reflect.TypeFor[head](), reflect.TypeFor[arbiter.Plan](), reflect.TypeFor[arbiter.Assets](),
		reflect.TypeFor[largeAssets](), reflect.TypeFor[declaration](), reflect.TypeFor[materialV2](), reflect.TypeFor[arbiter.Material](),
	}, others...) {
		describe(t, &lines)
	}
	for _, kind := range arbiter.Kinds() {
		line := fmt.Sprintf("column %02d %s", kind.Number, describe(kind.Type, &lines))
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// describe returns how t is written, and lists the fields of the structs in it.
func describe(t reflect.Type, lines *[]string) string {
	switch t.Kind() {
	case reflect.Struct:
		name, place := cmp.Or(pinnedTypes[t], t.Name()), 0
		for field := range t.Fields() {
			if pinned := pinnedFields[name+"."+field.Name]; field.IsExported() {
				line := fmt.Sprintf("%s %02d %s %s", name, place, cmp.Or(pinned.Name, field.Name), describe(cmp.Or(pinned.Type, field.Type), lines))
				*lines, place = append(*lines, line), place+1
			}
		}
		return name
	case reflect.Slice:
		if flat(t.Elem()) {
			return fmt.Sprintf("[]%s of %d bytes", describe(t.Elem(), lines), t.Elem().Size())
		}
		return "[]" + describe(t.Elem(), lines)
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), describe(t.Elem(), lines))
	case reflect.Pointer:
		return "*" + describe(t.Elem(), lines)
	default:
		return t.Kind().String()
	}
}
