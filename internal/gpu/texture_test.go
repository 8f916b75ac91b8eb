package gpu

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
)

// sampling returns a canvas whose every pixel is a WGSL expression of its
// position p, the texture source and the sampler s.
func sampling(size image.Point, source frame.Texture, s asset.Sampler, expression string) *frame.Frame {
	layout := frame.Layout{frame.FloatTexture, frame.FilteringSampler}
	f := canvas(size.X, size.Y)
	source.ID = sourceID
	f.Textures = append(f.Textures, source)
	f.Pipelines = []frame.NamedPipeline{{ID: pipelineID, Pipeline: frame.Pipeline{
		Colors: [frame.MaxColors]frame.Format{frame.RGBA8}, Layouts: [frame.MaxGroups]frame.Layout{layout},
		Source: filterPrelude + `@group(0) @binding(1) var s: sampler;
@fragment fn fragment_main(@builtin(position) p: vec4f) -> @location(0) vec4f { return ` + expression + `; }`,
	}}}
	f.Groups = []frame.BindGroup{{ID: groupID, Layout: layout, Entries: []frame.Entry{{Object: sourceID}, {Sampler: s}}}}
	f.Passes[0].Draws = []frame.Draw{{
		Pipeline: pipelineID, Viewport: image.Rectangle{Max: size}, Count: 3, Instances: 1,
		Groups: [frame.MaxGroups]frame.Binding{{Group: groupID}},
	}}
	return f
}

// shrunk is the reference mip filter: each texel averages the area that it
// covers, in linear light if the format is sRGB.
func shrunk(above []byte, from, to image.Point, format frame.Format) func(x, y int) rgba {
	overlap := func(source, target, from, to int) float64 {
		return float64(max(0, min((source+1)*to, (target+1)*from)-max(source*to, target*from))) / float64(from)
	}
	return func(x, y int) (mean rgba) {
		for channel := range mean {
			curved := format == frame.SRGBA8 && channel < 3
			sum := 0.0
			for i := range from.X * from.Y {
				v := above[4*i+channel]
				share := overlap(i%from.X, x, from.X, to.X) * overlap(i/from.X, y, from.Y, to.Y)
				sum += share * choose(curved, toLinear(v), float64(v)/255)
			}
			mean[channel] = choose(curved, toSRGB(sum), byte(math.Round(255*sum)))
		}
		return mean
	}
}

// levelOf returns a frame that reads one level of a texture.
func levelOf(source frame.Texture, level int) *frame.Frame {
	size := image.Pt(max(source.Width>>level, 1), max(source.Height>>level, 1))
	f := sampling(size, source, asset.Sampler{}, fmt.Sprintf("textureLoad(source, vec2u(p.xy), %d)", level))
	f.Textures[0].Format, f.Pipelines[0].Pipeline.Colors[0] = source.Format, source.Format
	return f
}

// likeAGPU opens the software device, but has it derive the mipmaps of large textures with shaders.
func likeAGPU(t *testing.T) *Device {
	d := openDevice(t)
	d.driver.software = false
	return d
}

func noise(format frame.Format, size image.Point, seed uint64) frame.Texture {
	random := rand.New(rand.NewPCG(1, seed))
	pixels := texels(size.X, size.Y, func(int, int) rgba { return rgba(bytesOf(random.Uint32())) })
	return frame.Texture{Format: format, Width: size.X, Height: size.Y, Pixels: pixels}
}

func TestTheCPUAndTheGPUDeriveAlike(t *testing.T) {
	cpu, gpu := openDevice(t), likeAGPU(t)
	for _, format := range []frame.Format{frame.RGBA8, frame.SRGBA8} {
		for _, size := range []image.Point{{260, 260}, {261, 259}} {
			for _, cutoff := range []uint8{0, 200} {
				source := noise(format, size, 2)
				source.Cutoff = cutoff
				for i, value := range source.Pixels { // They must be premultiplied.
					source.Pixels[i] = min(value, source.Pixels[i|3])
				}
				want := render(t, openContext(t, cpu, nil), levelOf(source, 1))
				expect(t, render(t, openContext(t, gpu, nil), levelOf(source, 1)), 2, func(x, y int) rgba { return rgba(want.Data[4*(y*want.Width+x):]) })
			}
		}
	}
}

func TestAPaintedTextureHasTheLevelsOfANewOne(t *testing.T) {
	for _, d := range []*Device{openDevice(t), likeAGPU(t)} {
		for _, side := range []int{20, 260} {
			old, patch := noise(frame.SRGBA8, image.Pt(side, side), 3), noise(frame.SRGBA8, image.Pt(7, 5), 4)
			given, fresh := slices.Clone(old.Pixels), old
			fresh.Pixels = texels(side, side, func(x, y int) rgba {
				if image.Pt(x, y).In(image.Rect(3, 2, 10, 7)) {
					return rgba(patch.Pixels[4*((y-2)*7+x-3):])
				}
				return rgba(old.Pixels[4*(y*side+x):])
			})
			for level := range 3 {
				c, f := openContext(t, d, nil), levelOf(old, level)
				render(t, c, f)
				got := render(t, c, &frame.Frame{Paints: []frame.Paint{{Texture: sourceID, Rect: image.Rect(3, 2, 10, 7), Pixels: patch.Pixels}}, Passes: f.Passes})
				if want := render(t, openContext(t, d, nil), levelOf(fresh, level)); !slices.Equal(got.Data, want.Data) {
					t.Errorf("level %d of a side of %d differs", level, side)
				}
			}
			if !slices.Equal(old.Pixels, given) {
				t.Error("the frame's pixels were written to")
			}
		}
	}
}

