// Package plan is a frame graph resolved to steps, as the arbiter carries it and the backend
// runs it. Recordings hold these types, so each may only gain fields, at its end.
package plan

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// Plan is a graph resolved to the steps of a frame, in order.
type Plan struct {
	Steps             []Step
	Antialias, Linear bool
	// Targets include those of the Shadows and the Windows. Only the plan's methods add to them and the Shadows.
	Targets []TargetOptions
	Shadows []ShadowMaps
	Windows []WindowOptions
	// Materials are those that the steps name, by their place here.
	Materials []*asset.Material
	// Muted are the paths of the views under a NoDraw, which have no steps.
	Muted []string
	// Warnings say what is allowed and is probably a mistake.
	Warnings []string

	// targets and shadows give the places of those by name.
	targets, shadows map[string]int
}

// Sealed is a plan that only the engine can open. It is what the public Plan is made of.
type Sealed struct{ plan *Plan }

// Seal hides a plan.
func Seal(p *Plan) Sealed { return Sealed{p} }

// Open returns an empty plan for the zero value.
func (s Sealed) Open() *Plan { return cmp.Or(s.plan, &Plan{}) }

// Action is what a step does.
type Action uint8

// The actions.
const (
	DrawOpaque Action = iota
	DrawBlended
	ClearAll
	ClearDepthOnly
	TakeCapture
	DrawScreen
	Dispatch
	TakeBuffer
	// CopyColor copies the viewport from a layer of the step's Source to the same place in its Target.
	CopyColor
)

// Draws reports whether a draws entities, which makes its step a view.
func (a Action) Draws() bool { return a == DrawOpaque || a == DrawBlended }

// Clears reports whether a clears colour or depth.
func (a Action) Clears() bool { return a == ClearAll || a == ClearDepthOnly }

// Step is one thing that a frame does, with all that it inherits.
type Step struct {
	Action Action
	// Path names the nodes from the root to this one.
	Path string
	// Switches must all be on for the step to run.
	Switches []string
	// Window is empty for the main one, and Target for its picture.
	Window, Target string
	Layer          int
	// Offscreen says that the step's pixels do not end up where they are in the
	// picture, as they do without a Target, or through a Pickable one.
	Offscreen bool
	// Viewport is in fractions of the whole target.
	Viewport Rect

	// Camera is a view's camera, and zero for the scene's default one.
	Camera    ecs.Entity
	Filters   []LayerFilter
	Sort      []SortKey
	NoCulling bool
	NoPicking bool
	Near      []Proximity
	// PointBudget is zero for the default.
	PointBudget int
	// Shadows names the maps that it receives.
	Shadows string
	// Sky says that the step runs only in a scene with an environment.
	Sky bool

	TechniqueKeys, PassKeys []string
	State                   asset.State
	// Overrides are the materials whose parameters win, nearest first.
	Overrides []int
	// Material is what DrawScreen and Dispatch run. For TakeBuffer it has the
	// buffer as its only parameter.
	Material   int
	Workgroups [3]uint32

	// Color is what ClearAll fills with.
	Color asset.Color
	// Capture is the name that TakeCapture and TakeBuffer answer to.
	Capture string
	// Vertices is how many DrawScreen has. Zero means the one triangle that covers the viewport.
	Vertices uint32

	// Source is the target that CopyColor reads.
	Source string
	// Smoothed says that a filter will smooth the edges of what it draws.
	Smoothed bool
	// Detail is the error allowed in a mesh, in pixels.
	Detail float64
	// Occlusion skips what is hidden, and NearFirst reorders the objects of each draw.
	Occlusion, NearFirst bool
	// SecondSample lets its objects ask for one, if it is Smoothed.
	SecondSample bool

	ToneMap ToneMap
	// Anisotropic filters textures along their slant.
	Anisotropic bool
	// BlendLayers is how many surfaces over a pixel DrawBlended puts in order.
	BlendLayers int
	// AmbientOcclusion and DepthShading are strengths, and zero for none. OcclusionRadius is in metres, and zero for any.
	AmbientOcclusion, OcclusionRadius, DepthShading float64
	// WidensHighlights keeps them from sparkling, if it is antialiased. Only old recordings lack it.
	WidensHighlights bool
	// Overlay says that it is of a graph that runs after the scene's own.
	Overlay bool
}

