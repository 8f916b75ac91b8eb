package shader

import (
	"cmp"
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// Cap says how the face that closes a cut solid is drawn. It is zero for anything else.
type Cap struct {
	// Painted says that it has a colour of its own.
	Drawn, Painted bool
	// These say which maps its material has, and whether the colour map is multiplied by its alpha.
	ColorMap, MetalMap, EmissiveMap, Premultiplied bool
}

// PlanesLayout is the layout of the planes that cut a draw.
var PlanesLayout = frame.Layout{frame.DynamicUniform}

// PlanesGroup returns the number of their bind group, which is the last.
func (k *Key) PlanesGroup() int { return k.TableGroup() + int(Flag(k.Table)) }

// CutsBySample reports whether each of a pixel's samples is tested, so that a surface ends at the very ones where its cap starts.
func (k *Key) CutsBySample() bool {
	return k.Planes > 0 && k.Target.Samples > 1 && k.Topology == asset.Triangles && k.Linked.OwnVertexStage()
}

// CutVarying returns the member of a Fragment that is tested against the planes.
func (k *Key) CutVarying() wgsl.Varying {
	if k.CutsBySample() {
		return wgsl.Varying{Struct: "Fragment", Member: "engine_sampled", Attributes: "@location(15) @interpolate(perspective, sample)", Type: "vec4f"}
	}
	return wgsl.Varying{Struct: "Fragment", Member: "from_eye", Attributes: "@location(1)", Type: "vec3f"}
}

// CutsAtStart reports whether the fragment stage is not the engine's own, which cuts at its finish.
func (v *variant) CutsAtStart() bool {
	return v.Planes > 0 && (v.Stage != "" || v.Defines["fragment_main"])
}

// cutAtStart has a fragment stage start with a feature's engine_cut, and reports whether it could.
func (k *Key) cutAtStart(source, stage string) (string, bool) {
	return wgsl.CallFirst(source, cmp.Or(stage, "fragment_main"), "engine_cut", k.CutVarying())
}

func (p *Program) findCuttable() bool {
	_, fits := new(Key).cutAtStart(p.source, "")
	return (fits || !p.module.Functions["fragment_main"]) && (!p.module.Functions["vertex_main"] || wgsl.Returns(p.source, "vertex_main", "Fragment"))
}

// CheckCut says why planes cannot cut what l draws, or returns nil.
func (l *Linked) CheckCut() error {
	if l.program == nil {
		return nil
	}
	if !l.program.cuttable() {
		return fmt.Errorf("the stages of %s must pass a Fragment between them", l.Name)
	}
	// Every GPU takes twelve, and the view has one.
	const most = 10
	uniforms := 0
	for i := range l.Variables {
		uniforms += int(Flag(l.Variables[i].Kind == wgsl.Uniform))
	}
	if uniforms > most {
		return fmt.Errorf("%s has, with the built-in material's, more than %d uniforms; gather them in a struct", l.Name, most)
	}
	return nil
}
