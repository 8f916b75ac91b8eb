package gltf

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/memo"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

const generator = "Diorama"

// writer builds one document, adding each object when the model first needs it.
type writer struct {
	ctx   context.Context
	model *model.Model
	doc   document
	// views has the bytes of each buffer view.
	views [][]byte
	// stored counts those bytes, and omitted what loading will make of data that they hold only once.
	stored, omitted int
	// Each image has a texture, and in the end a file.
	imageTextures []*asset.Texture
	imageFiles    [][]byte

	tree     tree
	variants []model.Variant
	nodes    map[*model.Node]whole
	// shifts are what has been taken from some nodes' positions, and given to a parent made for that.
	shifts map[*model.Node]mgl64.Vec3
	// morphed has the nodes that hold each one's morph targets. Skinned wait until all joints exist.
	morphed map[*model.Node][]morphedNode
	skinned []skinnedNode

	geometries memo.Map[*asset.Mesh, *asset.Geometry]
	shapes     memo.Map[shapeKey, *shape]
	primitives memo.Map[primitiveKey, *primitive]
	colored    map[components.Drawable]*asset.Geometry
	meshes     map[string]whole
	materials  map[materialKey]*writtenMaterial
	textures   map[textureKey]whole
	images     map[*asset.Texture]whole
	samplers   map[samplerJSON]whole
	// keys are the accessors of clips, by their type and content.
	keys map[string]whole

	warnings []string
	warned   map[string]bool
}

// translate does all but say where the buffer views and the images are.
func translate(ctx context.Context, m *model.Model) (*writer, error) {
	w := &writer{
		ctx: ctx, model: m, doc: document{Asset: assetJSON{Version: "2.0", Generator: generator}, Scene: new(whole(0))},
		nodes: map[*model.Node]whole{}, shifts: map[*model.Node]mgl64.Vec3{}, morphed: map[*model.Node][]morphedNode{},
		meshes: map[string]whole{}, materials: map[materialKey]*writtenMaterial{}, textures: map[textureKey]whole{},
		images: map[*asset.Texture]whole{}, samplers: map[samplerJSON]whole{}, keys: map[string]whole{},
		warnings: slices.Clone(m.Warnings), warned: map[string]bool{}, colored: map[components.Drawable]*asset.Geometry{},
	}
	if len(m.Unread) > 0 {
		w.warn("what was not loaded is left out: %s", strings.Join(m.Unread, "; "))
	}
	for _, step := range []func() error{w.addNotices, w.readTree, w.loadVariants, w.addScene, w.addSkins, w.addClips, w.encodeImages} {
		if err := cmp.Or(ctx.Err(), step()); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// warn gives one warning for each format, with the first example of it.
func (w *writer) warn(format string, example ...any) {
	if !w.warned[format] {
		w.warned[format] = true
		w.warnings = append(w.warnings, fmt.Sprintf(format, example...))
	}
}

// label names something in a message.
func label(kind, name string) string {
	if name == "" {
		return "an unnamed " + kind
	}
	return fmt.Sprintf("the %s %.60q", kind, name)
}

func (w *writer) loadVariants() error {
	for i, name := range w.model.Variants {
		push(&w.doc.Extensions.Variants.Variants, variantJSON{name})
		if w.model.LoadVariant != nil {
			w.variants = append(w.variants, w.model.LoadVariant(i))
			for _, warning := range w.variants[i].Warnings {
				if !slices.Contains(w.warnings, warning) {
					w.warnings = append(w.warnings, warning)
				}
			}
		}
	}
	return nil
}

// push adds an item to one of the document's arrays, and returns its index.
func push[S ~[]T, T any](array *S, item T) whole {
	*array = append(*array, item)
	return whole(len(*array) - 1)
}

// cached returns the value for a key, which build makes if there is none yet.
func cached[K comparable, V any](known map[K]V, key K, build func() V) V {
	value, ok := known[key]
	if !ok {
		value = build()
		known[key] = value
	}
	return value
}

// What a buffer view is for.
const vertexTarget, indexTarget = 34962, 34963

func (w *writer) view(data []byte, target whole) whole {
	w.views, w.stored = append(w.views, data), w.stored+len(data)
	return push(&w.doc.BufferViews, bufferViewJSON{Target: target})
}

// mayOmit reports whether the file can leave out a repeat that takes this many bytes once it is
// loaded. It stays within half of what [geometryBudget] allows a file of its size.
func (w *writer) mayOmit(bytes int) bool {
	if w.omitted+bytes > freeGeometry/2+geometryPerByte/2*w.stored {
		return false
	}
	w.omitted += bytes
	return true
}

// store adds an accessor like a, with a view of its own that holds the elements.
func store[T any](w *writer, a accessorJSON, target whole, elements []T) whole {
	a.BufferView, a.Count = new(w.view(arrays.Cast[byte](elements), target)), cmp.Or(a.Count, whole(len(elements)))
	return push(&w.doc.Accessors, a)
}

func accessorOf(kind string, c component) accessorJSON {
	return accessorJSON{Type: kind, ComponentType: whole(c)}
}
