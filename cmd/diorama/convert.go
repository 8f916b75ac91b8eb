package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/outfile"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/diorama3d/diorama/studio"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/go-gl/mathgl/mgl64"
)

type convertCommand struct {
	Files  []string `arg:"" sep:"none" name:"file" help:"Models, in any format that info reads. Each stays at its own coordinates."`
	Output string   `short:"o" required:"" placeholder:"FILE" help:"A .glb, or a .gltf with its buffer and images beside it."`
	loading
	Up        upAxis   `placeholder:"y|z" help:"The models' upward axis (default: z for scans, else y). glTF's is y."`
	Simplify  *float64 `placeholder:"SHARE" help:"Keep about this share of the triangles and points, such as 0.25."`
	Tolerance *float64 `placeholder:"SHARE" help:"How far --simplify may move a surface, as a share of its mesh's diagonal (default 0.01)."`
	Crease    float64  `placeholder:"DEGREES" help:"Give meshes that have no normals smooth ones, but for edges sharper than this (default: none, so other viewers shade them flat)."`
}

func (*convertCommand) Help() string {
	return `What glTF cannot say is a warning. --animation keeps only that clip, and --time saves its pose then, with no clips. Other programs see a scan upright and in metres.

Examples:

  diorama convert part.stl -o part.glb --crease 30
  diorama convert house.obj garden.ply -o plot.gltf
  diorama convert statue.ply -o small.glb --simplify 0.1`
}

func (c *convertCommand) check() error {
	switch {
	case !slices.Contains([]string{".glb", ".gltf"}, strings.ToLower(filepath.Ext(c.Output))):
		return fmt.Errorf("-o %q must end in .glb or .gltf", c.Output)
	case c.Simplify != nil && !(*c.Simplify > 0 && *c.Simplify <= 1):
		return fmt.Errorf("--simplify is %g; it must be a share above 0 and up to 1, such as 0.25", *c.Simplify)
	case c.Tolerance != nil && (c.Simplify == nil || !(*c.Tolerance > 0 && *c.Tolerance <= 1)):
		return fmt.Errorf("--tolerance is %g; it must be above 0 and up to 1, and needs --simplify", *c.Tolerance)
	case !(c.Crease >= 0 && c.Crease <= 180):
		return fmt.Errorf("--crease is %g; it must be from 0 to 180 degrees", c.Crease)
	}
	if i := slices.IndexFunc(c.Files, dem.Recognizes); i >= 0 {
		return fmt.Errorf("%s is elevation or a picture, and convert takes models; render and view show elevation", c.Files[i])
	}
	if _, err := outfile.Locate(c.Output); err != nil {
		return fmt.Errorf("cannot write %q: %w", c.Output, err)
	}
	return errors.Join(c.loading.check(), (&app.Flags{Output: app.Output(c.Output), Frames: new(1)}).CheckInputs(c.Files...))
}

func (c *convertCommand) Run(ctx context.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	c.lazyTextures = true
	all, err := (&staging{Files: c.Files, reading: reading{loading: c.loading}, Up: c.Up}).loadAll(ctx, false)
	if err != nil {
		return err
	}
	var models []*model.Model
	for _, p := range all.pieces {
		models = append(models, c.prepare(p))
	}
	m := models[0]
	if len(models) > 1 || c.Up.Axis == studio.ZUp && m.Survey == nil { // which turns it for good
		m = model.Join(models...)
	}
	if err := cmp.Or(c.simplify(ctx, m), c.smooth(m)); err != nil {
		return err
	}
	warnings, err := gltf.Save(ctx, c.Output, m)
	for _, warning := range warnings {
		warn(c.Output + ": " + warning)
	}
	return err
}

// prepare applies the flags to one model, whose warnings have been printed.
func (c *convertCommand) prepare(p piece) *model.Model {
	m := p.Model
	if m.Warnings = nil; c.Up.Axis != studio.OwnUp {
		m.ZUp = c.Up.Axis == studio.ZUp
	}
	if len(m.Scenes) > 1 && c.Scene == "" {
		warn(fmt.Sprintf("%s: only one of its %d scenes is saved; --scene picks another", p.path, len(m.Scenes)))
	}
	switch {
	case c.Time != nil:
		m.Freeze(p.Clip, *c.Time)
	case p.Clip != nil:
		m.Clips = []*model.Clip{p.Clip}
	case c.namesClip():
		m.Clips = nil
	}
	return m
}

func (c *convertCommand) simplify(ctx context.Context, m *model.Model) error {
	if c.Simplify == nil {
		return nil
	}
	before := countTriangles(m)
	if err := m.Simplify(ctx, model.SimplifyOptions{Keep: *c.Simplify, Tolerance: *cmp.Or(c.Tolerance, new(0.0))}); err != nil {
		return err
	}
	const closeEnough = 1.25
	if after := countTriangles(m); float64(after) > math.Ceil(closeEnough**c.Simplify*float64(before)) {
		warn(fmt.Sprintf("%d of %d triangles are kept, since fewer would change the look too much; a larger --tolerance allows more", after, before))
	}
	return nil
}

func countTriangles(m *model.Model) (count int) {
	for node := range m.Nodes() {
		for _, drawable := range node.Drawables {
			if g, _ := drawable.Mesh.Geometry(); g.Topology == asset.Triangles {
				count += g.Primitives()
			}
		}
	}
	return count
}

// smooth gives normals to the meshes that lack them, in place.
func (c *convertCommand) smooth(m *model.Model) error {
	if c.Crease == 0 {
		return nil
	}
	for node := range m.Nodes() {
		for _, drawable := range node.Drawables {
			if g, _ := drawable.Mesh.Geometry(); g.Topology == asset.Triangles && len(g.Normals) == 0 {
				if err := drawable.Mesh.SetGeometry(g.WithSmoothNormals(mgl64.DegToRad(c.Crease))); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
