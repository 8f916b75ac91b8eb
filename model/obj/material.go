package obj

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/images"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/go-gl/mathgl/mgl32"
)

// materials are those that a file's parts use.
type materials struct {
	byNumber map[int32]variants
	// plain and colored are for the parts that have none.
	plain, colored *asset.Material
	warnings       *warnings
}

// uses has the maps that are not plain numbers.
var uses = map[string]images.Use{"map_kd": images.Color, "map_ke": images.Color, "norm": images.Normals, "bump": images.Normals}

// variants are a material, and the same without maps for the parts that have no texture coordinates.
type variants struct{ textured, bare *asset.Material }

// readMaterials takes the geometry of each part.
func readMaterials(s *source.Source, c *contents, geometries []asset.Geometry) (*materials, error) {
	l := &materials{map[int32]variants{}, asset.NewMaterial(mesh.Matte(false)), asset.NewMaterial(mesh.Matte(true)), &c.warnings}
	surfaces, wanted := map[int32]surface{}, map[string]*definition{}
	for i, p := range c.parts {
		surfaces[p.material] = append(surfaces[p.material], &geometries[i])
	}
	for name, number := range c.material.numbers {
		if surfaces[number] != nil && name != "" {
			wanted[name] = nil
		}
	}
	whole := readLibraries(s, c.libraries, wanted, l.warnings)

	var set images.Set
	names, sheet := slices.Sorted(maps.Keys(wanted)), newSheet(l.warnings)
	for _, name := range names {
		d := wanted[name]
		if d == nil {
			if whole {
				l.warnings.add("the material %.64q is in no library, and is drawn grey", name)
			}
			continue
		}
		for _, slot := range slices.Sorted(maps.Keys(d.maps)) {
			sheet.textures[d.maps[slot]] = set.AddFile(s, d.library, d.maps[slot].path)
			set.Use(sheet.textures[d.maps[slot]], uses[slot])
		}
	}
	failures, err := set.Decode(s)
	if err != nil {
		return nil, err
	}
	for _, failure := range failures {
		l.warnings.add("%s", failure)
	}
	sheet.measure()
	for _, name := range names {
		if d := wanted[name]; d != nil {
			number := c.material.numbers[name]
			l.byNumber[number] = d.variants(name, sheet, surfaces[number])
		}
	}
	return l, nil
}

// readLibraries reports whether all could be read. A statement names one file with
// blanks in its path or, failing that, several.
func readLibraries(s *source.Source, statements []string, wanted map[string]*definition, w *warnings) (whole bool) {
	whole = true
	seen, read := map[string]bool{"": true}, map[string]bool{}
	for _, statement := range statements {
		if seen[statement] || s.Context.Err() != nil {
			continue
		}
		seen[statement] = true
		paths := []string{strings.Trim(statement, `"`)}
		if _, err := s.Find(s.Name, paths[0]); err != nil && strings.Count(strings.ToLower(statement), ".mtl") > 1 {
			paths = strings.Fields(statement)
		}
		for _, path := range paths {
			file, err := s.Find(s.Name, path)
			if err == nil && !read[file] {
				read[file], err = true, readLibrary(s, file, wanted, w)
			}
			if err != nil {
				w.add("the material library %.200q is left out: %v", path, err)
				whole = false
			}
		}
	}
	return whole
}

// material returns that of a part with this geometry.
func (l *materials) material(g *asset.Geometry, number int32) *asset.Material {
	v, ok := l.byNumber[number]
	switch {
	case !ok && g.Colors != nil:
		return l.colored
	case !ok:
		return l.plain
	case g.UVs[0] != nil:
		return v.textured
	case v.bare != v.textured:
		l.warnings.add("the material %.64q has textures, but is used with no texture coordinates", v.bare.Options().Name)
	}
	return v.bare
}

func (d *definition) variants(name string, maps *sheet, on surface) variants {
	bare := d.material(name, &sheet{}, on)
	if bare.Options().Color.A == 0 {
		maps.warnings.add("the material %.64q is invisible, since its d is 0", name)
	}
	for _, m := range d.maps {
		if maps.textures[m] != nil {
			return variants{d.material(name, maps, on), bare}
		}
	}
	return variants{bare, bare}
}

