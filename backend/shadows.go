package backend

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// widestSpot is the largest angle from its axis that one map of a lamp covers.
	widestSpot = math.Pi / 3
	// lampMargin is the texels around a lamp's map that only the filter reads.
	lampMargin = 4
)

// shadowMaps are those of one CastShadows node in one frame. Each of a sun's takes a
// layer, and the lamps' share the layers after those.
type shadowMaps struct {
	plan.ShadowMaps
	viewer eye
	// viewerHeight is that of its viewport, in pixels.
	viewerHeight int
	// cascades are the same for each sun.
	cascades []cascade
	// rungs are the powers of two at which fitted ones might end.
	rungs  []int
	maps   []shadowMap
	layers int
	// casters are the lamps that have maps, nearest first.
	casters []caster
	// receivers are the eyes that see the shadows, and unbounded says that there is no telling
	// at which of the viewer's depths.
	receivers []eye
	unbounded bool
	wedges    []spatial.Frustum
}

type shadowMap struct {
	eye      eye
	layer    int
	viewport image.Rectangle
	// record is zero for a sun's.
	record shader.LampMap
	// If it is narrowed, it has only the casters that touch one of its wedges.
	narrowed bool
	wedges   []spatial.Frustum
}

// caster is a lamp and the run of maps that it has.
type caster struct {
	lamp, first, count int
	distance           float64
}

func (b *Backend) isShadows(target string) bool {
	return slices.ContainsFunc(b.plan.Shadows, func(s plan.ShadowMaps) bool { return s.Name == target })
}

// shadowsCalled returns nil unless there are maps of this name in this frame.
func (b *Backend) shadowsCalled(name string) *shadowMaps {
	if i := slices.IndexFunc(b.shadows, func(s *shadowMaps) bool { return s.Name == name && len(s.maps) > 0 }); i >= 0 {
		return b.shadows[i]
	}
	return nil
}

func (b *Backend) fitShadows() {
	l := &b.lights
	if b.shadows = b.shadows[:0]; !l.scene.LampShadows && l.casting == [shader.MaxSuns]mgl64.Vec3{} {
		return
	}
	for _, wanted := range b.plan.Shadows {
		size, _ := b.extentOf(wanted.Target)
		viewport := wanted.Viewport.Pixels(size.X, size.Y)
		viewer, _, err := b.findViewer(wanted.Camera, aspect(viewport), wanted.Target, wanted.Viewport)
		if err != nil || viewport.Empty() || !slices.ContainsFunc(b.plan.Steps, func(s plan.Step) bool { return s.Target == wanted.Name }) {
			continue
		}
		s := next(&b.shadows, func() *shadowMaps { return &shadowMaps{} })
		s.ShadowMaps, s.viewer, s.viewerHeight, s.maps, s.layers = wanted, viewer, viewport.Dy(), s.maps[:0], 0
		if s.cascades = s.cascades[:0]; l.casting != [shader.MaxSuns]mgl64.Vec3{} {
			b.fitCascades(s)
		}
		for _, toward := range l.casting {
			for n := 0; n < len(s.cascades) && toward != (mgl64.Vec3{}); n++ {
				s.addCascade(toward, s.cascades[n])
			}
		}
		if wanting := s.addLamps(l.lamps); wanting > s.Lamps && !b.saidShadowless {
			b.saidShadowless = true
			b.out.Warnings = append(b.out.Warnings, fmt.Sprintf("%d lamps in view cast shadows, and only the nearest %d have maps; raise ShadowOptions.Lamps", wanting, s.Lamps))
		}
	}
}

// addCasters adds a view for each of the maps that a step draws into.
func (b *Backend) addCasters(step *plan.Step) {
	if s := b.shadowsCalled(step.Target); s != nil {
		for i := range s.maps {
			m := &s.maps[i]
			b.addView(&framing{step: step, layer: m.layer, whole: m.viewport, viewport: m.viewport, casts: m, seen: true, eye: m.eye, viewer: s.viewer})
		}
	}
}

// facing returns an eye that looks away from back, and whose roll depends on nothing else.
func facing(back mgl64.Vec3) eye {
	up := mgl64.Vec3{0, 1, 0}
	if math.Abs(back.Y()) > 0.999 {
		up = mgl64.Vec3{0, 0, -1}
	}
	right := up.Cross(back).Normalize()
	return eye{right: right, up: back.Cross(right), back: back}
}

