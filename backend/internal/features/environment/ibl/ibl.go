// Package ibl turns a panorama into what shaders need to light a surface with it.
package ibl

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sync"

	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/x448/float16"
)

const (
	// The levels from blurredWidth down are blurred as GGX does. Wider ones are means
	// of texels, which is near enough for lobes so narrow.
	blurredWidth, narrowest = 256, 16
	largestHalf             = 65504
	texelBytes              = 8
)

// Image is light by longitude and latitude, in rows from the top.
type Image struct {
	Pixels        []mgl32.Vec3
	Width, Height int
}

// Light is a panorama made ready.
type Light struct {
	// Width is that of the first level, which is half as high.
	Width, Levels int
	// Texels are RGBA half floats, level after level. The last is for a roughness of 1.
	Texels []byte
	// Matte weighs 1, x, y, z, xy, yz, zx, xx and yy of a normal, to give what a matte
	// white surface shows.
	Matte [9]mgl32.Vec3
	// To that it adds Sun times the cosine of the angle from Toward, if that is positive.
	Sun, Toward mgl32.Vec3
}

// Prepare makes levels that are each roughnessStep times rougher than the one before.
func Prepare(panorama Image, roughnessStep float64, pool *jobs.Pool) Light {
	width := max(1<<bits.Len(uint(panorama.Width-1)), blurredWidth)
	means := []Image{panorama.resampled(width, pool)}
	for means[len(means)-1].Width > narrowest {
		means = append(means, means[len(means)-1].halved())
	}
	light := Light{Width: width, Levels: len(means), Texels: make([]byte, 0, texelBytes*len(means[0].Pixels)*4/3)}
	light.Matte = light.takeSun(means[len(means)-4]).matte()
	for level, mean := range means {
		if level > 0 && mean.Width <= blurredWidth {
			// A coarser source saves most of the work where there is most.
			source := mean
			if mean.Width > blurredWidth/4 {
				source = means[level+1]
			}
			mean = source.blurred(mean.Width, math.Pow(roughnessStep, float64(level+1-len(means))), pool)
		}
		light.Texels = mean.appendHalves(light.Texels)
	}
	return light
}

func newImage(width int) Image { return Image{make([]mgl32.Vec3, width*width/2), width, width / 2} }

func (m Image) row(y int) []mgl32.Vec3 { return m.Pixels[y*m.Width:][:m.Width] }

// latitude returns the radius of a row's circle, and its height.
func (m Image) latitude(y int) (radius, height float64) {
	return math.Sincos(math.Pi * (float64(y) + 0.5) / float64(m.Height))
}

func (m Image) appendHalves(texels []byte) []byte {
	half := func(value float32) uint64 { return uint64(float16.Fromfloat32(min(value, largestHalf))) }
	opaque := half(1) << 48
	for i := range m.Pixels {
		p := &m.Pixels[i]
		texels = binary.LittleEndian.AppendUint64(texels, half(p[0])|half(p[1])<<16|half(p[2])<<32|opaque)
	}
	return texels
}

// remembered is how many panoramas a cache holds.
const remembered = 4

// Cache holds the last few panoramas that were prepared, for engines that come and go on one
// device. It is goroutine-safe. The zero value is empty, and a nil one holds nothing.
type Cache struct {
	mu sync.Mutex
	// lights is keyed by a panorama's first pixel, which tells it from another.
	lights *simplelru.LRU[*mgl32.Vec3, func() Light]
}

// Get returns what prepare did for these pixels, which must not be changed.
func (c *Cache) Get(pixels []mgl32.Vec3, prepare func() Light) Light {
	if c == nil {
		return prepare()
	}
	c.mu.Lock()
	if c.lights == nil {
		c.lights, _ = simplelru.NewLRU[*mgl32.Vec3, func() Light](remembered, nil) // Only a size under 1 fails.
	}
	light, ok := c.lights.Get(&pixels[0])
	if !ok {
		light = sync.OnceValue(prepare)
		c.lights.Add(&pixels[0], light)
	}
	c.mu.Unlock()
	return light()
}