// ToneMap is the curve that a step puts light through, as it shades.
type ToneMap uint8

// The tone maps.
const (
	Clip ToneMap = iota
	Neutral
	ACES
)

// DefaultBlendLayers is what a step has unless it is told, and the others are the most that it can.
const (
	DefaultBlendLayers = 8
	MaxBlendLayers     = 64
	MaxStrength        = 16
)

// DefaultDetail is the error that a step allows unless it is told, and MaxDetail the most that it can.
const (
	DefaultDetail = 0.3
	MaxDetail     = 1024
)

// Dropping returns the index of the first filter that drops an entity on these layers, or -1.
func (s *Step) Dropping(layers components.Layers) int {
	return slices.IndexFunc(s.Filters, func(f LayerFilter) bool { return !f.Passes(layers) })
}

// Proximity keeps the entities whose middle is within Distance of Entity's origin.
type Proximity struct {
	Entity   ecs.Entity
	Distance float64
}

// CropMargin returns how many more pixels a crop of the picture must draw on each
// side. If it must be cut from the whole picture, the error says why.
func (p Plan) CropMargin() (pixels int, err error) {
	inMain := map[string]bool{}
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Window == "" {
			inMain[s.Target] = true
		}
	}
	for _, t := range p.Targets {
		if t.Width > 0 || !inMain[t.Name] {
			continue
		}
		if pixels += t.Margin; !t.Croppable || t.Keep {
			return 0, fmt.Errorf("the frame graph's target %q is not Croppable, or is kept", t.Name)
		}
	}
	return pixels, nil
}

// AddTarget adds one with a new name.
func (p *Plan) AddTarget(t TargetOptions) {
	if p.targets == nil {
		p.targets, p.shadows = map[string]int{}, map[string]int{}
	}
	p.targets[t.Name], p.Targets = len(p.Targets), append(p.Targets, t)
}

// AddShadows adds maps with a new name, and their target.
func (p *Plan) AddShadows(s ShadowMaps) {
	p.AddTarget(TargetOptions{Name: s.Name, DepthOnly: true, Width: s.Size, Height: s.Size})
	p.shadows[s.Name], p.Shadows = len(p.Shadows), append(p.Shadows, s)
}

// RemoveTargets removes those of these names, which hold no shadows.
func (p *Plan) RemoveTargets(names map[string]bool) {
	p.Targets = slices.DeleteFunc(p.Targets, func(t TargetOptions) bool { return names[t.Name] })
	clear(p.targets)
	for i := range p.Targets {
		p.targets[p.Targets[i].Name] = i
	}
}

// Target returns nil if there is none of this name.
func (p *Plan) Target(name string) *TargetOptions {
	if i, ok := p.targets[name]; ok {
		return &p.Targets[i]
	}
	return nil
}

// IsShadows reports whether a target holds shadow maps.
func (p *Plan) IsShadows(target string) bool {
	_, ok := p.shadows[target]
	return ok
}

// These types are the twins of those in package framegraph, which explains them.
type (
	// Rect is in fractions of a target.
	Rect struct{ X, Y, Width, Height float64 }
	// LayerFilter picks entities by their layers.
	LayerFilter struct{ Any, All, None, NotAll components.Layers }
	// SortKey is one way to order draws.
	SortKey uint8
	// Format is that of a colour image.
	Format uint8

	// TargetOptions describe images to draw into.
	TargetOptions struct {
		Name                                 string
		Colors                               []Format
		DepthOnly, NoDepth                   bool
		Width, Height                        int
		Scale                                float64
		Layers                               int
		Antialias, Keep, Pickable, Croppable bool
		Margin                               int
	}
	// ShadowOptions have their defaults filled in.
	ShadowOptions struct {
		Size, Cascades  int
		Distance        float64
		Bounds          asset.Bounds
		LampSize, Lamps int
		Redraw          bool
	}
	// WindowOptions describe a window beside the main one.
	WindowOptions struct {
		Name          string
		Width, Height int
	}
)

