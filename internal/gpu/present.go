package gpu

import (
	"errors"
	"fmt"
	"image"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// storeLight is for a target that encodes sRGB itself, and storeSRGB for one that
// stores what it is given. Both are opaque.
const (
	storeLight = `
fn store(light: vec3f) -> vec4f { return vec4f(light, 1.0); }
`
	storeSRGB = `
fn store(light: vec3f) -> vec4f {
	let curve = 1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055;
	return vec4f(select(curve, 12.92 * light, light <= vec3f(0.0031308)), 1.0);
}
`
)

const copyShader = filterPrelude + `
@fragment fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
	return store(textureLoad(source, vec2u(position.xy), 0).rgb);
}
`

// paneShader interpolates, and reads nothing outside the pane. Each rectangle is a corner and a size.
const paneShader = filterPrelude + `
struct Pane { texels: vec4f, pixels: vec4f }
@group(0) @binding(1) var<uniform> pane: Pane;

fn texel(at: vec2f) -> vec3f {
	return textureLoad(source, vec2u(pane.texels.xy + clamp(at, vec2f(0.0), pane.texels.zw - 1.0)), 0).rgb;
}

@fragment fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
	let at = (position.xy - pane.pixels.xy) * (pane.texels.zw / pane.pixels.zw) - 0.5;
	let first = floor(at);
	let share = at - first;
	if all(share == vec2f(0.0)) { return store(texel(first)); }
	let top = mix(texel(first), texel(first + vec2f(1.0, 0.0)), share.x);
	let bottom = mix(texel(first + vec2f(0.0, 1.0)), texel(first + 1.0), share.x);
	return store(mix(top, bottom, share.y));
}
`

// pane is a frame.Pane that is ready to draw.
type pane struct {
	texture *texture
	to      image.Rectangle
	// uniform is nil if the texture fills the window as it is.
	uniform *buffer
}

// present shows textures in the window, or reports that it is stale. It must
// directly follow a submission, which proves that the device is not lost.
func (e *executor) present(p frame.Present) (stale bool, err error) {
	s := e.surfaces[p.Window]
	if s == nil {
		return false, nil
	}
	panes, size, err := e.panesOf(p)
	if err == nil {
		stale, err = s.show(panes, size)
	}
	for _, pane := range panes {
		if pane.uniform != nil {
			pane.uniform.Release()
		}
	}
	if err != nil {
		return false, fmt.Errorf("presenting: %w", err)
	}
	return stale, nil
}

func (e *executor) presentable(id frame.ID) (*texture, error) {
	t, err := lookUp[*texture](e.objects, "texture", id)
	if err == nil && (isDepth(t.format) || t.layers > 1 || t.samples > 1) {
		err = errors.New("the texture is not a colour one with one sample")
	}
	return t, err
}

// panesOf returns those that it made even with an error.
func (e *executor) panesOf(p frame.Present) (panes []pane, size image.Point, _ error) {
	if len(p.Panes) == 0 {
		t, err := e.presentable(p.Texture)
		if err != nil {
			return nil, size, err
		}
		return []pane{{texture: t}}, t.bounds.Size(), nil
	}
	for _, given := range p.Panes {
		t, err := e.presentable(given.Texture)
		if err == nil {
			err = checkWithin(given.To, image.Rectangle{Max: p.Size}.Intersect(image.Rect(0, 0, e.limits.TextureSize, e.limits.TextureSize)))
		}
		if err != nil {
			return panes, size, err
		}
		var numbers []float32
		for _, r := range [...]image.Rectangle{given.From, given.To} {
			numbers = append(numbers, float32(r.Min.X), float32(r.Min.Y), float32(r.Dx()), float32(r.Dy()))
		}
		uniform, err := e.uniform(numbers)
		if err != nil {
			return panes, size, err
		}
		panes = append(panes, pane{t, given.To, uniform})
	}
	return panes, p.Size, nil
}

func (s *surface) show(panes []pane, size image.Point) (stale bool, err error) {
	if s.stuck != nil {
		return false, s.stuck
	}
	target, err := s.acquire(size)
	if target == 0 {
		return true, err
	}
	return false, s.paint(target, panes)
}

// paint draws the panes on the window's texture, which starts black, and presents that.
func (s *surface) paint(target wgpu.Texture, panes []pane) error {
	view := target.CreateView(nil)
	defer view.Release()
	s.stuck = s.submit(func(encoder wgpu.CommandEncoder) (err error) {
		for _, p := range panes {
			shader, inputs := copyShader, []wgpu.BindGroupEntry{{TextureView: p.texture.view}}
			if p.uniform != nil {
				shader, inputs = paneShader, append(inputs, p.uniform.entry(1))
			}
			err = errors.Join(err, s.filter(encoder, shader+s.format.store, view, s.format.native, p.to, inputs...))
		}
		return err
	})
	if s.stuck == nil && !s.handle.Present() {
		s.stuck = errors.New("the window refused the frame")
	}
	if s.stuck != nil {
		s.uncounted += 2 // the texture and the surface
		return s.stuck
	}
	target.Release()
	return nil
}
