package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"text/tabwriter"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/go-gl/mathgl/mgl64"
)

type infoCommand struct {
	File string `arg:"" help:"A model in .gltf, .glb, .obj, .ply, .stl, .drc, .las, .laz, .xyz, .pts or .csv, or elevation in .tif, .hgt, .asc, .png or a z/x/y folder, or a .zip or .gz of one."`
	reading
	JSON bool `help:"Print one JSON object."`
}

func (*infoCommand) Help() string {
	return `Primitives and vertices count once for each node that draws them. Bounds are tight around the vertices in use, but for a scan's noise, in the file's own axes and units, at rest unless --animation or --time is given.

Examples:

  diorama info helmet.glb
  diorama info helmet.glb --json | jq .triangles
  diorama info fox.glb --animation Run --time 0.4`
}

type report struct {
	File       string      `json:"file"`
	Format     string      `json:"format"`
	Triangles  int         `json:"triangles"`
	Lines      int         `json:"lines"`
	Points     int         `json:"points"`
	Vertices   int         `json:"vertices"`
	Nodes      int         `json:"nodes"`
	Meshes     int         `json:"meshes"`
	Materials  int         `json:"materials"`
	Textures   int         `json:"textures"`
	Lights     int         `json:"lights"`
	Cameras    []string    `json:"cameras"`
	Scenes     []string    `json:"scenes"`
	Variants   []string    `json:"variants"`
	Animations []animation `json:"animations"`
	// Bounds is null for a model with nothing to draw.
	Bounds   *bounds  `json:"bounds"`
	Survey   *survey  `json:"survey,omitempty"`
	Warnings []string `json:"warnings"`
}

type animation struct {
	Name     string  `json:"name"`
	Duration float64 `json:"duration"`
}

// survey is a model.Survey, with names for JSON.
type survey struct {
	EPSG       int        `json:"epsg,omitempty"`
	WKT        string     `json:"wkt,omitempty"`
	Origin     mgl64.Vec3 `json:"origin"`
	MapUnit    float64    `json:"map_unit_metres,omitempty"`
	HeightUnit float64    `json:"height_unit_metres,omitempty"`
	Degrees    bool       `json:"degrees,omitempty"`
}

type bounds struct {
	Min mgl64.Vec3 `json:"min"`
	Max mgl64.Vec3 `json:"max"`
}

func (c *infoCommand) Run(ctx context.Context) error {
	if err := c.check(c.File); err != nil {
		return err
	}
	if dem.Recognizes(c.File) {
		return c.describeElevation(ctx)
	}
	m, err := c.load(ctx, c.File)
	if err != nil {
		return err
	}
	var clip *model.Clip
	if c.namesClip() {
		if clip, err = c.clip(m); err != nil {
			return fmt.Errorf("%s: %w", c.File, err)
		}
	}
	s := m.Pose(clip, c.seconds()).Summarize()
	r := report{
		File: c.File, Format: m.Format, Triangles: s.Triangles, Lines: s.Lines, Points: s.Points, Vertices: s.Vertices,
		Nodes: s.Nodes, Meshes: s.Meshes, Materials: s.Materials, Textures: s.Textures,
		Survey: (*survey)(m.Survey), Warnings: append([]string{}, m.Warnings...),
		Lights: s.Lights, Cameras: []string{}, Scenes: append([]string{}, m.Scenes...), Animations: []animation{},
		Variants: append([]string{}, m.Variants...),
	}
	for node := range m.Nodes() {
		if node.Camera != nil {
			r.Cameras = append(r.Cameras, node.Name)
		}
	}
	for _, clip := range m.Clips {
		r.Animations = append(r.Animations, animation{clip.Name(), clip.Duration()})
	}
	if !s.Bounds.Empty() {
		r.Bounds = &bounds{s.Bounds.Min, s.Bounds.Max}
	}
	return c.print(r, r.rows)
}

// rowPrinter adds a line to a table, with a tab between its name and its value.
type rowPrinter func(format string, args ...any)

func (c *infoCommand) print(object any, rows func(rowPrinter)) error {
	if c.JSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(object)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	// The table holds its rows until Flush, which reports any failure to write.
	rows(func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) })
	return table.Flush()
}