// The sort keys.
const (
	ByMaterial SortKey = iota
	FrontToBack
	BackToFront
	ByEntity
)

// The formats.
const (
	SRGB8 Format = iota
	Linear8
	Float16
	Float32
)

// ShadowMaps is one CastShadows node, resolved.
type ShadowMaps struct {
	ShadowOptions
	// Name is also that of their target.
	Name string
	// Camera, Target and Viewport are those of the view that the maps are fitted to.
	Camera   ecs.Entity
	Target   string
	Viewport Rect
}

// Whole returns all of a target.
func Whole() Rect { return Rect{Width: 1, Height: 1} }

// Pixels returns r on a target of this size. Rects that touch share no pixel
// and leave none between them.
func (r Rect) Pixels(width, height int) image.Rectangle {
	// The nudge makes edges that differ only by rounding land together.
	at := func(fraction float64, size int) int { return int(fraction*float64(size) + 0.5 + 1e-6) }
	pixels := image.Rect(at(r.X, width), at(r.Y, height), at(r.X+r.Width, width), at(r.Y+r.Height, height))
	return pixels.Intersect(image.Rect(0, 0, width, height))
}

// Within returns r, which is in fractions of outer, in those of the target.
func (r Rect) Within(outer Rect) Rect {
	return Rect{outer.X + outer.Width*r.X, outer.Y + outer.Height*r.Y, outer.Width * r.Width, outer.Height * r.Height}
}

// Overlaps reports whether two rects share more than an edge.
func (r Rect) Overlaps(o Rect) bool {
	const rounding = 1e-9
	return r.Y+r.Height-o.Y > rounding && o.Y+o.Height-r.Y > rounding && r.X+r.Width-o.X > rounding && o.X+o.Width-r.X > rounding
}

// Passes reports whether an entity on these layers passes the filter.
func (f LayerFilter) Passes(on components.Layers) bool {
	return (f.Any == 0 || on&f.Any != 0) && on&f.All == f.All &&
		on&f.None == 0 && (f.NotAll == 0 || on&f.NotAll != f.NotAll)
}

// String returns the key's name.
func (k SortKey) String() string {
	return [...]string{"ByMaterial", "FrontToBack", "BackToFront", "ByEntity"}[k]
}

// Decisive drops the keys that have no ties left to order, and ByEntity, which
// ends every order anyway.
func Decisive(keys []SortKey) []SortKey {
	var kept []SortKey
	for _, key := range keys {
		if key == ByEntity {
			break
		}
		sameMeasure := func(k SortKey) bool { return (k == ByMaterial) == (key == ByMaterial) }
		if !slices.ContainsFunc(kept, sameMeasure) {
			kept = append(kept, key)
		}
	}
	return kept
}

// PictureOptions describes the picture of a window, as a target.
func PictureOptions(antialias, linear bool) TargetOptions {
	if linear {
		return TargetOptions{Colors: []Format{Linear8}, Antialias: antialias}
	}
	return TargetOptions{Colors: []Format{SRGB8}, Antialias: antialias}
}

// Size returns the target's size beside a picture of this one.
func (o TargetOptions) Size(picture image.Point) image.Point {
	if o.Width > 0 {
		return image.Pt(o.Width, o.Height)
	}
	scaled := func(side int) int { return max(1, int(math.Round(float64(side)*cmp.Or(o.Scale, 1)))) }
	return image.Pt(scaled(picture.X), scaled(picture.Y))
}
