package inspector

import (
	"cmp"
	"fmt"
	"go/token"
	"math"
	"reflect"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/overlay"
)

// selection is the entity that is described, as of the last refresh.
type selection struct {
	entity     ecs.Entity
	components []component
	verdicts   []frontend.Verdict
	// marker carries its label, so that the entity itself is left as it is.
	marker ecs.Entity
	// wandered is how far the pointer has gone since the left button went down, in pixels.
	wandered float64
}

type component struct {
	name   string
	fields [][2]string
}

// pick selects what is clicked in the picture.
func (in *Inspector) pick(input *frontend.Input) {
	const slop = 4
	s := &in.selection
	if input.Pressed(frontend.MouseLeft) {
		s.wandered = 0
	}
	if s.wandered += input.Dragged(frontend.MouseLeft).Len(); input.Released(frontend.MouseLeft) && s.wandered <= slop {
		hit, _ := in.scene.PickIn(input.Window(), input.Pointer().X(), input.Pointer().Y())
		in.Select(hit.Entity)
	}
}

// mark keeps a label on the selected entity.
func (in *Inspector) mark() {
	s, w := &in.selection, in.scene.World()
	if !in.shown || !w.Alive(s.entity) {
		if w.Alive(s.marker) {
			w.Destroy(s.marker)
		}
		return
	}
	if !w.Alive(s.marker) {
		s.marker = w.Spawn(components.Name("inspector's marker"))
	}
	ecs.Set(w, s.marker, overlay.Label{
		Text: nameOf(in.scene, s.entity), Style: overlay.Style{Background: asset.SRGB(56, 120, 210)}, Offset: in.scene.WorldPosition(s.entity), Priority: math.MaxInt,
	})
}

func (s *selection) describe(scene *frontend.Scene) {
	if s.components, s.verdicts = nil, nil; !scene.World().Alive(s.entity) {
		return
	}
	s.verdicts = scene.Explain(s.entity)
	for _, value := range scene.World().Components(s.entity) {
		if t := reflect.TypeOf(value); !enginesOwn(t) {
			s.components = append(s.components, component{t.String(), fieldsOf(reflect.ValueOf(value))})
		}
	}
}

// enginesOwn reports whether a component is one that users never name.
func enginesOwn(t reflect.Type) bool {
	const module = "github.com/diorama3d/diorama/"
	path := t.PkgPath()
	return strings.HasPrefix(path, module+"internal/") || path == module+"arbiter" || (path == module+"frontend" || path == module+"aids") && !token.IsExported(t.Name())
}

func (in *Inspector) showSelection(p *overlay.Panel) {
	s := &in.selection
	p.Text(nameOf(in.scene, s.entity))
	at := in.scene.WorldPosition(s.entity)
	p.Value("In the world", fmt.Sprintf("%.6g, %.6g, %.6g", at[0], at[1], at[2]))
	if parent := in.scene.Parent(s.entity); parent != 0 && p.Button("Up to "+nameOf(in.scene, parent)) {
		in.Select(parent)
	}
	if hidden := ecs.Has[components.Hidden](in.scene.World(), s.entity); p.Checkbox("Hidden", &hidden) {
		in.scene.SetHidden(s.entity, hidden)
	}
	for _, c := range s.components {
		p.TreeWith(overlay.TreeOptions{Open: true}, c.name, func() {
			for _, field := range c.fields {
				p.Value(field[0], field[1])
			}
		})
	}
	p.TreeWith(overlay.TreeOptions{Open: true}, "In each view", func() {
		for _, v := range s.verdicts {
			p.Value(tail(v.View), strings.TrimPrefix(v.String(), v.View+": "))
		}
	})
}

// Values are cut short, since a component may hold a million of anything.
const mostItems, mostLetters, mostDepth = 16, 200, 3

// fieldsOf returns the names and the values of a component's fields.
func fieldsOf(v reflect.Value) (fields [][2]string) {
	if v.Kind() != reflect.Struct {
		return [][2]string{{"", brief(v, 0)}}
	}
	for field, value := range v.Fields() {
		fields = append(fields, [2]string{field.Name, brief(value, 0)})
	}
	return fields
}

// brief follows no pointer, since another goroutine may own what is there.
func brief(v reflect.Value, depth int) string {
	if text, ok := known(v); ok {
		return text
	}
	switch kind := v.Kind(); kind {
	case reflect.Float32, reflect.Float64:
		return fmt.Sprintf("%.6g", v.Float())
	case reflect.String:
		return fmt.Sprintf("%.*q", mostLetters, v.String())
	case reflect.Slice:
		return count(v.Len()) + " × " + v.Type().Elem().String()
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return "nil"
		}
		return v.Type().String()
	case reflect.Array, reflect.Struct:
		return briefParts(v, depth)
	default:
		return fmt.Sprint(v)
	}
}

func briefParts(v reflect.Value, depth int) string {
	length, part := v.NumField, v.Field
	if v.Kind() == reflect.Array {
		length, part = v.Len, v.Index
	}
	var parts []string
	for i := range length() {
		if i == mostItems || depth == mostDepth {
			parts = append(parts, "…")
			break
		}
		parts = append(parts, brief(part(i), depth+1))
	}
	if depth == 0 {
		return strings.Join(parts, ", ")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// known describes the engine's own types.
func known(v reflect.Value) (string, bool) {
	if !v.CanInterface() || v.Kind() != reflect.Uint64 && (v.Kind() != reflect.Pointer || v.IsNil()) {
		return "", false
	}
	switch value := v.Interface().(type) {
	case ecs.Entity:
		return value.String(), true
	case *asset.Mesh:
		vertices, indices := value.Len()
		return count(vertices) + " vertices, " + count(indices) + " indices", true
	case *asset.Material:
		return cmp.Or(value.Options().Name, "a material with no name"), true
	}
	return "", false
}
