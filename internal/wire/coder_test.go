package wire_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/wire"
)

// walk visits every number, boolean and string that v exports. With grow, it
// first gives each slice two elements and each pointer a target.
func walk(v reflect.Value, path string, grow bool, visit func(string, reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		if grow {
			v.Set(reflect.New(v.Type().Elem()))
		}
		if !v.IsNil() {
			walk(v.Elem(), path, grow, visit)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				walk(value, path+"."+field.Name, grow, visit)
			}
		}
	case reflect.Slice, reflect.Array:
		if grow && v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		}
		visit(path+".len", reflect.ValueOf(v.Len()))
		for i := range v.Len() {
			walk(v.Index(i), fmt.Sprintf("%s[%d]", path, i), grow, visit)
		}
	default:
		visit(path, v)
	}
}

// sameFields compares printed values, so that NaN equals NaN.
func sameFields(t *testing.T, got, want any) {
	t.Helper()
	var lines [2][]string
	for i, b := range []any{got, want} {
		walk(reflect.ValueOf(b), "", false, func(path string, v reflect.Value) { lines[i] = append(lines[i], fmt.Sprint(path, "=", v)) })
	}
	for i := range min(len(lines[0]), len(lines[1])) {
		equal(t, "field", lines[0][i], lines[1][i])
	}
	equal(t, "fields", len(lines[0]), len(lines[1]))
}

func fullBatch() (b *arbiter.Batch) {
	fill(reflect.ValueOf(&b).Elem())
	return b
}

// fill puts a value that is not zero in every field.
func fill(all reflect.Value) {
	n := 0
	walk(all, "", true, func(path string, v reflect.Value) {
		switch n++; {
		case !v.CanSet():
		case v.CanFloat():
			v.SetFloat([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 0.1, float64(n)}[n%5])
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		case v.Kind() == reflect.String:
			v.SetString(path)
		default:
			v.Set(reflect.ValueOf(1 + n%100).Convert(v.Type()))
		}
	})
}

func TestEveryFieldOfABatchSurvives(t *testing.T) {
	full := fullBatch()
	full.Clock.Time = math.Copysign(0, -1)
	for _, want := range []*arbiter.Batch{full, {}, {Plan: &arbiter.Plan{}, Assets: arbiter.Assets{Textures: []arbiter.Texture{{ID: 1}}}}} {
		var got arbiter.Batch
		check(t, wire.Parse(wire.Append(nil, want), &got))
		sameFields(t, &got, want)
	}
}

func TestEveryFieldOfEveryComponentSurvives(t *testing.T) {
	want := arbiter.Batch{IndexLimit: 200}
	for _, kind := range arbiter.Kinds() {
		column := columnOf(kind, &want)
		fill(column.FieldByName("Values"))
		column.FieldByName("Entities").Set(reflect.ValueOf([]ecs.Entity{150, 151}))
	}
	arbiter.Transforms.In(&want).Values[0].Position[0] = math.Copysign(0, -1)
	// The decoder checks these.
	clear(arbiter.Drawables.In(&want).Values)
	for i := range 2 {
		e := &arbiter.Environments.In(&want).Values[i]
		e.Width, e.Height = 1+i, 2-i
	}
	encoded, err := wire.NewEncoder().Encode(wire.Frame{Batch: &want})
	check(t, err)
	got, err := decode(wire.NewDecoder(), encoded)
	check(t, err)
	for _, kind := range arbiter.Kinds() {
		sameFields(t, kind.Column(got.Batch), kind.Column(&want))
	}
}

func TestAValueThatIsCutShortOrTooLongIsAnError(t *testing.T) {
	data := wire.Append(nil, fullBatch())
	for n := 0; n < len(data); n += 97 {
		if wire.Parse(data[:n], new(arbiter.Batch)) == nil {
			t.Fatalf("decoded the first %d of %d bytes", n, len(data))
		}
	}
	if wire.Parse(append(data, 0), new(arbiter.Batch)) == nil {
		t.Error("decoded with a byte to spare")
	}
}

func TestAFieldAddedAtTheEndReadsOldDataAndIsRefusedByOldCode(t *testing.T) {
	type before struct{ Name string }
	type after struct {
		Name  string
		Level float64
	}
	var got after
	check(t, wire.Parse(wire.Append(nil, &before{"a"}), &got))
	equal(t, "old data", got, after{Name: "a"})
	fails(t, wire.Parse(wire.Append(nil, &after{"a", 1}), new(before)), "does not know")
}

// Recordings depend on every line of the listing. A new field adds one.
func TestTheSchemaOnlyGrows(t *testing.T) {
	listing, err := os.ReadFile("testdata/schema.txt")
	check(t, err)
	frozen, now := strings.Split(strings.TrimSpace(string(listing)), "\n"), wire.Schema()
	for _, line := range frozen {
		if !slices.Contains(now, line) {
			t.Errorf("this has changed, which breaks every recording: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(frozen, line) {
			t.Errorf("add to testdata/schema.txt: %s", line)
		}
	}
}

func TestExpandRefusesAnyOtherSize(t *testing.T) {
	data := bytes.Repeat([]byte("diorama "), 1<<20)
	compressed := wire.Compress(nil, data)
	got, err := wire.Expand(compressed, len(data))
	check(t, err)
	equal(t, "the same", bytes.Equal(got, data) && len(compressed) < len(data)/100, true)
	for _, size := range []int{0, len(data) - 1, len(data) + 1, wire.MaxBytes} {
		_, err := wire.Expand(compressed, size)
		fails(t, err, "not valid")
	}
}
