package gltf

import (
	"context"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/memo"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/images"
	"github.com/diorama3d/diorama/model/internal/source"
)

// Load reads the .gltf or .glb file at path, with the buffers and images that it
// names. It gives up when the context ends.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	chosen := valueOr(options, model.Options{})
	return source.Load(ctx, "gltf", path, options, func(f *source.Source) (*model.Model, error) { return loadModel(f, chosen) })
}

// Mesh returns a lazy mesh of all the triangles that [Load] would give, at rest and merged in
// the model's space. It reads no materials or images, and reports no warnings.
// The file is read, and any error comes, when the mesh is first drawn or loaded.
func Mesh(path string) *asset.Mesh {
	return asset.LazyMesh(path, func(ctx context.Context) (asset.Geometry, error) {
		return source.With(ctx, path, nil, loadMerged)
	})
}

func loadModel(f *source.Source, chosen model.Options) (*model.Model, error) {
	l := &loader{files: f}
	if err := l.read(chosen); err != nil {
		return nil, err
	}
	clips, err := l.clips()
	if err != nil {
		return nil, err
	}
	m := &model.Model{Roots: l.roots, Clips: clips, Scenes: l.doc.sceneNames(), Variants: l.doc.variantNames(), Notices: l.notices(), Unread: l.doc.unread()}
	m.ZUp, m.Survey = l.stand.ZUp, l.stand.Survey.survey()
	if err := l.finishTextures(m); err != nil {
		return nil, err
	}
	l.mentionFiles()
	m.Warnings = l.warnings
	return m, nil
}

func loadMerged(f *source.Source) (asset.Geometry, error) {
	l := &loader{files: f, shapeOnly: true}
	if err := l.read(model.Options{}); err != nil {
		return asset.Geometry{}, err
	}
	room := f.Budget("merged geometry", 64*mebibyte+l.dracoBudget.Spent(), 256)
	return merge(l.files.Context, &model.Model{Roots: l.roots}, room)
}

// loader builds one model, making each object when the scene first needs it.
type loader struct {
	doc   *document
	files *source.Source
	// binary is a .glb's BIN chunk, or nil.
	binary []byte
	// shapeOnly leaves materials, and so images, out.
	shapeOnly bool
	// variant is the one that nodes draw, or absent. Varied are the nodes that have other looks.
	variant whole
	varied  map[*model.Node][]looks

	// dracoBudget pays only for the meshes of Draco streams, which may expand far more than the rest.
	geometryBudget, dracoBudget *source.Budget

	// nodes are by index, and nil outside the scene. A root's parent is absent.
	roots, nodes []*model.Node
	parents      []whole
	stand        standJSON

	buffers      memo.Map[whole, []byte]
	decompressed memo.Map[whole, []byte]
	accessors    memo.Map[whole, *elements]
	meshes       memo.Map[whole, loadedMesh]
	geometries   memo.Map[geometryKey, *asset.Mesh]
	materials    memo.Map[whole, *asset.Material]
	images       memo.Map[whole, *asset.Texture]
	textures     memo.Map[imageKey, *asset.Texture]
	skins        memo.Map[whole, *model.Skin]
	// dracoStreams are by buffer view. Unpacked is from that of the primitive that is being read.
	dracoStreams map[whole]*dracoStream
	unpacked     unpacked
	// sameNames is by mesh: see [loader.firstWithTargetNames].
	sameNames []whole
	// jointsNeeded is one more than the highest joint that each mesh uses.
	jointsNeeded map[*asset.Mesh]int
	// pending are the images whose textures are still empty.
	pending images.Set

	warnings []string
	warned   map[string]bool
}

// read parses the file, and builds the nodes of a scene.
func (l *loader) read(chosen model.Options) error {
	text, binary, err := readContainer(l.files)
	if err != nil {
		return err
	}
	if l.doc, err = parse(text); err != nil {
		return err
	}
	l.binary, l.geometryBudget = binary, geometryBudget(l.files, l.doc)
	l.jointsNeeded, l.warned, l.varied = map[*asset.Mesh]int{}, map[string]bool{}, map[*model.Node][]looks{}
	if err := l.checkFeatures(); err != nil {
		return err
	}
	if l.variant, err = l.doc.chooseVariant(chosen.Variant); err != nil {
		return err
	}
	return l.scene(chosen.Scene)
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

// The package comment states these limits.
const (
	mebibyte     = 1 << 20
	maxNodeDepth = 1024
	// Decoded geometry may take freeGeometry, and geometryPerByte for each byte of input.
	freeGeometry, geometryPerByte = 16 * mebibyte, 32
	// An array of objects may have freeItems, and one more for each bytesPerItem.
	freeItems, bytesPerItem = 10_000, 8
)

func geometryBudget(f *source.Source, doc *document) *source.Budget {
	each := int64(geometryPerByte)
	if slices.ContainsFunc(doc.Accessors, func(a accessorJSON) bool { return a.Sparse != nil }) ||
		slices.ContainsFunc(doc.BufferViews, func(v bufferViewJSON) bool { return v.Extensions.Meshopt != nil }) {
		each *= 4 // a face's morph targets or a regular grid take that much less room
	}
	return f.Budget("decoded geometry", freeGeometry, each)
}

// applied are the extensions that the loader acts on, and those that are only metadata.
var applied = []string{
	"KHR_lights_punctual", "KHR_materials_emissive_strength", "KHR_materials_unlit", "KHR_mesh_quantization",
	"KHR_texture_transform", "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp",
	"KHR_materials_transmission", "KHR_materials_volume", "KHR_materials_ior", "KHR_materials_dispersion",
	"KHR_materials_specular", "KHR_materials_clearcoat", "KHR_materials_sheen", "KHR_materials_iridescence",
	"KHR_materials_anisotropy", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_variants",
	dracoExtension, "KHR_texture_basisu", "KHR_xmp", "KHR_xmp_json_ld", "FB_ngon_encoding",
}

// checkFeatures refuses a file that cannot be shown, and warns of what will be
// left out of the file as a whole.
func (l *loader) checkFeatures() error {
	for _, extension := range l.doc.ExtensionsRequired {
		if !slices.Contains(applied, extension) {
			return fmt.Errorf("the required extension %.80q is not supported; export the file without it", extension)
		}
	}
	for _, extension := range l.doc.ExtensionsUsed {
		if !slices.Contains(applied, extension) {
			l.warn(fmt.Sprintf("the extension %.80q is not applied", extension))
		}
	}
	return nil
}
