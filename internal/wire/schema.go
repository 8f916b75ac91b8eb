package wire

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
)

// Schema lists the form of a frame, and of other types, one field to a line. Two builds
// that have the same lines understand each other.
func Schema(others ...reflect.Type) (lines []string) {
	for _, t := range append([]reflect.Type{
		reflect.TypeFor[Ref](), reflect.TypeFor[head](), reflect.TypeFor[arbiter.Plan](), reflect.TypeFor[arbiter.Assets](),
		reflect.TypeFor[wholes](), reflect.TypeFor[declaration](),
	}, others...) {
		describe(t, &lines)
	}
	for i, c := range newColumns().all {
		line := fmt.Sprintf("column %02d %s", i, describe(c.valueType(), &lines))
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// describe returns how t is written, and lists the fields of the structs in it.
func describe(t reflect.Type, lines *[]string) string {
	switch t.Kind() {
	case reflect.Struct:
		place := 0
		for field := range t.Fields() {
			if field.IsExported() {
				line := fmt.Sprintf("%s %02d %s %s", t.Name(), place, field.Name, describe(field.Type, lines))
				*lines, place = append(*lines, line), place+1
			}
		}
		return t.Name()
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
