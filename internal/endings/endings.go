// Package endings tells the kind of a file from its name, and how to convert one that is not read.
package endings

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/internal/advice"
)

// Of returns a name's extension in lower case.
func Of(name string) string { return strings.ToLower(filepath.Ext(name)) }

var (
	// Models are those that package formats reads, the richest first.
	Models = []string{".glb", ".gltf", ".obj", ".ply", ".drc", ".stl", ".laz", ".las", ".pts", ".xyzrgb", ".xyzn", ".xyz"}
	// Tables are read as scans too, but in an archive they are more often notes.
	Tables = []string{".csv", ".tsv", ".txt"}
)

// converter is a command, with places for its input and its output.
type converter struct {
	endings, tool, command, output string
}

const (
	blender = `blender -b --python-expr "import bpy, sys; %s; bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_apply=True)" -- %%s %%s`
	pdal    = "pdal translate %s %s --writers.text.precision=5"
	emptied = "bpy.ops.wm.read_factory_settings(use_empty=True); "
)

var converters = []converter{
	{".fbx .dae .3ds .3mf .amf .off .x3d .dxf .ifc .lwo .ms3d .md2 .md5mesh .x", "assimp", "assimp export %s %s -fglb2", ".glb"},
	{".blend", "Blender", fmt.Sprintf(blender, "bpy.ops.wm.open_mainfile(filepath=sys.argv[-2], use_scripts=False)"), ".glb"},
	{".usd .usda .usdc .usdz", "blender.org's build of Blender", fmt.Sprintf(blender, emptied+"bpy.ops.wm.usd_import(filepath=sys.argv[-2])"), ".glb"},
	{".step .stp .iges .igs .brep", "Gmsh", "gmsh %s -2 -clcurv 24 -bin -o %s", ".stl"},
	{".e57", "PDAL and its E57 plugin", pdal, ".xyz"},
	{".ptx .pcd .bpf", "PDAL", pdal, ".xyz"},
	{".vrt .img .jp2 .dem .dt0 .dt1 .dt2 .bil .flt .nc .grd .bag .adf .sdat .gpkg", "GDAL", "gdal_translate %s %s", ".tif"},
	{".tar .tgz .txz .tbz2", "tar", "tar -xkf %s", ""},
	{".7z", "7-Zip", "7z x -aos %s", ""},
	{".rar", "UnRAR", "unrar x -o- %s", ""},
	{".zst", "zstd", "zstd -dk %s", ""},
	{".xz", "xz", "xz -dk %s", ""},
	{".bz2", "bzip2", "bzip2 -dk %s", ""},
}

func converterOf(name string) (converter, bool) {
	ending := Of(name)
	if Of(strings.TrimSuffix(name, filepath.Ext(name))) == ".tar" && slices.Contains([]string{".gz", ".xz", ".bz2", ".zst"}, ending) {
		ending = ".tar"
	}
	i := slices.IndexFunc(converters, func(c converter) bool { return slices.Contains(strings.Fields(c.endings), ending) })
	return converters[max(i, 0)], i >= 0
}

// IsModel reports whether a file is surely a model, even one that has to be converted first.
func IsModel(name string) bool {
	c, ok := converterOf(name)
	return slices.Contains(Models, Of(name)) || ok && slices.Contains(Models, c.output) && Of(name) != ".dxf" // which may be a map's contours
}

var notes = regexp.MustCompile(`(?i)read.?me|licen[cs]e|attribution|credits|meta|legend`)

// IsTable reports whether a file among others in an archive may be a scan in text.
func IsTable(name string) bool {
	return slices.Contains(Tables, Of(name)) && !notes.MatchString(filepath.Base(name))
}

// IsGrid reports whether a file is a raster that is seldom a texture or a preview.
func IsGrid(name string) bool {
	return slices.Contains([]string{".tif", ".tiff", ".hgt", ".asc"}, Of(name))
}

// IsTexture reports whether a file is in a format that only a model can name.
func IsTexture(name string) bool { return slices.Contains([]string{".ktx2", ".dds", ".tga"}, Of(name)) }

// Remedy says how to make a file that is read from one that is not, or returns "". The command's
// output is a path for which exists is false.
func Remedy(path string, exists func(path string) bool) string {
	switch c, ok := converterOf(path); {
	case IsTexture(path):
		return "this is a texture, which is read through the model that names it"
	case !ok:
		return ""
	case c.output == "":
		return "unpack it with: " + fmt.Sprintf(c.command, advice.Quote(path))
	default:
		return fmt.Sprintf("convert it with %s: ", c.tool) + fmt.Sprintf(c.command, advice.Quote(path), advice.Unused(exists, path, c.output))
	}
}