// addLamps returns how many wanted maps.
func (s *shadowMaps) addLamps(lamps []lamp) (wanting int) {
	frustum := s.viewer.frustum()
	s.casters = s.casters[:0]
	for i := range lamps {
		if l := &lamps[i]; l.shadows && l.reaches(&frustum) {
			s.casters = append(s.casters, caster{lamp: i, distance: l.position.Sub(s.viewer.position).Len()})
		}
	}
	slices.SortStableFunc(s.casters, func(a, b caster) int { return cmp.Compare(a.distance, b.distance) })
	wanting, s.casters = len(s.casters), s.casters[:min(len(s.casters), s.Lamps)]
	sunMaps := len(s.maps)
	for i := range s.casters {
		c, l := &s.casters[i], &lamps[s.casters[i].lamp]
		if c.first, c.count = len(s.maps), 1; l.outer <= widestSpot {
			s.addLampMap(l, l.back, math.Tan(l.outer), sunMaps)
			continue
		}
		c.count = 6
		for _, back := range [...]mgl64.Vec3{{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}} {
			s.addLampMap(l, back, 1, sunMaps)
		}
	}
	return wanting
}

func (s *shadowMaps) addLampMap(l *lamp, back mgl64.Vec3, half float64, sunMaps int) {
	side, across, tile := float64(s.LampSize), s.Size/s.LampSize, len(s.maps)-sunMaps
	e := facing(back)
	half *= side / (side - 2*lampMargin)
	e.position, e.halfWidth, e.halfHeight, e.near, e.far = l.position, half, half, min(l.reach/1000, 0.01), l.reach
	x, y, share := tile%across, tile/across%across, 0.5/float64(across)
	m := shadowMap{eye: e, layer: sunMaps + tile/(across*across), viewport: image.Rectangle{image.Pt(x, y).Mul(s.LampSize), image.Pt(x+1, y+1).Mul(s.LampSize)}}
	place := mgl64.Translate3D(share*float64(2*x+1), share*float64(2*y+1), 0).Mul4(mgl64.Scale3D(share, -share, 1))
	for i, value := range place.Mul4(e.clipFromEye()) {
		m.record.MapFromLamp[i] = float32(value)
	}
	m.record.Layer, m.record.Texel = float32(m.layer), float32(2*half/side)
	s.maps, s.layers = append(s.maps, m), m.layer+1
}

// ofLamp returns the maps of the lamp at this place in the frame's. S may be nil.
func (s *shadowMaps) ofLamp(lamp int) []shadowMap {
	for i := 0; s != nil && i < len(s.casters); i++ {
		if c := s.casters[i]; c.lamp == lamp {
			return s.maps[c.first:][:c.count]
		}
	}
	return nil
}

// setUniform puts the suns' maps as an eye at this position reads them.
func (s *shadowMaps) setUniform(u *shader.Lighting, scene *shader.Scene, l *lighting, from mgl64.Vec3) {
	if u.ShadowTexel = 1 / float32(s.Size); !s.bounded() {
		u.ShadowDepth = 1
	}
	// The shader has room for all the cascades there could be, so that it stays the same as they
	// come and go. Those in use are the last. A model seen whole is spared that.
	maps, slots := s.maps, s.Cascades
	if s.bounded() && len(s.cascades) == 1 {
		slots = 1
	}
	unused := slots - len(s.cascades)
	for i, toward := range l.casting {
		if toward == (mgl64.Vec3{}) {
			continue
		}
		sun, e := &u.Suns[i], &maps[0].eye
		sun.Layer, sun.Right, sun.Up = float32(maps[0].layer-unused), affine.Narrow(e.right).Vec4(0), affine.Narrow(e.up).Vec4(0)
		for n := range s.cascades {
			offset := maps[n].eye.position.Sub(from)
			sun.Cascades[unused+n] = affine.Narrow(mgl64.Vec3{offset.Dot(e.right), offset.Dot(e.up), offset.Dot(e.back)}).Vec4(float32(maps[n].eye.halfWidth))
		}
		scene.Shadowed[i], scene.Cascades, maps = true, slots, maps[len(s.cascades):]
	}
}
