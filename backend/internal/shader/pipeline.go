package shader

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
)

// Target is what a pipeline must know of the images that it draws into.
type Target struct {
	Colors  [frame.MaxColors]frame.Format
	Depth   frame.Format
	Samples int
}

// Outputs returns the number of colour images.
func (t Target) Outputs() int {
	if n := slices.Index(t.Colors[:], frame.NoFormat); n >= 0 {
		return n
	}
	return len(t.Colors)
}

// Bound is a program with the layout of the bind group that was made for it.
type Bound struct {
	// Linked is nil to draw magenta, or to clear.
	Linked *Linked
	Layout frame.Layout
	// BufferSizes has eight bytes for each buffer that only the compiler can check: its size.
	BufferSizes string
	// OneSurfaceMap says that occlusion has the texture and the sampler of the metallic-roughness map.
	OneSurfaceMap bool
}

// Key is everything that decides a pipeline.
type Key struct {
	Bound
	Material
	Options Options
	Target  Target
	// State has no zero field, but for its stencil and bias.
	State asset.State
	Use   Use
	// Smoothed says that a filter will smooth the edges of what is drawn.
	Smoothed bool
	Images   ImageSlots
	// Stage, unless empty, names a feature's block that has the fragment stage. For meshes it calls that engine_stage.
	Stage string
	// Sensed gives the fragment stage its position and its normal, whatever the shading, and blends nothing.
	Sensed bool
	// OneCopy draws both sides of what blends at once.
	OneCopy bool
	// Clears fills the viewport with the premultiplied colour that starts the view's uniform.
	Clears bool

	Topology asset.Topology
	Has      [Attributes]bool
	// Tinted says that some object has a tint, and Mirrored that these are turned inside out.
	Tinted, Mirrored bool
	// Faceted says that a triangle's first vertex has the normal of all of it.
	Faceted bool
	// OneRecord says that all the instances share one.
	OneRecord bool
	// Quads says that each line or point is a quad, whose vertex stage a feature supplies. It is
	// an instance, unless Corners says that the mesh repeats it for each of its four vertices.
	Quads, Corners bool
	// Table says that the mesh has a table, in a bind group of TableLayout.
	Table bool
	// Planes is how many fours of planes cut it, in a bind group of PlanesLayout.
	Planes uint8
	Cap    Cap
}

// DrawsSidesApart reports whether each instance comes twice: see [Material.SidesApart].
func (k *Key) DrawsSidesApart() bool { return k.SidesApart(k.Topology) && !k.OneRecord && !k.OneCopy }

// DrawsBehind reports whether it draws only what is behind the target's depth.
func (k *Key) DrawsBehind() bool { return k.State.DepthTest == asset.Greater }

// TableLayout is the layout of a mesh's table.
var TableLayout = frame.Layout{frame.VertexUintTexture}

// TableGroup returns the number of the table's bind group, which follows the material's if there is one.
func (k *Key) TableGroup() int { return 1 + int(Flag(k.Layout[0] != frame.NoSlot)) }

