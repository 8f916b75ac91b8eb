package framegraph

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/plan"
)

//go:embed smooth.wgsl
var smoothSource string

const (
	// smoothReach is how many pixels away the filter looks.
	smoothReach = 12
	// smoothMargin adds how far away an object can be that gets a pixel its second sample.
	smoothMargin = smoothReach + 12
)

// SmoothEdges antialiases what its children draw, with a filter that follows the edges in the
// finished viewport. It takes one sample a pixel, and a [SecondSample] where edges crowd, so on a
// driver that runs on the CPU a frame takes about half as long as with [Antialias]. It does
// nothing where there are four samples already, or in a target that has not exactly one colour
// image, or a Float32 one.
func SmoothEdges(children ...Node) Node { return smoothing(children, true) }

// SecondSample says whether the opaque objects that its children draw under [SmoothEdges] may ask
// for a second sample a pixel. Where their edges crowd, as in distant clutter, the picture
// is then drawn once more, half a pixel aside, and mixed in. It is on by default.
func SecondSample(on bool, children ...Node) Node {
	return setting("SecondSample", children, func(s *place) { s.SecondSample = on })
}

// smoothing leaves the user's own targets alone unless anywhere is set, since they may hold data.
func smoothing(children []Node, anywhere bool) Node {
	n := branch("SmoothEdges", children, nil)
	n.expand = func(r *resolver, at *place, children []Node) []Node {
		t, inPicture := r.plan.Target(at.Target), at.Target == at.Window || r.inPicture[at.Target]
		if at.Smoothed || at.noDraw || !inPicture && (!anywhere || len(t.Colors) != 1 || t.Colors[0] == plan.Float32) {
			return children
		}
		at.Smoothed = true
		return append(slices.Clip(children), r.smoothingFilter(*at))
	}
	return n
}

// smoothingMaterial returns the filter for a target's copy, which is encoded if it holds sRGB as plain numbers.
func smoothingMaterial(copied string, encoded bool) *asset.Material {
	shader := asset.NewShader("smooth edges", fmt.Sprintf("const ENCODED = %t;\nconst REACH = %d;\n%s", encoded, smoothReach, smoothSource))
	return asset.NewMaterial(asset.MaterialOptions{Name: "SmoothEdges", Effect: asset.EffectOf(shader), Params: asset.Params{"source": asset.Attachment{Target: copied}}})
}

// smoothingFilter copies the viewport, since a shader cannot read what it draws into, and draws it back.
func (r *resolver) smoothingFilter(at place) Node {
	name := "unsmoothed " + at.Target
	if r.plan.Target(name) == nil {
		// The copy is described once the graph has said what the picture is like.
		r.plan.AddTarget(plan.TargetOptions{Name: name})
		r.smoothed[name] = smoothedTarget{at.Target, smoothingMaterial(name, true)}
	}
	// Where one filter reads what another wrote, their reaches add up.
	if copied := r.plan.Target(name); r.filtersAgain(name, at.Viewport) || copied.Margin == 0 {
		copied.Margin += smoothMargin
	}
	return running("Filter", plan.DrawScreen, r.smoothed[name].filter, func(r *resolver, s *place) error {
		into := *s
		into.Target, into.Offscreen = name, true
		r.add(plan.Step{Action: plan.CopyColor, Source: s.Target}, into)
		s.TechniqueKeys, s.PassKeys, s.Overrides, s.State, s.Shadows, s.Camera, s.Smoothed = nil, nil, nil, asset.State{}, "", 0, false
		return nil
	})
}

// smoothedTarget is a target that has a copy for the filter to read.
type smoothedTarget struct {
	name   string
	filter *asset.Material
}

// finishSmoothing gives each copy the shape of its target, or drops the filter of one that has four samples.
func (r *resolver) finishSmoothing() {
	p, dropped := &r.plan, map[string]bool{}
	for name, smoothed := range r.smoothed {
		from := plan.PictureOptions(p.Antialias, p.Linear)
		if t := p.Target(smoothed.name); t != nil && !slices.ContainsFunc(p.Windows, func(w plan.WindowOptions) bool { return w.Name == t.Name }) {
			from = *t
		}
		if copied := p.Target(name); !from.Antialias {
			copied.Colors, copied.Width, copied.Height, copied.Scale = from.Colors, from.Width, from.Height, from.Scale
			copied.NoDepth, copied.Croppable = true, true
			if from.Colors[0] == plan.SRGB8 {
				copied.Colors = []plan.Format{plan.Linear8}
			} else if i, ok := r.materials[smoothed.filter]; ok {
				p.Materials[i] = smoothingMaterial(name, false)
			}
			if from.Scale > 0 && from.Scale < 1 {
				copied.Margin = int(float64(copied.Margin)/from.Scale) + 1
			}
			continue
		}
		dropped[name] = true
	}
	r.dropFilters(dropped)
}
