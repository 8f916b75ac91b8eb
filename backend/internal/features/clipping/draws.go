package clipping

import (
	"fmt"
	"math"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
)

const (
	// A GPU moves the corners of a cap by up to 1/512 of a pixel, so the surface goes this many pixels
	// beyond the plane to meet it. A cap is lifted by twice that for each rank, which covers the excess.
	overlap, lift = 1.0 / 128, 1.0 / 64
	// A page is a buffer of uniforms, each at an offset that every GPU accepts.
	pageBlocks, blockBytes = 64, 512
)

// block has the memory layout of EngineCut.
type block struct {
	planes [components.MaxPlanes]mgl32.Vec4
	color  mgl32.Vec3
	lift   float32
	slack  mgl32.Vec4
}

const blockWords = 4 * (components.MaxPlanes + 2)

// draw gives a pass its planes, if it is cut.
func (c *clipping) draw(d *views.MeshDraw) {
	if d.Entity == 0 || d.Key.Linked == nil {
		return
	}
	r, v := c.regions.of(d.Entity), d.View
	if len(r.planes) == 0 {
		return
	}
	if err := d.Key.Linked.CheckCut(); err != nil {
		v.Report.Once(fmt.Sprintf("%v is not cut by its Clip: %v", d.Material, err))
		return
	}
	var b block
	for i := range r.planes {
		// Beyond this, a float32 might overflow.
		const far = 1e30
		b.planes[i] = affine.Narrow(r.planes[i].normal).Vec4(float32(max(min(r.planes[i].height(v.Camera.Position), far), -far)))
	}
	pixel := 1 / v.Camera.PixelsPerMetre(v.Viewport.Dy())
	if b.slack[0] = float32(overlap*pixel + rounding); v.Camera.Orthographic {
		b.slack[0], b.slack[1] = rounding, float32(overlap*pixel)
	}
	if d.Cap != nil {
		if b.planes[d.Cap.Plane] = (mgl32.Vec4{}); !v.Shadow {
			b.lift = float32(depthOf(&r.planes[d.Cap.Plane], &v.Camera, lift*pixel) * float64(1+d.Cap.Rank))
			b.color = shader.RGB(r.capColor)
		}
		keyCap(&d.Key, r.capColor != asset.Color{})
	}
	if d.Cap == nil && d.Opened && d.Key.State.Cull == asset.CullBack {
		d.Key.State.Cull = asset.CullNone
	}
	d.Key.Planes, d.Planes = uint8(len(r.planes)+3)/4, c.blocks.find(&b)
}

// depthOf returns what moving a plane towards a camera adds to its depth, which is the same all over it.
// In perspective, the distance is that at a metre ahead.
func depthOf(p *plane, c *camera.Camera, distance float64) float64 {
	const edgeOn = 1e-3
	if c.Orthographic {
		return distance/(c.Far-c.Near)/max(math.Abs(p.normal.Dot(c.Back)), edgeOn) + rounding
	}
	return distance * c.ClipFromEye().At(2, 3) / max(math.Abs(p.height(c.Position)), edgeOn*c.Near)
}

// keyCap has a key read the mean of each map, in place of the maps.
func keyCap(key *shader.Key, painted bool) {
	maps := &key.Maps
	key.Cap = shader.Cap{
		Drawn: true, Painted: painted, Premultiplied: key.Linked.Premultiplies(maps[shader.ColorMap]),
		ColorMap: maps[shader.ColorMap].Present, MetalMap: maps[shader.MetallicRoughnessMap].Present, EmissiveMap: maps[shader.EmissiveMap].Present,
	}
	clear(maps[:])
}

// blocks are a frame's uniforms, of which equal ones are shared.
type blocks struct {
	gpu *frame.Builder

	mu sync.Mutex
	// known is keyed by words, which hash much faster than floats.
	known map[[blockWords]uint32]frame.Binding
	pages []page
	used  int
}

type page struct{ buffer, group frame.ID }

// start releases the pages that the last frame did not use.
func (s *blocks) start() {
	for ; (len(s.pages)-1)*pageBlocks >= s.used; s.pages = s.pages[:len(s.pages)-1] {
		last := &s.pages[len(s.pages)-1]
		s.gpu.Release(&last.group)
		s.gpu.Release(&last.buffer)
	}
	clear(s.known)
	s.used = 0
}

// find may be called by any goroutine.
func (s *blocks) find(b *block) frame.Binding {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := [blockWords]uint32(arrays.Words(b))
	bound, ok := s.known[key]
	if ok {
		return bound
	}
	if s.known == nil {
		s.known = map[[blockWords]uint32]frame.Binding{}
	}
	if s.used == len(s.pages)*pageBlocks {
		buffer := s.gpu.NewBuffer("planes", frame.UniformBuffer, pageBlocks*blockBytes)
		s.pages = append(s.pages, page{buffer, s.gpu.NewGroup(shader.PlanesLayout, frame.Entry{Object: buffer, Size: blockBytes})})
	}
	p, offset, data := s.pages[s.used/pageBlocks], s.used%pageBlocks*blockBytes, arrays.Cast[byte](arrays.Words(b))
	s.gpu.Write(p.buffer, offset, append(s.gpu.Scratch(len(data))[:0], data...))
	bound = frame.Binding{Group: p.group, Offset: uint32(offset)}
	s.known[key], s.used = bound, s.used+1
	return bound
}
