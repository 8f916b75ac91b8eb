package churn

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Gauge is the component of [Gauges]. Its size is no multiple of four.
type Gauge struct {
	Levels [20]uint16
	Flags  [3]uint8
}

// Gauges is an extension that draws nothing.
func Gauges() extension.Extension {
	return extension.Extension{
		Name: "gauges", Version: 3, Components: []extension.Component{extension.Mirror[Gauge]("gauge")},
		NewSystem: func() extension.System { return func(extension.Frame) error { return nil } },
	}
}

// variety is the assets that only [Churn.Vary] uses.
type variety struct {
	texture        *asset.Texture
	buffer         *asset.Buffer
	shader         *asset.Shader
	ribbon, bendy  *asset.Mesh
	mapped, shaded *asset.Material
	// measured has scalars, and scaled a colour scale.
	measured *asset.Mesh
	scaled   *asset.Material
	dashed   asset.Material
	lights   ecs.Entity
}

const tintSource = `
var<storage, read> tints: array<vec4f>;
fn surface(in: Fragment) -> Surface {
    var s = standard_surface(in);
    s.color = tints[0] * %g;
    return s;
}`

// Vary is Edit for every other kind of component and asset, and for the frame graph.
func (c *Churn) Vary(edits int) {
	if c.variety == nil {
		c.startVarying()
	}
	changes := slices.Concat(c.componentChanges(), c.assetChanges())
	for range edits {
		if e := c.pick(); e != 0 {
			changes[c.random.IntN(len(changes))](e)
		}
	}
}

func (c *Churn) startVarying() {
	v := &variety{
		texture: asset.NewTexture(image.NewNRGBA(image.Rect(0, 0, 80, 64))), buffer: asset.NewBuffer(make([]byte, 16)),
		shader: asset.NewShader("tint", fmt.Sprintf(tintSource, 1.0)), ribbon: &asset.Mesh{}, bendy: &asset.Mesh{},
		lights: c.Scene.Spawn(components.At(0, 5, 5), components.AmbientLight{}),
	}
	v.mapped = asset.NewMaterial(asset.MaterialOptions{ColorMap: asset.Map{Texture: v.texture}})
	v.shaded = asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(v.shader), Params: asset.Params{"tints": v.buffer}})
	must(v.bendy.SetGeometry(asset.Geometry{
		Positions: []mgl32.Vec3{{}, {2, 0, 0}, {0, 2, 0}}, Joints: make([][4]uint16, 3), Weights: []mgl32.Vec4{{1}, {1}, {1}},
		Targets: []asset.MorphTarget{{Positions: []mgl32.Vec3{{}, {1, 0, 0}, {}}}},
	}))
	c.variety, c.meshes, c.materials = v, append(c.meshes, v.ribbon, asset.Sphere(1, 40)), append(c.materials, v.mapped, v.shaded)
	v.measured, v.scaled = &asset.Mesh{}, asset.NewMaterial(asset.MaterialOptions{ColorScale: &asset.ColorScale{Bands: 9}})
	must(v.measured.SetGeometry(asset.Geometry{Positions: []mgl32.Vec3{{}, {3, 0, 0}, {0, 3, 0}}, Scalars: []float32{0, 0.5, 1}}))
	c.meshes, c.materials = append(c.meshes, v.measured), append(c.materials, v.scaled)
	c.Scene.AddExtension(Gauges())
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (c *Churn) componentChanges() []func(ecs.Entity) {
	v, some := c.variety, c.random.Float64
	return []func(ecs.Entity){
		func(e ecs.Entity) { setOrRemove(c, e, components.Name(fmt.Sprint("né ", c.random.IntN(9)))) },
		func(e ecs.Entity) { setOrRemove(c, e, components.LOD{To: 40 * some()}) },
		func(e ecs.Entity) { setOrRemove(c, e, components.Extent{Bounds: asset.Bounds{Max: c.vector(9)}}) },
		func(e ecs.Entity) {
			setOrRemove(c, e, components.Clip{Planes: []components.Plane{{Point: c.vector(0.5), Normal: c.vector(1)}}, CapColor: c.color(), NoCaps: some() < 0.2})
		},
		func(e ecs.Entity) { setOrRemove(c, e, components.PointLight{Color: c.color(), Candela: 30, Range: 9}) },
		func(e ecs.Entity) {
			setOrRemove(c, e, components.SpotLight{Color: c.color(), Candela: 90, Range: 9, Outer: 1})
		},
		func(e ecs.Entity) {
			setOrRemove(c, e, Gauge{Levels: [20]uint16{19: uint16(c.random.IntN(3))}, Flags: [3]uint8{2: uint8(e)}})
		},
		func(e ecs.Entity) {
			setOrRemove(c, e, components.Instances{Positions: []mgl64.Vec3{c.vector(3), c.vector(3)}, Scalars: []float32{0.2, float32(some())}[:2*c.random.IntN(2)]})
		},
		func(e ecs.Entity) {
			setOrRemove(c, e, components.Emitter{Seed: uint64(e), Rate: 20, Life: 1, Radius: 2 * some(), LeftBehind: some() < 0.6, Inherit: some()})
		},
		func(e ecs.Entity) {
			setOrRemove(c, e, components.Edges{Color: c.color(), Thickness: float32(c.random.IntN(4)), Crease: float64(c.random.IntN(2)), Wireframe: some() < 0.5})
		},
		func(e ecs.Entity) {
			setOrRemove(c, e, components.Outline{Color: c.color(), Width: float32(c.random.IntN(6) - 1), Behind: c.random.Float32(), Instances: c.random.Perm(c.random.IntN(3))})
		},
		func(e ecs.Entity) {
			setOrRemove(c, e, components.Grid{Color: c.color(), Spacing: some(), Thickness: 1})
		},
		func(joint ecs.Entity) {
			c.entities = append(c.entities, c.Scene.Spawn(components.Drawable{Mesh: v.bendy}, c.transform(), components.Morph{Weights: []float32{float32(some())}},
				components.Skin{Joints: []ecs.Entity{joint}, InverseBinds: []mgl32.Mat4{mgl32.Ident4()}}))
		},
		func(ecs.Entity) { setOrRemove(c, v.lights, components.AmbientLight{Sky: c.color(), Ground: c.color()}) },
		func(ecs.Entity) { setOrRemove(c, v.lights, components.Fog{Color: c.color(), Distance: 30 + 50*some()}) },
		func(ecs.Entity) {
			setOrRemove(c, v.lights, components.DirectionalLight{Direction: c.vector(1), Color: c.color(), Lux: 2, Shadows: true})
		},
		func(ecs.Entity) {
			light := c.color()
			setOrRemove(c, v.lights, components.Environment{Panorama: asset.NewPanorama(64, func(mgl64.Vec3) asset.Color { return light }), Strength: 1})
		},
	}
}

