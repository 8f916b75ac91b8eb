// Package materials is a demo scene: rows of plastic and metal balls from smooth to
// rough, behind a row that uses maps, alpha and shaders.
package materials

import (
	"image"
	"image/color"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

const tiles = `
fn surface(in: Fragment) -> Surface {
    var s = standard_surface(in);
    let at = in.position.xz / 0.65;
    let blur = fwidth(at);
    let joint = saturate((0.012 - abs(fract(at) - 0.5)) / blur + 0.5) * saturate(0.024 / blur);
    s.color *= 1.0 - 0.5 * max(joint.x, joint.y);
    return s;
}`

const marble = `
fn surface(in: Fragment) -> Surface {
    var p = in.position * 5.0;
    for (var octave = 1.0; octave < 20.0; octave *= 1.9) {
        p += sin(p.yzx * octave + octave) * 0.7 / octave;
    }
    let vein = smoothstep(0.3, 0.1, abs(sin(p.x + p.y)));
    var s = standard_surface(in);
    s.color = mix(s.color, vec3f(1.0, 0.72, 0.3), vein);
    s.metallic = vein;
    return s;
}`

// New builds the scene.
func New() (*frontend.Scene, error) {
	scene := frontend.NewScene()
	target, sun := mgl64.Vec3{0, 0.2, 0.45}, mgl64.Vec3{0.6, -0.7, -0.45}
	scene.Spawn(components.Camera{FOV: 0.46}, components.LookAt(mgl64.Vec3{0.8, 5.6, 10.2}, target), frontend.Orbit{Target: target})
	scene.Spawn(components.DirectionalLight{Direction: sun, Color: asset.RGB(1, 0.93, 0.82), Lux: 3, Shadows: true})
	scene.Spawn(components.Environment{Panorama: asset.NewPanorama(1024, courtyard)})
	floor := asset.MaterialOptions{Color: asset.SRGB(170, 160, 148), Roughness: 0.8, Effect: asset.EffectOf(asset.NewShader("tiles", tiles))}
	scene.Spawn(components.Drawable{Mesh: asset.Plane(600, 600), Material: asset.NewMaterial(floor)})

	ball := asset.Sphere(0.5, 64)
	for column, special := range specials() {
		roughness := 0.05 + 0.17*float32(column)
		for row, options := range []asset.MaterialOptions{
			{Color: asset.SRGB(190, 25, 25), Roughness: roughness},
			{Color: asset.RGB(1, 0.77, 0.34), Metallic: 1, Roughness: roughness},
			special,
		} {
			scene.Spawn(components.Drawable{Mesh: ball, Material: asset.NewMaterial(options)}, components.At(1.3*(float64(column)-2.5), 0.5, 1.95*(float64(row)-1)))
		}
	}
	draws := fg.Shadows(fg.ShadowOptions{}, fg.Opaque(), fg.Sky(), fg.Blended())
	return scene, scene.SetFrameGraph(fg.HDR(fg.HDROptions{Bloom: 0.03}, fg.Antialias(draws)))
}

func specials() []asset.MaterialOptions {
	dimples := paint(func(u, v float64) color.NRGBA {
		slope := mgl64.Vec2{u, -v}.Mul(-0.5)
		if u*u+v*v > 0.7 {
			slope = mgl64.Vec2{}
		}
		return color.NRGBA{R: uint8(128 + 127*slope.X()), G: uint8(128 + 127*slope.Y()), B: 240, A: 255}
	})
	holes := paint(func(u, v float64) color.NRGBA {
		return color.NRGBA{R: 255, G: 255, B: 255, A: uint8(255 * mgl64.Clamp(8*(math.Hypot(u, v)-0.72), 0, 1))}
	})
	seams := paint(func(u, v float64) color.NRGBA {
		glow := uint8(255 * mgl64.Clamp(12*(max(u*u, v*v)-0.8), 0, 1))
		return color.NRGBA{R: glow, G: glow, B: glow, A: 255}
	})
	return []asset.MaterialOptions{
		{Name: "chrome", Metallic: 1, Color: asset.RGB(0.9, 0.9, 0.92), Roughness: 0.02},
		{Name: "hammered copper", Metallic: 1, Color: asset.RGB(0.95, 0.55, 0.4), Roughness: 0.22, NormalMap: dimples},
		{Name: "marble", Color: asset.SRGB(15, 70, 60), Roughness: 0.15, Effect: asset.EffectOf(asset.NewShader("marble", marble))},
		{Name: "cage", Color: asset.SRGB(30, 100, 200), Roughness: 0.35, ColorMap: holes, AlphaMode: asset.Mask, DoubleSided: true},
		{Name: "embers", Color: asset.SRGB(25, 25, 28), Roughness: 0.5, EmissiveMap: seams, Emissive: asset.RGB(4, 0.7, 0.08)},
		{Name: "tinted film", Color: asset.SRGB(60, 200, 190).WithAlpha(0.45), Roughness: 0.08, AlphaMode: asset.Blend, DoubleSided: true},
	}
}

// courtyard gives the balls something to mirror: paving, an arcade, and a cloudy sky.
func courtyard(from mgl64.Vec3) asset.Color {
	scaled := func(r, g, b, by float64) asset.Color { return asset.RGB(float32(r*by), float32(g*by), float32(b*by)) }
	around, rise := math.Atan2(from.X(), from.Z()), from.Y()/math.Hypot(from.X(), from.Z())
	bay := math.Remainder(around*14/(2*math.Pi), 1)
	switch {
	case rise < -0.08:
		// The ground straight below lies in the ball's own shade.
		return scaled(0.4, 0.36, 0.32, 0.15+0.85*min(1, 1.6*(1+from.Y())))
	case rise < 0.42 && math.Hypot(bay, max(rise-0.14, 0)*2.2) < 0.32:
		return scaled(0.03, 0.025, 0.02, 1)
	case rise < 0.42:
		return scaled(0.8, 0.68, 0.52, 0.8+0.6*math.Sin(around-0.6))
	}
	p := from.Mul(1 / from.Y())
	cloud := mgl64.Clamp(0.8*math.Sin(2.1*p.X()+1.3*math.Sin(2.7*p.Z()))*math.Sin(1.7*p.Z()+1+0.5*math.Sin(5*p.X()))+0.15, 0, 1)
	return scaled(0.2+1.3*cloud, 0.33+1.15*cloud, 0.62+0.8*cloud, 1)
}

// paint repeats a cell, whose u and v run from -1 to 1, around a ball.
func paint(cell func(u, v float64) color.NRGBA) asset.Map {
	const side, rows = 64, 8
	img := image.NewNRGBA(image.Rect(0, 0, 2*rows*side, rows*side))
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			img.SetNRGBA(x, y, cell(float64(2*(x%side)+1)/side-1, float64(2*(y%side)+1)/side-1))
		}
	}
	return asset.Map{Texture: asset.NewTexture(img)}
}
