package gltf

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/model/internal/source"
)

const (
	glbMagic       = "glTF"
	glbHeaderSize  = 12
	chunkHeadSize  = 8
	jsonChunkType  = "JSON"
	binChunkType   = "BIN\x00"
	sniffedBytes   = 512
	jsonWhitespace = " \t\r\n"
)

// readContainer returns the model's JSON as UTF-8 and, for a .glb that has one,
// its BIN chunk. A file of another kind is refused before the bulk of it is read.
func readContainer(f *source.Source) (text, bin []byte, err error) {
	head, err := f.Head(f.Name, sniffedBytes)
	if err != nil {
		return nil, nil, err
	}
	isBinary := bytes.HasPrefix(head, []byte(glbMagic))
	if !isBinary {
		if err := checkLooksLikeJSON(head); err != nil {
			return nil, nil, err
		}
	}
	if text, err = f.Read(f.Name); err != nil {
		return nil, nil, err
	}
	if isBinary {
		if text, bin, err = splitGLB(text); err != nil {
			return nil, nil, err
		}
	}
	text, err = infile.UTF8(text)
	return text, bin, err
}

func checkLooksLikeJSON(head []byte) error {
	if len(head) == 0 {
		return errors.New("the file is empty")
	}
	text, err := infile.UTF8(head)
	if err != nil {
		return err
	}
	if text = bytes.TrimLeft(text, jsonWhitespace); len(text) > 0 && text[0] != '{' {
		return fmt.Errorf("not a glTF file: it starts with %.32q", text)
	}
	return nil
}

// splitGLB returns the JSON and BIN chunks. Any others belong to extensions.
func splitGLB(data []byte) (text, bin []byte, err error) {
	if len(data) < glbHeaderSize {
		return nil, nil, fmt.Errorf("truncated: the file has %d bytes, less than a GLB header", len(data))
	}
	version, length := binary.LittleEndian.Uint32(data[4:]), binary.LittleEndian.Uint32(data[8:])
	switch {
	case version != 2:
		return nil, nil, versionError(fmt.Sprintf("%d.0", version))
	case int64(length) > int64(len(data)):
		return nil, nil, fmt.Errorf("truncated: the GLB header promises %d bytes, but the file has %d", length, len(data))
	}
	kind, text, rest, err := cutChunk(data[glbHeaderSize:max(length, glbHeaderSize)])
	if err != nil {
		return nil, nil, err
	}
	if kind != jsonChunkType {
		return nil, nil, fmt.Errorf("the first GLB chunk is %q, not JSON", kind)
	}
	text = bytes.TrimRight(text, "\x00") // some exporters pad with zeros, not spaces
	if len(rest) < chunkHeadSize {
		return text, nil, nil
	}
	if kind, bin, _, err = cutChunk(rest); kind != binChunkType {
		bin = nil
	}
	return text, bin, err
}

func cutChunk(data []byte) (kind string, chunk, rest []byte, err error) {
	if len(data) < chunkHeadSize {
		return "", nil, nil, errors.New("truncated: the GLB has no chunks")
	}
	length, kind, body := binary.LittleEndian.Uint32(data), string(data[4:chunkHeadSize]), data[chunkHeadSize:]
	if int64(length) > int64(len(body)) {
		return "", nil, nil, fmt.Errorf("truncated: the GLB chunk %q promises %d bytes, but %d are left", kind, length, len(body))
	}
	return kind, body[:length], body[length:], nil
}

// whole is an index, a count or a code. glTF lets it be written as 1.0 or 1e2.
type whole int64

// maxWhole is beyond any real size, and keeps a count times a stride in 64 bits.
const maxWhole = 1 << 48

func (w *whole) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || v < 0 || v > maxWhole || v != math.Trunc(v) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.32s", text), Type: reflect.TypeFor[whole]()}
	}
	*w = whole(v)
	return nil
}

// list is an array of objects. Unlike a slice, it stops at the first bad item and
// gives its index, and it refuses a flood of items that cost the file next to nothing.
type list[T any] []T

// plausibleList is what such a flood fails to be. Package json adds the place to
// type errors alone, so the refusal is one.
type plausibleList struct{}

