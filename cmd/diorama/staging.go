package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

// staging is the flags that put models in front of a camera and light them.
type staging struct {
	Files []string `arg:"" sep:"none" name:"file" help:"Models in .gltf, .glb, .obj, .ply, .stl, .drc, .las, .laz, .xyz, .pts or .csv, and elevation in .tif, .hgt, .asc, .png or a z/x/y folder, or a .zip or .gz of one. Each is shown at its own coordinates."`
	reading
	landscaping
	Overviews   string      `enum:"auto,always,imagery,never" default:"auto" placeholder:"WHEN" help:"When a large TIFF is read through its own overviews, which is quick but estimates distant heights: always, imagery or never (default: always in a window, and for imagery in a saved picture)."`
	Size        app.Size    `default:"1280x720" placeholder:"WxH" help:"Size in pixels (default ${default})."`
	Up          upAxis      `placeholder:"y|z" help:"The model's upward axis (default: z for a scan in LAS, LAZ or text, else y). Over elevation, z makes --eye and --target map coordinates."`
	Eye         *vector     `placeholder:"X,Y,Z" help:"Where the camera is (default: where it sees the whole model)."`
	Target      *vector     `placeholder:"X,Y,Z" help:"What it looks at (default: the model's middle)."`
	FOV         float64     `default:"35" placeholder:"DEGREES" help:"Vertical field of view (default ${default})."`
	Near        *float64    `placeholder:"METRES" help:"Distance at which the view starts (default: before the nearest thing)."`
	Far         *float64    `placeholder:"METRES" help:"Distance at which it ends (default: never)."`
	Sun         *vector     `placeholder:"X,Y,Z" help:"The way the light travels (default: over the camera's shoulder)."`
	Lux         *float32    `placeholder:"LUX" help:"The sun's strength (default 2.4, or 4.5 over elevation; with a panorama or --own-lights there is no sun unless this or --sun is given)."`
	Background  *background `placeholder:"R,G,B|none" help:"In sRGB, 0 to 255, or transparent (default: grey, or the environment)."`
	Environment string      `placeholder:"FILE.hdr|sky" help:"Light with a Radiance panorama, or a clear sky, in place of the studio."`
	OwnLights   bool        `help:"Light with the model's own lights in place of the studio."`
	Exposure    float32     `placeholder:"STOPS" help:"Brighten or darken: 1 doubles the light."`
	PointSize   *float32    `placeholder:"PIXELS" help:"The width of points (default: by how few there are, or 1 with --plain)."`
	PointBudget int         `default:"4000000" placeholder:"N" help:"The most points drawn; a larger cloud is thinned (default ${default})."`
	Samples     int         `default:"1" placeholder:"1|4" help:"Samples a pixel: with 1, a filter smooths the edges; 4 is finer, and slow on a CPU (default ${default})."`
	Detail      *float64    `placeholder:"PIXELS" help:"How far a simplified mesh may be off; 0 draws every triangle (default 0.3)."`
	Crease      *float64    `placeholder:"DEGREES" help:"Where an STL, OBJ or PLY has no normals, edges sharper than this stay so, and the rest are smoothed; 0 leaves every face flat (default 30)."`

	NoGround      bool `help:"Leave out the ground that shows the model's shadow."`
	NoOcclusion   bool `help:"Leave out ambient occlusion, which darkens creases."`
	NoSoftShadows bool `help:"Keep the sun's shadows sharp."`
	Plain         bool `help:"The model as its file has it, under the sun alone: no studio, ground, shadows, tone mapping or smoothing."`
}

const widestPoint, coarsestDetail = 64, 64