func (r *report) rows(row rowPrinter) {
	row("file\t%s", r.File)
	row("triangles\t%d\nlines\t%d\npoints\t%d\nvertices\t%d", r.Triangles, r.Lines, r.Points, r.Vertices)
	row("nodes\t%d\nmeshes\t%d\nmaterials\t%d\ntextures\t%d", r.Nodes, r.Meshes, r.Materials, r.Textures)
	row("lights\t%d", r.Lights)
	for i, name := range r.Cameras {
		row("camera %d\t%q", i, name)
	}
	for i := 0; i < len(r.Scenes) && len(r.Scenes) > 1; i++ {
		row("scene %d\t%q", i, r.Scenes[i])
	}
	for i, name := range r.Variants {
		row("variant %d\t%q", i, name)
	}
	for i, a := range r.Animations {
		row("animation %d\t%q, %.4g s", i, a.Name, a.Duration)
	}
	if b := r.Bounds; b != nil {
		size := b.Max.Sub(b.Min)
		// Coordinates get seven digits, and more when they are large beside the model.
		digits := 7 + int(min(math.Log10(1+max(b.Min.Len(), b.Max.Len())/cmp.Or(size.Len(), 1))+0.5, 8))
		row("bounds\t%.*g to %.*g", digits, b.Min, digits, b.Max)
		row("size\t%.5g × %.5g × %.5g%s", size.X(), size.Y(), size.Z(), r.unit())
	}
	if s := r.Survey; s != nil {
		row("origin\t%.0f", s.Origin)
		if s.EPSG != 0 {
			row("system\tEPSG:%d", s.EPSG)
		}
		if s.MapUnit != 0 {
			row("unit of x and y\t%.9g m", s.MapUnit)
		}
		if s.HeightUnit > 0 {
			row("unit of z\t%.9g m", s.HeightUnit)
		} else if s.HeightUnit < 0 {
			row("unit of z\t%.9g m, downward", -s.HeightUnit)
		}
	}
	for _, warning := range r.Warnings {
		row("warning\t%s", warning)
	}
}

// unit is empty for the formats that do not fix one.
func (r *report) unit() string {
	if r.Format == "gltf" && r.Survey == nil {
		return " m"
	}
	return ""
}

type elevationReport struct {
	File   string  `json:"file"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	Mean   float64 `json:"mean"`
	NoData int64   `json:"nodata_count"`
	// Place is null for a file with no coordinates.
	Place    *mapPlace `json:"place"`
	Warnings []string  `json:"warnings"`
}

type mapPlace struct {
	EPSG   int        `json:"epsg,omitempty"`
	System string     `json:"system"`
	Corner mgl64.Vec2 `json:"upper_left_corner"`
	Pixel  mgl64.Vec2 `json:"pixel_size"`
	// Metres is a pixel's size on the ground, in the middle.
	Metres mgl64.Vec2 `json:"pixel_metres"`
}

func (c *infoCommand) describeElevation(ctx context.Context) error {
	if c.namesClip() {
		return errors.New("--animation and --time need a model")
	}
	heights, err := openLayer(ctx, dem.Open, c.File, dem.Options{Encoding: c.Encoding})
	if err != nil {
		return err
	}
	g, s := heights.Grid(), heights.Summary()
	r := elevationReport{
		File: c.File, Width: g.Width, Height: g.Height, Min: s.Min, Max: s.Max, Mean: s.Mean, NoData: s.Voids,
		Warnings: append([]string{}, heights.Warnings()...),
	}
	if g.Placed() {
		unit := g.System.Metres(g.Corner.Y() - g.Pixel.Y()*float64(g.Height)/2)
		r.Place = &mapPlace{g.System.EPSG, g.System.String(), g.Corner, g.Pixel, mgl64.Vec2{g.Pixel.X() * unit.X(), g.Pixel.Y() * unit.Y()}}
	}
	return errors.Join(c.print(r, r.rows), heights.Close())
}

func (r *elevationReport) rows(row rowPrinter) {
	row("file\t%s\npixels\t%d × %d", r.File, r.Width, r.Height)
	row("heights\t%.6g to %.6g m, mean %.6g m\nnodata\t%d", r.Min, r.Max, r.Mean, r.NoData)
	if p := r.Place; p != nil {
		row("system\t%s\nnorth-west corner\t%.10g, %.10g", p.System, p.Corner.X(), p.Corner.Y())
		row("pixel\t%.6g × %.6g, or %.4g × %.4g m", p.Pixel.X(), p.Pixel.Y(), p.Metres.X(), p.Metres.Y())
	}
	for _, warning := range r.Warnings {
		row("warning\t%s", warning)
	}
}
