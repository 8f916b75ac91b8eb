package crowd

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// The plan, in metres: round steps, and the track around them.
const (
	steps               = 6
	stepDepth, stepRise = 1.1, 0.28
	lanes, laneWidth    = 12, 1.0
	trackStart          = steps*stepDepth + 1
	trackEdge           = trackStart + lanes*laneWidth
)

// Steps count from the lowest.
func stepRadius(step int) float64 { return float64(steps-step) * stepDepth }
func stepTop(step int) float64    { return float64(step+1) * stepRise }

var markings = asset.NewShader("track", `
var<uniform> track_start: f32;
var<uniform> lane_width: f32;
var<uniform> lanes: f32;

fn surface(in: Fragment) -> Surface {
    var s = standard_surface(in);
    let lane = (length(in.position.xz) - track_start) / lane_width;
    let pixel = fwidth(lane);
    let nearest_line = clamp(round(lane), 0.0, lanes);
    let paint = saturate((0.025 - abs(lane - nearest_line)) / pixel + 0.5) * min(1.0, 0.1 / pixel);
    let clay = mix(vec3f(0.5, 0.15, 0.09), vec3f(0.56, 0.2, 0.11), floor(lane / 3.0) % 2.0);
    let grass = vec3f(0.13, 0.27, 0.06);
    s.color = mix(select(grass, clay, lane > 0.0 && lane < lanes), vec3f(0.85), paint);
    return s;
}`)

func buildGround(scene *frontend.Scene) {
	scene.Spawn(components.Fog{Distance: 400, Height: 20})
	scene.Spawn(components.Drawable{Mesh: asset.Plane(3000, 3000), Material: asset.NewMaterial(asset.MaterialOptions{
		Roughness: 0.95, NoShadow: true, Effect: asset.EffectOf(markings),
		Params: asset.Params{"track_start": asset.Float(trackStart), "lane_width": asset.Float(laneWidth), "lanes": asset.Float(lanes)},
	})})
	stone := asset.NewMaterial(asset.MaterialOptions{Color: asset.SRGB(214, 206, 192), Roughness: 0.9})
	disc := components.Drawable{Mesh: asset.Cylinder(1, stepRise, 96), Material: stone}
	for step := range steps {
		scene.Spawn(disc, components.At(0, stepTop(step)-stepRise/2, 0).Scaled(stepRadius(step), 1, stepRadius(step)))
	}
}

// The trees stand from clearing to groveDepth metres beyond the track, which leaves
// room for the camera to go round.
const clearing, groveDepth = 8, 16

func (c *crowd) plantTrees() {
	const count = 110
	var trunks, crowns components.Instances
	for i := range count {
		at, size := onCircle(trackEdge+c.between(clearing, groveDepth), 2*math.Pi*float64(i)/count), c.between(1.2, 2)
		trunks.Positions = append(trunks.Positions, at)
		leaves := asset.RGB(float32(c.between(0.05, 0.2)), float32(c.between(0.2, 0.3)), 0.03)
		for range 3 {
			crowns.Positions = append(crowns.Positions, at.Add(mgl64.Vec3{c.between(-0.7, 0.7), 1.3 + size*c.between(0.8, 1.6), c.between(-0.7, 0.7)}))
			crowns.Scales = append(crowns.Scales, mgl64.Vec3{size, size, size}.Mul(c.between(0.7, 1)))
			crowns.Colors = append(crowns.Colors, leaves)
		}
	}
	bark := asset.NewMaterial(asset.MaterialOptions{Color: asset.SRGB(104, 76, 54), Roughness: 1})
	c.scene.Spawn(trunks, components.At(0, 1.5, 0), components.Drawable{Mesh: asset.Cylinder(0.2, 3, 8), Material: bark})
	c.scene.Spawn(crowns, components.Drawable{Mesh: asset.Sphere(1, 14), Material: asset.NewMaterial(asset.MaterialOptions{Roughness: 1})})
}