// Pipeline describes a key's pipeline. A mesh's streams are the slots of its instances' records,
// then the attributes that it has. What may fail to compile has a fallback, in magenta.
func (l *Library) Pipeline(k Key) (named frame.NamedPipeline) {
	p := &named.Pipeline
	*p = frame.Pipeline{Label: "fill", Layouts: [frame.MaxGroups]frame.Layout{l.GroupLayout(k.Use, k.Images), k.Layout}, Compute: k.Use == ForCompute}
	if !p.Compute {
		k.setState(p)
	}
	if k.Use == ForMeshes {
		k.setStreams(p)
	}
	if k.Table {
		p.Layouts[k.TableGroup()] = TableLayout
	}
	if k.Planes > 0 {
		p.Layouts[k.PlanesGroup()] = PlanesLayout
	}
	if k.Stage != "" && k.Use == ForScreen {
		v := l.variant(&k, nil, false)
		p.Label, p.Source = k.Stage, v.expand("view", "lighting", "screen")+v.Hook(k.Stage)
		return named
	}
	linked := k.Linked
	if linked == nil {
		p.Source = l.fill(k)
		return named
	}
	v := l.variant(&k, linked.program, linked.standard)
	if v.NoFragmentStage && !k.Table && !k.Has[Joints] {
		return l.depthOnly(k, *p)
	}
	parts := [...][]string{ForMeshes: {"view", "lighting", "vertex", "fragment"}, ForScreen: {"view", "lighting", "screen"}, ForCompute: {"view"}}[k.Use]
	head := linked.head
	if k.Sensed {
		head = linked.withSlot()
	}
	p.Label, p.Source, p.Custom = linked.Name, head+v.expand(parts...), !linked.BuiltIn()
	if k.Stage != "" {
		p.Fragment = "engine_stage"
	}
	if v.CutsAtStart() {
		p.Source, _ = k.cutAtStart(p.Source, p.Fragment)
	}
	if p.Custom || k.Target.Outputs() > 1 {
		named.Fallback = l.fill(k)
	}
	for i, sizes := 0, []byte(k.BufferSizes); len(sizes) > 0; i++ {
		if v := &linked.Variables[i]; v.Unsure {
			size := binary.LittleEndian.Uint64(sizes)
			named.Checks = append(named.Checks, frame.SizeCheck{Binding: i, Bytes: size, Failure: fmt.Sprintf("%s has %d bytes; its type needs more", v.Name, size)})
			sizes = sizes[8:]
		}
	}
	return named
}

// depthOnly leaves out the material and all the streams after the positions, which a draw may still
// bind. A shadow map's casters then share a pipeline, which the device compiles once.
func (l *Library) depthOnly(k Key, p frame.Pipeline) frame.NamedPipeline {
	k.Material, k.Has = Material{Shading: asset.Unlit, Billboard: k.Billboard}, [Attributes]bool{Position: true}
	k.Tinted, k.Faceted = false, false
	p.Label, p.Layouts[1], p.Source = k.Linked.Name, frame.Layout{}, l.variant(&k, nil, false).expand("view", "vertex")+"@fragment fn fragment_main() {}"
	clear(p.Streams[2:])
	return frame.NamedPipeline{Pipeline: p}
}

// fill returns the shader that draws the key's shape in one colour.
func (l *Library) fill(k Key) string {
	outputs := k.Target.Outputs()
	k.Material, k.Has, k.Target = Material{Shading: asset.Unlit, Billboard: k.Billboard}, [Attributes]bool{}, Target{}
	v := l.variant(&k, nil, false)
	if v.Outputs, v.Fills = outputs, true; k.Use != ForMeshes {
		return v.expand("screen", "fill")
	}
	v.Custom = true // which leaves out the material
	return v.expand("view", "vertex", "fill")
}

func (k *Key) setState(p *frame.Pipeline) {
	p.Colors, p.Depth, p.Samples = k.Target.Colors, k.Target.Depth, k.Target.Samples
	p.State, p.Clockwise = k.State, k.Mirrored
	p.State.Stencil.Value = 0 // so that draws with other values share the pipeline
	if k.Sensed {
		p.State.Blending = asset.BlendReplace
	}
	if k.Topology != asset.Triangles {
		p.State.DepthBias = 0
	}
}

func (k *Key) setStreams(p *frame.Pipeline) {
	p.Topology = k.Topology
	instanced := k.Quads && !k.Corners
	p.Streams[0] = frame.Stream{Attribute: frame.Uint, PerInstance: true, Constant: k.OneRecord || instanced}
	if k.Quads {
		p.Topology, p.Strip, p.State.Cull = asset.Triangles, instanced, asset.CullNone
	}
	types := [Attributes]frame.Attribute{frame.Float3, frame.Float3, frame.Float4, frame.Float2, frame.Float2, frame.Float4, frame.Uint4, frame.Uint}
	next := 1
	for attribute, has := range k.Has {
		if has {
			p.Streams[next] = frame.Stream{Attribute: types[attribute], Location: uint8(attribute + 1), PerInstance: instanced, Paired: k.Quads && k.Topology == asset.Lines}
			if Attribute(attribute) == Scalar {
				p.Streams[next].Location = uint8(Color + 1)
			}
			next++
		}
	}
}