func TestManyTexturesTakeOneSubmission(t *testing.T) {
	d, last := likeAGPU(t), noise(frame.RGBA8, image.Pt(5, 3), 5)
	f := levelOf(last, 0)
	for i := range 500 {
		other := noise(frame.SRGBA8, image.Pt(1+i%70, 1+i%9), 6)
		other.ID = frame.ID(100 + i)
		f.Textures = slices.Insert(f.Textures, i%2*len(f.Textures), other)
	}
	if got := render(t, openContext(t, d, nil), f); !slices.Equal(got.Data, last.Pixels) || d.driver.submitted != 2 {
		t.Errorf("after %d submissions, with the frame's own, a texture holds %v, want %v", d.driver.submitted, got.Data, last.Pixels)
	}
}

func TestMipChain(t *testing.T) {
	d := openDevice(t)
	for _, format := range []frame.Format{frame.RGBA8, frame.SRGBA8} {
		for _, size := range []image.Point{{8, 8}, {13, 6}, {1, 7}} {
			t.Run(fmt.Sprint(format, size), func(t *testing.T) {
				source := noise(format, size, 2)
				above := source.Pixels
				for level := 1; size != image.Pt(1, 1); level++ {
					next := image.Pt(max(size.X/2, 1), max(size.Y/2, 1))
					got := render(t, openContext(t, d, nil), levelOf(source, level))
					expect(t, got, 1, shrunk(above, size, next, format))
					above, size = got.Data, next
				}
			})
		}
	}
}

func TestSamplers(t *testing.T) {
	const (
		across  = "textureSampleLevel(source, s, vec2f(p.x / 2.0, 0.25), 0.0)"
		down    = "textureSampleLevel(source, s, vec2f(0.25, p.x / 2.0), 0.0)"
		between = "textureSampleLevel(source, s, vec2f(0.375, 0.25), 0.0)"
		partWay = "textureSampleLevel(source, s, vec2f(0.25), 0.25)"
		distant = "textureSampleGrad(source, s, vec2f(0.375, 0.25), vec2f(4.0, 0.0), vec2f(0.0, 4.0))"
	)
	grey := func(v byte) []rgba { return []rgba{{v, v, v, 255}} }
	checker := frame.Texture{Format: frame.RGBA8, Width: 2, Height: 2, Pixels: texels(2, 2, func(x, y int) rgba {
		return choose(x == y, black, white)
	})}
	d := openDevice(t)
	for name, test := range map[string]struct {
		sampler    asset.Sampler
		expression string
		want       []rgba
	}{
		"repeat":              {asset.Sampler{WrapV: asset.Clamp}, across, []rgba{black, white, black, white}},
		"clamp":               {asset.Sampler{WrapU: asset.Clamp}, across, []rgba{black, white, white, white}},
		"mirror":              {asset.Sampler{WrapV: asset.Mirror}, down, []rgba{black, white, white, black}},
		"linear":              {asset.Sampler{}, between, grey(64)},
		"nearest":             {asset.Sampler{NearestMag: true}, between, grey(0)},
		"between levels":      {asset.Sampler{}, partWay, grey(32)},
		"nearest level":       {asset.Sampler{NearestMip: true}, partWay, grey(0)},
		"last level":          {asset.Sampler{}, distant, grey(128)},
		"no mipmaps":          {asset.Sampler{NoMipmaps: true, NearestMag: true}, distant, grey(64)},
		"no mipmaps, nearest": {asset.Sampler{NoMipmaps: true, NearestMin: true}, distant, grey(0)},
	} {
		t.Run(name, func(t *testing.T) {
			f := sampling(image.Pt(len(test.want), 1), checker, test.sampler, test.expression)
			expect(t, render(t, openContext(t, d, nil), f), 1, columns(test.want...))
		})
	}
}

func TestFloatTexture(t *testing.T) {
	const zero, one, two = 0, 0x3c00, 0x4000
	source := frame.Texture{Format: frame.RGBA16Float, Width: 2, Height: 1, Pixels: bytesOf[uint16](two, zero, one, one, zero, zero, zero, one)}
	f := sampling(image.Pt(1, 1), source, asset.Sampler{}, "textureLoad(source, vec2u(), 1)")
	expect(t, render(t, offscreen(t), f), 1, all(rgba{255, 0, 128, 255}))
}

func TestAttachmentCanBeSampled(t *testing.T) {
	source := frame.Texture{Format: frame.RGBA16Float, Width: 2, Height: 2}
	f := sampling(image.Pt(2, 2), source, asset.Sampler{}, "textureSample(source, s, p.xy / 2.0) / 4.0")
	f.Passes = []frame.Pass{{Colors: [frame.MaxColors]frame.ID{sourceID}, ClearColor: true, Background: [4]float64{4, 2, 1, 4}}, f.Passes[0]}
	expect(t, render(t, offscreen(t), f), 1, all(rgba{255, 128, 64, 255}))
}
