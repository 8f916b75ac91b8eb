package studio

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
)

// dress finds the meshes and materials to draw in place of the models' own.
func (p *Plan) dress() (err error) {
	p.dressed = make([]map[components.Drawable]components.Drawable, len(p.subjects))
	for i, s := range p.subjects {
		if s.Model == nil {
			continue
		}
		d := dresser{
			plain: p.options.Plain, sky: p.options.Sky, crease: *cmp.Or(p.options.Crease, new(math.Pi/6)),
			// Points with no colour show a shape only if they close up into a surface.
			pointSize: p.pointSize(0.3), greyPointSize: p.pointSize(1.5),
			meshes: map[*asset.Mesh]*asset.Mesh{}, materials: map[use]*asset.Material{},
		}
		if p.dressed[i], err = d.dress(s.Model); err != nil {
			return err
		}
	}
	return nil
}

// pointSize makes sparse points large enough to cover about a share of the picture. Zero leaves them as they are.
func (p *Plan) pointSize(coverage float64) float32 {
	const widest, usualPixels = 6, 512 * 512
	if p.options.PointSize != 0 || p.options.Plain {
		return p.options.PointSize
	}
	pixels := cmp.Or(float64(p.options.Width)*float64(p.options.Height), usualPixels)
	return float32(min(max(math.Floor(math.Sqrt(coverage*pixels/float64(p.points))), 1), widest))
}

// dresser makes each new mesh and material once, so that what a model shares stays shared.
type dresser struct {
	plain, sky               bool
	pointSize, greyPointSize float32
	crease                   float64
	meshes                   map[*asset.Mesh]*asset.Mesh
	materials                map[use]*asset.Material
}

// use is a material on one kind of mesh. Lines may share one with points, and stay thin.
type use struct {
	material      *asset.Material
	topology      asset.Topology
	colored, bare bool
}

func (d *dresser) dress(m *model.Model) (map[components.Drawable]components.Drawable, error) {
	dressed := map[components.Drawable]components.Drawable{}
	for node := range m.Nodes() {
		for _, own := range node.Drawables {
			if own.Mesh == nil {
				continue
			}
			g, loaded := own.Mesh.Geometry()
			if !loaded {
				continue
			}
			mesh, err := d.mesh(own.Mesh, &g, node.Bare)
			if err != nil {
				return nil, err
			}
			if now := (components.Drawable{Mesh: mesh, Material: d.material(use{own.Material, g.Topology, len(g.Colors) > 0, node.Bare})}); now != own {
				dressed[own] = now
			}
		}
	}
	return dressed, nil
}

// mesh smooths only a bare one. In glTF, a mesh with no normals is meant to be flat.
func (d *dresser) mesh(own *asset.Mesh, g *asset.Geometry, bare bool) (_ *asset.Mesh, err error) {
	if d.plain || !bare || d.crease == 0 || g.Topology != asset.Triangles || len(g.Normals) > 0 {
		return own, nil
	}
	if d.meshes[own] == nil {
		d.meshes[own], err = asset.AdoptMesh(g.WithSmoothNormals(d.crease))
	}
	return d.meshes[own], err
}

func (d *dresser) material(u use) *asset.Material {
	if made, ok := d.materials[u]; ok {
		return made
	}
	greyed := !d.plain && !u.colored && (u.material == nil || u.bare && isUnsaid(u.material))
	sized := u.topology == asset.Points && d.pointSize != 0
	if d.materials[u] = u.material; greyed || sized {
		o := unsaid(false)
		if u.material != nil {
			o = u.material.Options()
		}
		size := d.pointSize
		if greyed {
			grey(&o, u.topology, d.sky)
			size = d.greyPointSize
		}
		if sized {
			o.Thickness = size
		}
		d.materials[u] = asset.NewMaterial(o)
	}
	return d.materials[u]
}