func (s *staging) check() error {
	switch {
	case !(s.FOV > 0 && s.FOV < 180):
		return fmt.Errorf("--fov is %g; it must be between 0 and 180 degrees", s.FOV)
	case s.Near != nil && (!(*s.Near > 0) || math.IsInf(*s.Near, 0)):
		return fmt.Errorf("--near is %g; it must be above 0 and finite", *s.Near)
	case s.Far != nil && (!(*s.Far > 0) || s.Near != nil && *s.Far <= *s.Near):
		return fmt.Errorf("--far is %g; it must be above 0 and above --near", *s.Far)
	case s.Lux != nil && !(*s.Lux >= 0 && *s.Lux <= math.MaxFloat32):
		return fmt.Errorf("--lux is %g; it must be 0 or more, and finite", *s.Lux)
	case !(math.Abs(float64(s.Exposure)) <= 32) || s.Plain && s.Exposure != 0:
		return fmt.Errorf("--exposure is %g; it must be from -32 to 32, and 0 with --plain", s.Exposure)
	case s.Sun != nil && s.Sun.Len() == 0:
		return errors.New("--sun is 0,0,0; it must be a direction")
	case s.PointSize != nil && !(*s.PointSize >= 1 && *s.PointSize <= widestPoint):
		return fmt.Errorf("--point-size is %g; it must be from 1 to %d", *s.PointSize, widestPoint)
	case s.Samples != 1 && s.Samples != 4 || s.Plain && s.Samples != 1:
		return fmt.Errorf("--samples is %d; it must be 1 or 4, and 1 with --plain", s.Samples)
	case s.Detail != nil && !(*s.Detail >= 0 && *s.Detail <= coarsestDetail):
		return fmt.Errorf("--detail is %g; it must be from 0 to %d", *s.Detail, coarsestDetail)
	case s.Crease != nil && (!(*s.Crease >= 0 && *s.Crease <= 180) || s.Plain && *s.Crease != 0):
		return fmt.Errorf("--crease is %g; it must be from 0 to 180 degrees, and 0 with --plain", *s.Crease)
	case s.PointBudget < 1:
		return fmt.Errorf("--point-budget is %d; it must be at least 1", s.PointBudget)
	}
	return errors.Join(s.reading.check(s.Files...), s.landscaping.check(s.Files))
}

// named returns the files and folders that the flags give to be read.
func (s *staging) named() []string {
	paths := slices.Clone(s.Files)
	if s.Imagery != "" {
		paths = append(paths, s.Imagery)
	}
	if s.hasPanorama() {
		paths = append(paths, s.Environment)
	}
	return paths
}

// vector is a flag written as X,Y,Z.
type vector struct{ mgl64.Vec3 }

func (v *vector) UnmarshalText(text []byte) error {
	bad := fmt.Errorf("%q is not three numbers, such as 1,-2.5,0", text)
	parts := strings.Split(string(text), ",")
	if len(parts) != len(v.Vec3) {
		return bad
	}
	for i, part := range parts {
		value, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || math.IsNaN(value) {
			return bad
		}
		if math.Abs(value) > math.MaxFloat32 {
			return fmt.Errorf("%s is too large to draw with", part)
		}
		v.Vec3[i] = value
	}
	return nil
}

// background is a flag written as R,G,B or none.
type background struct{ color asset.Color }

func (b *background) UnmarshalText(text []byte) error {
	if strings.EqualFold(strings.TrimSpace(string(text)), "none") {
		b.color = asset.Color{}
		return nil
	}
	bad := fmt.Errorf("%q is neither none nor three whole numbers from 0 to 255, such as 48,64,96", text)
	var v vector
	if v.UnmarshalText(text) != nil {
		return bad
	}
	for _, value := range v.Vec3 {
		if value < 0 || value > 255 || value != math.Trunc(value) {
			return bad
		}
	}
	b.color = asset.SRGB(uint8(v.X()), uint8(v.Y()), uint8(v.Z()))
	return nil
}

// upAxis is a flag written as y or z.
type upAxis struct{ studio.Axis }

func (u *upAxis) UnmarshalText(text []byte) error {
	axis, ok := map[string]studio.Axis{"y": studio.YUp, "z": studio.ZUp}[strings.ToLower(string(text))]
	if !ok {
		return fmt.Errorf("%q is neither y nor z", text)
	}
	u.Axis = axis
	return nil
}

// stand takes a flag's coordinates to the world's, where Y is up.
func (u upAxis) stand(v mgl64.Vec3) mgl64.Vec3 {
	if u.Axis == studio.ZUp {
		return mgl64.Vec3{v.X(), v.Z(), -v.Y()}
	}
	return v
}
