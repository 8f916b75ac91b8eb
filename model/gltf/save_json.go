package gltf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// jsonEncoder writes the structs that the loader reads, which package json cannot, as their keys
// have no tags. A field that is zero is left out, unless it is tagged write:"always". One that is
// tagged json:"-" is written like any other.
type jsonEncoder struct {
	text   []byte
	fields map[reflect.Type][]jsonField
	// extensions are the keys of all those that it has written.
	extensions map[string]bool
}

type jsonField struct {
	key               string
	always, extension bool
}

// required are the extensions without which a file would show the wrong things.
var required = []string{"EXT_mesh_gpu_instancing"}

func encodeDocument(doc *document) ([]byte, error) {
	e := &jsonEncoder{fields: map[reflect.Type][]jsonField{}, extensions: map[string]bool{}}
	if err := e.object(reflect.ValueOf(doc).Elem()); err != nil || len(e.extensions) == 0 {
		return e.text, err
	}
	// Only now is it known which there are, so they are joined on as a second object.
	lists := document{ExtensionsUsed: slices.Sorted(maps.Keys(e.extensions))}
	lists.ExtensionsRequired = slices.DeleteFunc(slices.Clone(required), func(name string) bool { return !e.extensions[name] })
	e.text = e.text[:len(e.text)-1]
	joint := len(e.text)
	err := e.object(reflect.ValueOf(lists))
	e.text[joint] = ','
	return e.text, err
}

func (e *jsonEncoder) value(v reflect.Value) error {
	kind := v.Kind()
	if v.Type() == reflect.TypeFor[json.RawMessage]() {
		kind = reflect.Invalid // which is left to package json
	}
	switch kind {
	case reflect.Pointer:
		return e.value(v.Elem())
	case reflect.Struct:
		return e.object(v)
	case reflect.Slice:
		return e.array(v)
	case reflect.Int64:
		e.text = strconv.AppendInt(e.text, v.Int(), 10)
	case reflect.Float32, reflect.Float64:
		if v.Float()*0 != 0 {
			return fmt.Errorf("%g is not finite", v.Float())
		}
		e.text = strconv.AppendFloat(e.text, v.Float(), 'g', -1, v.Type().Bits())
	default:
		text, err := json.Marshal(v.Interface())
		e.text = append(e.text, text...)
		return err
	}
	return nil
}

func (e *jsonEncoder) array(v reflect.Value) error {
	e.text = append(e.text, '[')
	for i := range v.Len() {
		if i > 0 {
			e.text = append(e.text, ',')
		}
		if err := e.value(v.Index(i)); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
	}
	e.text = append(e.text, ']')
	return nil
}

func (e *jsonEncoder) object(v reflect.Value) error {
	e.text = append(e.text, '{')
	start := len(e.text)
	for i, field := range e.fieldsOf(v.Type()) {
		member := v.Field(i)
		if !field.always && (member.IsZero() || member.Kind() == reflect.Slice && member.Len() == 0) {
			continue
		}
		if field.extension {
			e.extensions[field.key] = true
		}
		if len(e.text) > start {
			e.text = append(e.text, ',')
		}
		e.text = append(append(append(e.text, '"'), field.key...), '"', ':')
		if err := e.value(member); err != nil {
			return fmt.Errorf("%s: %w", field.key, err)
		}
	}
	e.text = append(e.text, '}')
	return nil
}

func (e *jsonEncoder) fieldsOf(t reflect.Type) []jsonField {
	fields, known := e.fields[t]
	if !known {
		for field := range t.Fields() {
			key := keyOfField(cmp.Or(strings.TrimPrefix(field.Tag.Get("json"), "-"), field.Name))
			fields = append(fields, jsonField{key, field.Tag.Get("write") == "always", slices.Contains(applied, key)})
		}
		e.fields[t] = fields
	}
	return fields
}
