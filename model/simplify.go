package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/simplify"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// SimplifyOptions say how far [Model.Simplify] goes.
type SimplifyOptions struct {
	// Keep is the share of each mesh's triangles or points to aim for, above 0 and up to 1.
	Keep float64
	// Tolerance is how far a surface may stray, as a share of its mesh's diagonal. A mesh keeps
	// more triangles if it must. Zero means 0.01.
	Tolerance float64
}

// Simplify gives the model's nodes meshes with fewer triangles and points, and leaves the old ones
// as they were. Seams, skins and morph targets survive, and where the meshes of one node meet, they
// still do. It loads lazy meshes and variants. On an error it changes nothing.
func (m *Model) Simplify(ctx context.Context, options SimplifyOptions) error {
	if !(options.Keep > 0 && options.Keep <= 1 && options.Tolerance >= 0) {
		return fmt.Errorf("simplify: Keep is %g and Tolerance %g; want a share above 0 and up to 1, and one that is not negative", options.Keep, options.Tolerance)
	}
	looks := []Variant{{Drawables: map[*Node][]components.Drawable{}}}
	for i := 0; i < len(m.Variants) && m.LoadVariant != nil; i++ {
		looks = append(looks, m.LoadVariant(i))
	}
	r := reducer{known: map[*asset.Mesh]*reduction{}}
	for node := range m.Nodes() {
		looks[0].Drawables[node] = node.Drawables
		for _, look := range looks {
			if err := r.add(ctx, look.Drawables[node]); err != nil {
				return fmt.Errorf("simplify: %w", err)
			}
		}
	}
	if err := r.run(ctx, options.Keep, cmp.Or(options.Tolerance, 0.01)); err != nil {
		return fmt.Errorf("simplify: %w", err)
	}
	for i := range looks {
		looks[i].Drawables = r.replace(looks[i].Drawables)
	}
	for node, drawables := range looks[0].Drawables {
		node.Drawables = drawables
	}
	if len(looks) > 1 {
		m.LoadVariant = func(index int) Variant { return looks[1+index] }
	}
	return nil
}

// reducer simplifies each mesh once, so that what a model shares stays shared.
type reducer struct {
	known map[*asset.Mesh]*reduction
	all   []*reduction
}

type reduction struct {
	geometry asset.Geometry
	// pinned are the positions at which it meets another mesh.
	pinned map[mgl32.Vec3]bool
	result *asset.Mesh
	err    error
}

// add takes the drawables of one node.
func (r *reducer) add(ctx context.Context, drawables []components.Drawable) error {
	var surfaces []*reduction
	fresh := false
	for _, d := range drawables {
		if d.Mesh == nil {
			continue
		}
		if r.known[d.Mesh] == nil {
			g, err := d.Mesh.Load(ctx)
			if err != nil {
				return err
			}
			r.known[d.Mesh], fresh = &reduction{geometry: g, pinned: map[mgl32.Vec3]bool{}}, true
			r.all = append(r.all, r.known[d.Mesh])
		}
		if own := r.known[d.Mesh]; own.geometry.Topology == asset.Triangles {
			surfaces = append(surfaces, own)
		}
	}
	if fresh && len(surfaces) > 1 {
		pinWhereTheyMeet(surfaces)
	}
	return nil
}

func pinWhereTheyMeet(surfaces []*reduction) {
	first := map[mgl32.Vec3]*reduction{}
	for _, s := range surfaces {
		for corner := range s.geometry.Corners() {
			if other := first[corner]; other == nil {
				first[corner] = s
			} else if other != s {
				s.pinned[corner], other.pinned[corner] = true, true
			}
		}
	}
}

func (r *reducer) run(ctx context.Context, keep, tolerance float64) error {
	pool := jobs.NewPool(0)
	defer pool.Close()
	pool.For(len(r.all), 1, func(lo, hi int) {
		for _, one := range r.all[lo:hi] {
			var g asset.Geometry
			if g, one.err = simplify.Reduce(ctx, &one.geometry, simplify.Goal{Keep: keep, Tolerance: tolerance, Pinned: one.pinned}, pool); one.err == nil {
				one.result, one.err = asset.AdoptMesh(g)
			}
		}
	})
	for _, one := range r.all {
		if one.err != nil {
			return one.err
		}
	}
	return nil
}

func (r *reducer) replace(old map[*Node][]components.Drawable) map[*Node][]components.Drawable {
	replaced := make(map[*Node][]components.Drawable, len(old))
	for node, drawables := range old {
		replaced[node] = slices.Clone(drawables)
		for i, d := range drawables {
			if one := r.known[d.Mesh]; one != nil {
				replaced[node][i].Mesh = one.result
			}
		}
	}
	return replaced
}
