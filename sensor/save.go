package sensor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/diorama3d/diorama/internal/outfile"
)

// Files say where to save pictures. One that is empty is not saved.
type Files struct {
	// Color is a PNG or a JPEG.
	Color string
	// Depth is a TIFF of 32-bit floats, in which zero is marked as no data.
	Depth string
	// Normals is a PNG of [Pictures.NormalImage].
	Normals string
	// Entities is a PNG of [Pictures.EntityImage]. The objects and the views are saved beside it, at [Files.Table].
	Entities string
}

// Table returns the path of Entities with .json as its extension, or nothing without one.
func (f Files) Table() string {
	if f.Entities == "" {
		return ""
	}
	return strings.TrimSuffix(f.Entities, filepath.Ext(f.Entities)) + ".json"
}

// file is one of those that Save writes.
type file struct {
	what, path string
	extensions []string
	taken      bool
	save       func(ctx context.Context, path string) error
}

func (p *Pictures) files(f Files) []file {
	encoded := func(encode func(io.Writer) error) func(context.Context, string) error {
		return func(ctx context.Context, path string) error { return outfile.Save(ctx, path, encode) }
	}
	saveColor := outfile.SaveJPEG
	if extensionOf(f.Color) == ".png" {
		saveColor = outfile.SavePNG
	}
	pixels := p.Width * p.Height
	return slices.DeleteFunc([]file{
		{"colour", f.Color, []string{".png", ".jpg", ".jpeg"}, p.Color != nil, func(ctx context.Context, path string) error { return saveColor(ctx, path, p.Color) }},
		{"depth", f.Depth, []string{".tif", ".tiff"}, len(p.Depth) == pixels, encoded(func(w io.Writer) error { return encodeTIFF(w, p.Depth, p.Width) })},
		{"normals", f.Normals, []string{".png"}, len(p.Normals) == pixels, encoded(func(w io.Writer) error { return outfile.EncodePNG(w, p.NormalImage()) })},
		{"entities", f.Entities, []string{".png"}, len(p.IDs) == pixels, encoded(func(w io.Writer) error { return outfile.EncodePNG(w, p.EntityImage()) })},
		{"table of entities", f.Table(), []string{".json"}, true, encoded(p.encodeTable)},
	}, func(f file) bool { return f.path == "" })
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Save writes files, each of which is replaced whole or not at all. It writes none if one has the wrong
// extension, shares its path, has no folder or is of a picture that was not taken, or if an id needs over 24 bits.
func (p *Pictures) Save(ctx context.Context, to Files) error {
	files := p.files(to)
	if err := p.check(files); err != nil {
		return err
	}
	if to.Entities != "" && len(p.Objects) > 0 && p.Objects[len(p.Objects)-1].ID >= 1<<idBits {
		return fmt.Errorf("cannot save the entities as %s: the scene has had over %d million instances and particles at once, and a PNG has no more ids", to.Entities, (1<<idBits-firstSpare-fewestFreed)/1_000_000)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	errs := make([]error, len(files))
	var saving sync.WaitGroup
	for i, f := range files {
		saving.Go(func() { errs[i] = f.save(ctx, f.path) })
	}
	saving.Wait()
	return errors.Join(errs...)
}

func (p *Pictures) check(files []file) error {
	writers := map[string]string{}
	for _, f := range files {
		place, err := outfile.Locate(f.path)
		if err == nil {
			place.Path, err = filepath.Abs(place.Path)
		}
		switch {
		case !slices.Contains(f.extensions, extensionOf(f.path)):
			err = fmt.Errorf("the name must end in %s", strings.Join(f.extensions, " or "))
		case !f.taken || min(p.Width, p.Height) < 1:
			err = errors.New("that picture was not taken")
		case err == nil && writers[place.Path] != "":
			err = fmt.Errorf("that is the file for the %s", writers[place.Path])
		}
		if err != nil {
			return fmt.Errorf("cannot save the %s as %s: %w", f.what, f.path, err)
		}
		writers[place.Path] = f.what
	}
	return nil
}

// tableVersion is that of the JSON, which is a stored format: it may gain members, and any other change raises this.
const tableVersion = 1

type tableJSON struct {
	Version int          `json:"version"`
	Width   int          `json:"width"`
	Height  int          `json:"height"`
	Views   []viewJSON   `json:"views"`
	Objects []objectJSON `json:"objects"`
}

type viewJSON struct {
	X            int           `json:"x"`
	Y            int           `json:"y"`
	Width        int           `json:"width"`
	Height       int           `json:"height"`
	Orthographic bool          `json:"orthographic"`
	FX           float64       `json:"fx"`
	FY           float64       `json:"fy"`
	CX           float64       `json:"cx"`
	CY           float64       `json:"cy"`
	Pose         [4][4]float64 `json:"pose"`
}

type objectJSON struct {
	ID       uint32 `json:"id"`
	Entity   uint64 `json:"entity"`
	Instance int    `json:"instance"`
	Name     string `json:"name"`
	Path     string `json:"path"`
}

func (p *Pictures) encodeTable(w io.Writer) error {
	t := tableJSON{tableVersion, p.Width, p.Height, make([]viewJSON, len(p.Views)), make([]objectJSON, len(p.Objects))}
	for i, v := range p.Views {
		k := v.Intrinsics
		t.Views[i] = viewJSON{X: v.Viewport.Min.X, Y: v.Viewport.Min.Y, Width: k.Width, Height: k.Height, Orthographic: v.Orthographic, FX: k.FX, FY: k.FY, CX: k.CX, CY: k.CY}
		for row := range 4 {
			t.Views[i].Pose[row] = v.Pose.Row(row)
		}
	}
	for i, o := range p.Objects {
		t.Objects[i] = objectJSON{o.ID, uint64(o.Entity), o.Instance, o.Name, o.Path}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(t)
}