func (l *list[T]) UnmarshalJSON(text []byte) error {
	*l = nil
	if text[0] != '[' {
		return json.Unmarshal(text, (*[]T)(l))
	}
	items := json.NewDecoder(bytes.NewReader(text))
	_, err := items.Token()
	for i := 0; err == nil && items.More(); i++ {
		if int64(i) > freeItems+items.InputOffset()/bytesPerItem {
			return &json.UnmarshalTypeError{Value: fmt.Sprintf("%d items in %d bytes", i, items.InputOffset()), Type: reflect.TypeFor[plausibleList]()}
		}
		*l = append(*l, *new(T))
		err = items.Decode(&(*l)[i])
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			wrong.Field = strings.TrimSuffix(fmt.Sprintf("[%d].%s", i, wrong.Field), ".")
		}
	}
	return err
}

func parse(text []byte) (*document, error) {
	var doc document
	if err := doc.decode(text); err != nil {
		// Going through it in order finds the first fault, and its place.
		return nil, explain(text, cmp.Or(json.Unmarshal(text, new(document)), err))
	}
	return &doc, doc.Asset.check()
}

// decode does the arrays that make up most of an animated model's JSON side by side.
func (d *document) decode(text []byte) error {
	top := struct {
		*document
		Animations, Accessors, BufferViews json.RawMessage
	}{document: d}
	if err := json.Unmarshal(text, &top); err != nil {
		return err
	}
	texts := [...]json.RawMessage{top.Animations, top.Accessors, top.BufferViews}
	var errs [len(texts)]error
	var decoding sync.WaitGroup
	for i, array := range [...]json.Unmarshaler{&d.Animations, &d.Accessors, &d.BufferViews} {
		if texts[i] != nil {
			decoding.Go(func() { errs[i] = array.UnmarshalJSON(texts[i]) })
		}
	}
	decoding.Wait()
	return cmp.Or(errs[:]...)
}

func (a assetJSON) check() error {
	switch major, _, _ := strings.Cut(a.Version, "."); {
	case a.Version == "":
		return errors.New("not a glTF file: it is JSON, but has no asset.version")
	case major != "2":
		return versionError(a.Version)
	case a.MinVersion != "" && a.MinVersion != "2.0":
		return versionError(a.MinVersion)
	}
	return nil
}

func versionError(version string) error {
	return fmt.Errorf("glTF %.16s is not supported; export or convert the file as glTF 2.0", version)
}

// explain restates a decoding error in the file's terms instead of Go's.
func explain(text []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		return fmt.Errorf("line %d: damaged or truncated JSON: %w", line, err)
	}
	// Other versions and other formats have other types: that is the real fault.
	var head struct{ Asset assetJSON }
	if json.Unmarshal(text, &head) == nil {
		if err := head.Asset.check(); err != nil {
			return err
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: found %s, want %s", keyPath(wrong), wrong.Value, describe(wrong.Type))
	}
	return err
}

// keyPath spells the path of Go fields that package json reports as glTF does.
func keyPath(wrong *json.UnmarshalTypeError) string {
	keys := strings.Split(wrong.Field, ".")
	for i, key := range keys {
		keys[i] = keyOfField(key)
	}
	return strings.ReplaceAll(strings.Join(keys, "."), ".[", "[")
}

// keyOfField returns the key that a Go field's name or tag stands for.
func keyOfField(name string) string {
	name = strings.Replace(strings.Replace(name, "URI", "uri", 1), "PBR", "pbr", 1)
	if strings.Contains(name, "_") || name == strings.ToUpper(name) {
		return name
	}
	return strings.ToLower(name[:1]) + name[1:]
}

func describe(t reflect.Type) string {
	if t == reflect.TypeFor[plausibleList]() {
		return fmt.Sprintf("at most %d, and one more for every %d bytes", freeItems, bytesPerItem)
	}
	switch t.Kind() {
	case reflect.Int64:
		return "a whole number from 0 to 2^48"
	case reflect.Float32, reflect.Float64:
		return "a finite number"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	}
	return "an object"
}

// fill copies an optional array of fixed length over its defaults.
func fill[T any](key string, defaults, given []T) error {
	if given != nil && len(given) != len(defaults) {
		return fmt.Errorf("%s has %d numbers, want %d", key, len(given), len(defaults))
	}
	copy(defaults, given)
	return nil
}
