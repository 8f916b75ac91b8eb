package gltf

import (
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
)

// geometryKey is all that decides a primitive's geometry, so that primitives
// that differ only in material share a mesh.
type geometryKey struct {
	attributes [attributeCount]whole
	indices    whole
	mode       mode
	// layout is blank unless tangents are to be generated.
	layout uvLayout
	// deformation spells out the accessors of its joints and targets, and whose names those have.
	deformation string
	// stream spells out what it takes from Draco.
	stream string
}

func keyOf(mesh whole, p *primitiveJSON, layout uvLayout) geometryKey {
	key := geometryKey{indices: valueOr(p.Indices, absent), mode: mode(valueOr(p.Mode, whole(triangles))), layout: layout}
	for a := range attributeCount {
		key.attributes[a] = p.attribute(a.String())
	}
	for i, set := range layout.sets {
		key.attributes[texCoord0+attribute(i)] = p.attribute(fmt.Sprint("TEXCOORD_", set))
	}
	if key.attributes[normal] == absent {
		key.attributes[tangent] = absent
	}
	if key.attributes[normal] == absent || key.attributes[tangent] != absent || layout.tangentUV < 0 {
		key.layout = uvLayout{tangentUV: -1}
	}
	deformation := fmt.Append(nil, influenceSets(p))
	for _, target := range p.Targets {
		deformation = fmt.Append(deformation, mesh, target.accessors())
	}
	key.deformation = string(deformation)
	if p.unpacked != nil {
		key.stream = p.unpacked.identity
	}
	return key
}

// loadedMesh is what the nodes that use a mesh share.
type loadedMesh struct {
	// drawables are its primitives that have something to draw.
	drawables []components.Drawable
	// looks has an item for each of those, and varied says that one of them has several.
	looks   []looks
	varied  bool
	targets int
}

func (l *loader) mesh(index whole) (loadedMesh, error) {
	if err := checkIndex("meshes", index, len(l.doc.Meshes)); err != nil {
		return loadedMesh{}, err
	}
	return l.meshes.Get(index, func() (loaded loadedMesh, err error) {
		for i := range l.doc.Meshes[index].Primitives {
			p, where := &l.doc.Meshes[index].Primitives[i], fmt.Sprintf("meshes[%d].primitives[%d]", index, i)
			all, err := l.looksOf(index, p, func(message string) { l.warn(where + ": " + message) })
			if err != nil {
				return loaded, fmt.Errorf("%s: %w", where, err)
			}
			if loaded.targets = max(loaded.targets, len(p.Targets)); all.plain.Mesh != nil {
				loaded.looks, loaded.varied = append(loaded.looks, all), loaded.varied || len(all.byVariant) > 0
			}
		}
		loaded.drawables = drawablesIn(l.variant, loaded.looks)
		return loaded, nil
	})
}

func (l *loader) primitive(mesh whole, p *primitiveJSON, material whole, warn func(string)) (d components.Drawable, err error) {
	if err := l.files.Context.Err(); err != nil {
		return d, err
	}
	layout := plainLayout()
	if !l.shapeOnly && material != absent && material < whole(len(l.doc.Materials)) {
		layout = layoutOf(&l.doc.Materials[material])
	}
	key := keyOf(l.firstWithTargetNames(mesh), p, layout)
	d.Mesh, err = l.geometries.Get(key, func() (*asset.Mesh, error) {
		return l.geometry(key, p, l.doc.Meshes[mesh].Extras.TargetNames, warn)
	})
	if err != nil || d.Mesh == nil || l.shapeOnly {
		return d, err
	}
	if d.Material, err = l.material(material); err != nil {
		return d, err
	}
	o := d.Material.Options()
	if o.Anisotropy != nil && key.attributes[tangent] == absent && key.attributes[texCoord0+attribute(max(layout.tangentUV, 0))] == absent {
		warn("has neither tangents nor texture coordinates, so its material's anisotropy has no direction")
	}
	for _, used := range o.Maps() {
		if used.Texture != nil && key.attributes[texCoord0+attribute(used.UV)] == absent {
			warn(fmt.Sprintf("has no TEXCOORD_%d, which its material's textures need", layout.sets[used.UV]))
		}
	}
	return d, nil
}

// geometry decodes a primitive. It returns nil if there is nothing to draw.
func (l *loader) geometry(key geometryKey, p *primitiveJSON, targetNames []string, warn func(string)) (*asset.Mesh, error) {
	if key.mode > triangleFan {
		return nil, fmt.Errorf("mode %d does not exist", key.mode)
	}
	if key.attributes[position] == absent {
		warn("has no POSITION, and is left out")
		return nil, nil
	}
	l.unpacked = valueOr(p.unpacked, unpacked{})
	defer func() { l.unpacked = unpacked{} }()
	sources, err := l.openAttributes(key.attributes)
	if err != nil {
		return nil, err
	}
	indices, vertices, err := l.list(key, sources[position].count, warn)
	if err != nil {
		return nil, err
	}
	if vertices.count == 0 {
		warn("has too few vertices to draw, and is left out")
		return nil, nil
	}
	from := &vertexReader{selection: vertices, elements: sources[position].count, warn: warn}
	g, err := sources.decode(from, l.vertexBudget())
	if err != nil {
		return nil, fmt.Errorf("accessors[%d]: %w", key.attributes[position], err)
	}
	g.Topology, g.Indices = key.mode.topology(), indices
	if err := l.addInfluences(&g, influenceSets(p), from); err != nil {
		return nil, err
	}
	if err := l.addTargets(&g, p.Targets, targetNames, from); err != nil {
		return nil, err
	}
	if err := addTangents(&g, key.layout, l.vertexBudget().Spend); err != nil {
		return nil, err
	}
	mesh, err := asset.AdoptMesh(g)
	l.jointsNeeded[mesh] = countJoints(g)
	return mesh, err
}

// list returns the vertices that a primitive uses and, unless they are a list as
// they stand, the indices that make them one.
func (l *loader) list(key geometryKey, elements whole, warn func(string)) (indices []uint32, _ selection, err error) {
	length, indexed := elements, key.indices != absent || l.unpacked.indices != nil
	if l.unpacked.indices != nil {
		length = l.unpacked.indices.count
	}
	if err := l.spendOnDraco(key.mode.corners(length)); err != nil {
		return nil, selection{}, err
	}
	if indexed {
		if indices, err = l.primitiveIndices(key.indices, elements); err != nil {
			return nil, selection{}, err
		}
		length = whole(len(indices))
	}
	corners := key.mode.corners(length)
	if 0 < corners && corners < length {
		warn(fmt.Sprintf("its %d vertices do not make whole primitives; the last %d are left out", length, length-corners))
	}
	switch {
	case !key.mode.isList():
		if err := l.vertexBudget().Spend(int64(corners), indexBytes); err != nil {
			return nil, selection{}, err
		}
		indices = key.mode.unroll(selection{length, indices})
	case !indexed:
		return nil, selection{count: corners}, nil
	}
	return indices[:corners], selectUsed(indices[:corners], elements), nil
}

func (l *loader) primitiveIndices(accessor, vertices whole) ([]uint32, error) {
	if l.unpacked.indices != nil {
		return readIndices(l.unpacked.indices, vertices, l.dracoBudget)
	}
	e, err := l.accessor(accessor, "SCALAR")
	if err != nil {
		return nil, err
	}
	indices, err := readIndices(e, vertices, l.geometryBudget)
	if err != nil {
		return nil, fmt.Errorf("accessors[%d]: %w", accessor, err)
	}
	return indices, nil
}