func (d *definition) material(name string, sheet *sheet, on surface) *asset.Material {
	o := mesh.Matte(false)
	o.Name, o.Roughness, o.Metallic = name, d.roughness(), d.fraction("pm", 0)
	d.setColor(&o, sheet)
	d.setOpacity(&o, sheet, on)
	d.setSurface(&o, sheet, on)
	o.Exact = true
	return asset.NewMaterial(o)
}

// fraction returns a statement's value, kept from 0 to 1.
func (d *definition) fraction(keyword string, absent float32) float32 {
	if v, ok := d.values[keyword]; ok {
		return mgl32.Clamp(v[0], 0, 1)
	}
	return absent
}

// color returns a statement's sRGB colour, which may be brighter than white.
func (d *definition) color(keyword string) (c asset.Color, black bool) {
	v := d.values[keyword]
	peak := max(v[0], v[1], v[2], 1)
	c = mesh.SRGB(v[0], v[1], v[2], peak)
	return asset.RGB(c.R*peak, c.G*peak, c.B*peak), max(v[0], v[1], v[2]) <= 0
}

func (d *definition) setColor(o *asset.MaterialOptions, sheet *sheet) {
	o.ColorMap = sheet.use(d.maps["map_kd"])
	// Maya writes a Kd of black wherever a texture takes its place.
	_, stated := d.values["kd"]
	if c, black := d.color("kd"); !black || stated && d.maps["map_kd"] == nil {
		o.Color = asset.RGB(min(c.R, 1), min(c.G, 1), min(c.B, 1))
	} else if o.ColorMap.Texture != nil {
		o.Color = asset.White()
	}
	o.EmissiveMap = sheet.use(d.maps["map_ke"])
	switch glow, black := d.color("ke"); {
	case o.EmissiveMap.Texture == nil && d.maps["map_ke"] != nil: // or the whole surface would glow
	case !black:
		o.Emissive = glow
	case o.EmissiveMap.Texture != nil:
		o.Emissive = asset.White()
	}
}

func (d *definition) setOpacity(o *asset.MaterialOptions, sheet *sheet, on surface) {
	// Tr is 1 - d, but some writers put the opacity there, so a Tr of 1 is not believed.
	o.Color.A = d.fraction("d", cmp.Or(1-d.fraction("tr", 0), 1))
	// Nor is a d of 0 beside a map, which is written where the map takes its place.
	if d.maps["map_d"] != nil {
		o.Color.A = cmp.Or(o.Color.A, 1)
	}
	if sheet.textures[d.maps["map_d"]] != nil {
		o.ColorMap, o.AlphaMode = sheet.cutOut(d.maps["map_kd"], d.maps["map_d"], on)
		o.AlphaCutoff = 0.5
	} else if colors := sheet.layer(d.maps["map_kd"]); colors.Texture != nil && colors.isCutOut(on) {
		o.AlphaMode, o.AlphaCutoff = asset.Mask, 0.5
	}
	if o.Color.A < 1 {
		o.AlphaMode = asset.Blend
	}
}

func (d *definition) setSurface(o *asset.MaterialOptions, sheet *sheet, on surface) {
	if m := cmp.Or(d.maps["norm"], d.maps["bump"]); sheet.textures[m] != nil {
		o.NormalMap, o.NormalScale = sheet.use(m), m.strength
		o.NormalMap.Texture = sheet.normals(o.NormalMap.Texture)
	}
	rough, metal := sheet.layer(d.maps["map_pr"]), sheet.layer(d.maps["map_pm"])
	if rough.Texture != nil {
		o.Roughness = 1
	}
	if metal.Texture != nil {
		o.Metallic = 1
	}
	if rough.Texture != nil || metal.Texture != nil {
		o.MetallicRoughnessMap, _ = sheet.combine(packed, rough, metal, on)
	}
}

// roughness is that of the highlight which is as wide as Blinn and Phong's for Ns.
func (d *definition) roughness() float32 {
	_, dull := d.color("ks")
	if illum, ok := d.values["illum"]; dull || ok && illum[0] < 2 {
		return d.fraction("pr", 1)
	}
	return d.fraction("pr", float32(math.Pow(2/(2+float64(max(d.values["ns"][0], 0))), 0.25)))
}