func (c *Churn) assetChanges() []func(ecs.Entity) {
	v := c.variety
	corner := func() mgl32.Vec3 { return mgl32.Vec3{3 * c.random.Float32(), 3 * c.random.Float32(), 0} }
	return []func(ecs.Entity){
		func(ecs.Entity) {
			img, at := *v.texture.Image(), c.random.IntN(50)
			img.Pix = slices.Clone(img.Pix)
			for i := range 200 {
				img.SetNRGBA(at+i%20, at+i/20, color.NRGBA{uint8(5 * at), 200, 0, 255})
			}
			v.texture.SetImage(&img)
			if at%4 == 0 {
				must(v.texture.SetLevels(&img, image.NewNRGBA(image.Rectangle{Max: img.Rect.Max.Div(2)})))
			}
		},
		func(ecs.Entity) {
			v.buffer.SetBytes([]byte{0, 0, 0, 63, 0, 0, byte(c.random.IntN(128)), 63, 0, 0, 0, 0, 0, 0, 128, 63})
		},
		func(e ecs.Entity) {
			strip := &asset.Mesh{}
			must(strip.SetGeometry(asset.Geometry{Topology: asset.Lines, Positions: []mgl32.Vec3{corner(), corner(), corner()}, Indices: []uint32{0, 1, 1, 2}}))
			v.dashed.SetOptions(asset.MaterialOptions{Thickness: 3, Strips: &asset.Strips{Dash: c.random.Float32()}})
			ecs.Set(c.Scene.World(), e, components.Drawable{Mesh: strip, Material: &v.dashed})
		},
		func(ecs.Entity) {
			v.scaled.SetRange(c.random.Float64(), 1)
			must(v.measured.Edit(c.random.IntN(3), asset.Geometry{Scalars: []float32{c.random.Float32()}}))
		},
		func(ecs.Entity) { v.shader.SetSource(fmt.Sprintf(tintSource, float64(1+c.random.IntN(2)))) },
		func(ecs.Entity) {
			must(v.ribbon.Append(asset.Geometry{Positions: []mgl32.Vec3{corner(), corner(), corner()}}))
		},
		func(ecs.Entity) {
			if vertices, _ := v.ribbon.Len(); vertices > 3 {
				must(v.ribbon.Edit(1, asset.Geometry{Positions: []mgl32.Vec3{corner()}}))
				must(v.ribbon.Truncate(vertices-3*c.random.IntN(2), 0))
			}
		},
		func(e ecs.Entity) {
			must(c.Scene.SetFrameGraph(framegraph.Clear(c.color(), framegraph.Near(e, 60, framegraph.Shadows(framegraph.ShadowOptions{Size: 256}, framegraph.Forward())))))
		},
	}
}
