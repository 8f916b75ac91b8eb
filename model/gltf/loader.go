package gltf

import (
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/memo"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/images"
	"github.com/diorama3d/diorama/model/internal/source"
)

// loader builds one model, making each object when the scene first needs it.
type loader struct {
	doc   *document
	files *source.Source
	// binary is a .glb's BIN chunk, or nil.
	binary []byte
	// shapeOnly leaves materials, and so images, out.
	shapeOnly bool

	geometryBudget *source.Budget

	// nodes are by index, and nil outside the scene. A root's parent is absent.
	roots, nodes []*model.Node
	parents      []whole

	buffers      memo.Map[whole, []byte]
	decompressed memo.Map[whole, []byte]
	accessors    memo.Map[whole, *elements]
	meshes       memo.Map[whole, loadedMesh]
	geometries   memo.Map[geometryKey, *asset.Mesh]
	materials    memo.Map[whole, *asset.Material]
	images       memo.Map[whole, *asset.Texture]
	textures     memo.Map[imageKey, *asset.Texture]
	skins        memo.Map[whole, *model.Skin]
	// jointsNeeded is one more than the highest joint that each mesh uses.
	jointsNeeded map[*asset.Mesh]int
	// pending are the images whose textures are still empty.
	pending images.Set

	warnings []string
	warned   map[string]bool
}

// read parses the file, and builds the nodes of a scene.
func (l *loader) read(scene string) error {
	text, binary, err := readContainer(l.files)
	if err != nil {
		return err
	}
	if l.doc, err = parse(text); err != nil {
		return err
	}
	l.binary, l.geometryBudget = binary, geometryBudget(l.files, l.doc)
	l.jointsNeeded, l.warned = map[*asset.Mesh]int{}, map[string]bool{}
	if err := l.checkFeatures(); err != nil {
		return err
	}
	return l.scene(scene)
}

// warn adds a warning, unless it has been given already.
func (l *loader) warn(message string) {
	if !l.warned[message] {
		l.warned[message] = true
		l.warnings = append(l.warnings, message)
	}
}

// follow builds a value from one item of a top-level array, and puts the item's
// place on any error.
func follow[T, V any](array string, items []T, index whole, build func(*T) (V, error)) (V, error) {
	var value V
	err := checkIndex(array, index, len(items))
	if err != nil {
		return value, err
	}
	if value, err = build(&items[index]); err != nil {
		return value, fmt.Errorf("%s[%d]: %w", array, index, err)
	}
	return value, nil
}

func checkIndex(array string, index whole, length int) error {
	if index >= whole(length) {
		return fmt.Errorf("%s[%d] does not exist: the file has %d", array, index, length)
	}
	return nil
}
