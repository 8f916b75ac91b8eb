package framegraph

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/plan"
)

var (
	//go:embed bloom.wgsl
	bloomSource string
	//go:embed glow.wgsl
	glowSource string
	//go:embed tonemap.wgsl
	toneMapSource string
)

// ToneMap is how light of any strength is fitted into a picture.
type ToneMap uint8

// The tone maps.
const (
	// Neutral is Khronos's PBR Neutral, which keeps colours true and rolls off highlights.
	Neutral ToneMap = iota
	// ACES is Narkowicz's fit to that film curve, which adds contrast.
	ACES
	// Clip cuts light off at 1.
	Clip
)

// HDROptions say how light becomes a picture. The zero value is Neutral, with no bloom.
type HDROptions struct {
	ToneMap ToneMap
	// Exposure is in stops: 1 doubles the light, and -1 halves it.
	Exposure float32
	// Bloom is the share, from 0 to 1, of light that spreads. 0.05 is a soft glow.
	Bloom float32
}

const (
	// bloomLevels is the number of times that bloom halves the image.
	bloomLevels = 5
	// bloomReach is how far light spreads, in pixels: under two texels of each level on
	// the way down, and again on the way up.
	bloomReach = 6 << bloomLevels
)

// HDR has its children draw with no limit on brightness, and then lays the result
// over the viewport, tone mapped. What they leave transparent shows what is
// behind, so a Clear outside it keeps its exact colour. They have a depth buffer of
// their own, so they and what is outside do not hide each other. They are antialiased
// if what the node draws into is.
//
// It is only Target and Fullscreen nodes, which a printed plan shows.
func HDR(options HDROptions, children ...Node) Node {
	n := branch("HDR", children, func(*resolver, *place) error {
		if options.ToneMap > Clip || !(options.Bloom >= 0 && options.Bloom <= 1) || !(math.Abs(float64(options.Exposure)) <= 64) {
			return fmt.Errorf("%+v needs a named ToneMap, a Bloom from 0 to 1, and an Exposure within 64 stops", options)
		}
		return nil
	})
	n.expand = func(r *resolver, at *place, children []Node) []Node {
		h := hdr{HDROptions: options, name: at.Path, viewport: Rect(at.Viewport)}
		if outer := r.plan.Target(at.Target); outer != nil {
			h.size = TargetOptions{Width: outer.Width, Height: outer.Height, Scale: outer.Scale, Antialias: outer.Antialias}
		}
		if at.Target == at.Window {
			r.inPicture[h.level(0)] = true
		}
		return h.nodes(children)
	}
	return n
}

// hdr is one use of an HDR node. Level 0 is what its children draw, and each
// level of bloom is half the size of the one before.
type hdr struct {
	HDROptions
	name     string
	viewport Rect
	size     TargetOptions
}

func (h *hdr) nodes(children []Node) []Node {
	nodes := []Node{h.into(0, children...)}
	glow := 0
	if h.Bloom > 0 {
		glow = 1
		blur := asset.NewShader("bloom", bloomSource+glowSource)
		for level := 1; level <= bloomLevels; level++ {
			nodes = append(nodes, h.into(level, h.pass(blur, level-1, asset.Opaque, asset.Params{"share": asset.Float(1)})))
		}
		// Each level ends as the mean of itself and all those after it.
		for level := bloomLevels - 1; level >= 1; level-- {
			after := asset.Float(bloomLevels - level)
			nodes = append(nodes, h.into(level, h.pass(blur, level+1, asset.Blend, asset.Params{"share": after / (after + 1)})))
		}
	}
	return append(nodes, h.pass(asset.NewShader("tone map", toneMapSource+glowSource), 0, asset.Blend, asset.Params{
		"glow": asset.Attachment{Target: h.level(glow)}, "bloom": asset.Float(h.Bloom),
		"gain": asset.Float(math.Exp2(float64(h.Exposure))), "curve": asset.Int(h.ToneMap),
	}))
}

func (h *hdr) level(level int) string { return fmt.Sprintf("%s %d", h.name, level) }

// into draws into the same part of a level as the node has of its own target.
func (h *hdr) into(level int, children ...Node) Node {
	o := h.size
	o.Name, o.Colors, o.NoDepth, o.Pickable, o.Antialias = h.level(level), []Format{Float16}, level > 0, true, o.Antialias && level == 0
	if o.Scale = cmp.Or(o.Scale, 1) / float64(int(1)<<level); o.Width > 0 {
		o.Width, o.Height = max(1, o.Width>>level), max(1, o.Height>>level)
	}
	if o.Croppable = true; level == 1 {
		o.Margin = bloomReach
	}
	target := Target(o, children...).Named(fmt.Sprint(level))
	enter := target.enter
	target.enter = func(r *resolver, s *place) error {
		smoothed := s.Smoothed
		err := enter(r, s)
		s.Viewport, s.Smoothed = plan.Rect(h.viewport), smoothed
		return err
	}
	return target
}

// pass runs a shader on a level, whatever the nodes around it say of materials.
func (h *hdr) pass(shader *asset.Shader, source int, alpha asset.AlphaMode, params asset.Params) Node {
	params["source"], params["part"] = asset.Attachment{Target: h.level(source)}, h.viewport.param()
	material := asset.NewMaterial(asset.MaterialOptions{Name: shader.Name(), Effect: asset.EffectOf(shader), AlphaMode: alpha, Params: params})
	return running("Fullscreen", plan.DrawScreen, material, func(_ *resolver, s *place) error {
		s.TechniqueKeys, s.PassKeys, s.Overrides, s.State, s.Shadows = nil, nil, nil, asset.State{}, ""
		return nil
	}).Named(shader.Name())
}

func (r Rect) param() asset.Vec4 {
	return asset.Vec4{float32(r.X), float32(r.Y), float32(r.Width), float32(r.Height)}
}
