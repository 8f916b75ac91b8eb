package gltf

import (
	"fmt"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/lookup"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/images"
)

type variantJSON struct {
	Name string `write:"always"`
}

// mappingJSON gives a primitive another material in some variants.
type mappingJSON struct {
	Material *whole
	Variants []whole
}

func (d *document) variantNames() (names []string) {
	for _, v := range d.Extensions.Variants.Variants {
		names = append(names, v.Name)
	}
	return names
}

// chooseVariant returns the index of the one with this name or index, or absent for none.
func (d *document) chooseVariant(choice string) (whole, error) {
	if choice == "" {
		return absent, nil
	}
	i, err := lookup.NameOrIndex("variant", "the file", d.variantNames(), choice)
	return whole(i), err
}

// looks are the ways in which one primitive is drawn.
type looks struct {
	plain     components.Drawable
	byVariant map[whole]components.Drawable
}

func drawablesIn(variant whole, primitives []looks) []components.Drawable {
	drawables := make([]components.Drawable, len(primitives))
	for i, p := range primitives {
		var mapped bool
		if drawables[i], mapped = p.byVariant[variant]; !mapped {
			drawables[i] = p.plain
		}
	}
	return drawables
}

// looksOf builds a primitive with each of its materials. One that needs other UV sets or
// tangents gets a mesh of its own.
func (l *loader) looksOf(mesh whole, p *primitiveJSON, warn func(string)) (all looks, err error) {
	if p, err = l.unpack(p, warn); err != nil {
		return all, err
	}
	all.plain, err = l.primitive(mesh, p, valueOr(p.Material, absent), warn)
	if err != nil || all.plain.Mesh == nil || l.shapeOnly || len(p.Extensions.Variants.Mappings) == 0 {
		return all, err
	}
	all.byVariant = map[whole]components.Drawable{}
	for i, mapping := range p.Extensions.Variants.Mappings {
		if err := l.addMapping(all.byVariant, mesh, p, mapping, warn); err != nil {
			return all, fmt.Errorf("KHR_materials_variants: mappings[%d]: %w", i, err)
		}
	}
	return all, nil
}

func (l *loader) addMapping(to map[whole]components.Drawable, mesh whole, p *primitiveJSON, mapping mappingJSON, warn func(string)) error {
	// Each mapping goes through the primitive's attributes and targets again.
	if err := l.geometryBudget.Spend(int64(len(mapping.Variants)+len(p.Attributes)+len(p.Targets)), drawableBytes); err != nil {
		return err
	}
	drawable, err := l.primitive(mesh, p, valueOr(mapping.Material, absent), warn)
	if err != nil {
		return err
	}
	for _, variant := range mapping.Variants {
		if err := checkIndex("variants", variant, len(l.doc.Extensions.Variants.Variants)); err != nil {
			return err
		}
		if _, taken := to[variant]; taken {
			warn(fmt.Sprintf("it has two materials for variants[%d]; the first is used", variant))
			continue
		}
		to[variant] = drawable
	}
	return nil
}

// variants is what a model keeps of its file, in order to show another variant later.
type variants struct {
	// nodes are those whose meshes differ between variants.
	nodes map[*model.Node][]looks

	mutex sync.Mutex
	// waiting are the materials whose textures may be yet to decode.
	waiting map[*asset.Material]bool
	images  images.Postponed
	// damage has the warnings that decoding gave for each.
	damage map[*asset.Material][]string
}

func (v *variants) load(index int) model.Variant {
	loaded, materials := model.Variant{Drawables: map[*model.Node][]components.Drawable{}}, map[*asset.Material]bool{}
	for node, primitives := range v.nodes {
		loaded.Drawables[node] = drawablesIn(whole(index), primitives)
		for _, drawable := range loaded.Drawables[node] {
			materials[drawable.Material] = true
		}
	}
	loaded.Warnings = v.finish(materials)
	return loaded
}

// finish does for the materials that have waited what loading did for the rest.
func (v *variants) finish(materials map[*asset.Material]bool) (warnings []string) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.images.Decode(texturesOf(materials))
	for material := range materials {
		if v.waiting[material] {
			v.damage[material] = v.images.Warnings(texturesOf(map[*asset.Material]bool{material: true}))
			dropEmptyMaps(material)
			delete(v.waiting, material)
		}
		warnings = append(warnings, v.damage[material]...)
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

func texturesOf(materials map[*asset.Material]bool) map[*asset.Texture]bool {
	textures := map[*asset.Texture]bool{}
	for material := range materials {
		for _, used := range material.Options().Maps() {
			textures[used.Texture] = true
		}
	}
	return textures
}
