package shader

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// Program is a user's shader. Nil stands for the built-in one.
type Program struct {
	name, source    string
	module          *wgsl.Module
	animated        bool
	shadesElsewhere bool
	cuttable        func() bool
	borrowed        func() *borrowed
	// err says why it cannot be used.
	err error
}

// NewProgram reads a shader's declarations. A fault in them comes out on linking.
func NewProgram(name, source string) *Program {
	p := &Program{name: name, source: source}
	if p.module, p.err = wgsl.Parse(source); p.err != nil {
		p.err = fmt.Errorf("%s:%w", name, p.err)
	} else if lines := p.module.Explicit; len(lines) > 0 {
		p.err = fmt.Errorf("%s:%d: leave out @group and @binding; variables are bound by name", name, lines[0])
	} else {
		p.animated = p.module.Names["view.time"] || p.module.Names["view.seconds"]
		p.cuttable, p.borrowed = sync.OnceValue(p.findCuttable), sync.OnceValue(p.borrow)
		p.shadesElsewhere = anyShade.MatchString(ownShade.ReplaceAllString(source, ""))
	}
	return p
}

// These match a call of shade, and one for the fragment's own position.
var anyShade, ownShade = regexp.MustCompile(`\bshade\s*\(`), regexp.MustCompile(`\bshade\s*\(\s*\w+\s*,\s*\w+\.from_eye\s*\)`)

// ShadesElsewhere reports whether the program may light a point that is not in view.
func (p *Program) ShadesElsewhere() bool { return p != nil && p.shadesElsewhere }

// Mentions reports whether a name appears in the program, or might if it could be read.
func (p *Program) Mentions(name string) bool {
	return p != nil && (p.err != nil || p.module.Names[name])
}

// Shapes reports whether the program may move vertices or drop fragments, and so
// must be run to know a mesh's shadow.
func (p *Program) Shapes() bool {
	return p.Mentions("displace") || p.Mentions("vertex_main") || p.dropsFragments()
}

// premultiplies is false where the program samples the colour map itself, and so expects it as it is.
func (p *Program) premultiplies(color Map) bool { return color.SeeThrough && !p.Mentions("color_map") }

// Use is what a shader is run for.
type Use uint8

// The uses.
const (
	ForMeshes Use = iota
	ForScreen
	ForCompute
)

// Linked is a program with all the variables that it needs for one use. They make
// up bind group 1, in order.
type Linked struct {
	Name      string
	Variables []wgsl.Variable
	// Lines counts those of the user's own source, which comes first.
	Lines int

	program *Program
	// standard says that the built-in material's parameters are among the variables.
	standard bool
	head     string
}

// BuiltIn reports whether l is the built-in shader.
func (l *Linked) BuiltIn() bool { return l != nil && l.program == nil }

// Animated reports whether l reads the view's time, so that its picture changes by itself.
func (l *Linked) Animated() bool { return l.program != nil && l.program.animated }

// Premultiplies reports whether l wants the colour map multiplied by its alpha.
func (l *Linked) Premultiplies(color Map) bool { return l.program.premultiplies(color) }

// OwnVertexStage reports whether the vertex stage is the engine's, and so can be changed.
func (l *Linked) OwnVertexStage() bool {
	return l != nil && (l.program == nil || !l.program.module.Functions["vertex_main"])
}

// Link prepares p, which may be nil, for a use with a material.
func (l *Library) Link(p *Program, use Use, m Material) (*Linked, error) {
	linked := &Linked{Name: "the built-in shader", program: p, standard: use == ForMeshes}
	if err := p.check(use); err != nil {
		return nil, err
	}
	if p != nil {
		linked.Name, linked.head, linked.Lines = p.name, p.source+"\n"+seam, strings.Count(p.source, "\n")+1
		linked.standard = linked.standard && (!p.module.Functions["fragment_main"] || m.Thick || p.Mentions("standard_surface") || p.Mentions("material") || p.Mentions("scale_color"))
	}
	if linked.standard {
		linked.head += l.variant(&Key{Material: m}, nil, true).expand("parameters")
	}
	module, err := wgsl.Parse(linked.head)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", linked.Name, err)
	}
	linked.Variables, linked.head = module.Variables, module.Bound(1)
	return linked, linked.checkLimits(use)
}

// checkLimits holds the variables to what every GPU takes, beside the engine's own.
func (l *Linked) checkLimits(use Use) error {
	textures, samplers := MaxMaterialTextures, MaxMaterialSamplers
	if use == ForCompute {
		textures, samplers = 16, 16
	}
	for _, limit := range []struct {
		what        string
		first, last wgsl.Kind
		most        int
	}{
		{"variables", wgsl.Uniform, wgsl.StorageTextureArray, len(frame.Layout{})},
		{"uniforms; gather them in a struct", wgsl.Uniform, wgsl.Uniform, 11},
		{"storage buffers", wgsl.ReadOnlyStorage, wgsl.Storage, 8},
		{"textures", wgsl.Texture, wgsl.DepthTextureArray, textures},
		{"samplers", wgsl.Sampler, wgsl.ComparisonSampler, samplers},
		{"storage textures", wgsl.StorageTexture, wgsl.StorageTextureArray, 4},
	} {
		others := func(v wgsl.Variable) bool { return v.Kind < limit.first || v.Kind > limit.last }
		if len(slices.DeleteFunc(slices.Clone(l.Variables), others)) > limit.most {
			return fmt.Errorf("%s has, with the built-in material's, more than %d %s", l.Name, limit.most, limit.what)
		}
	}
	return nil
}

func (p *Program) check(use Use) error {
	needs := [...][]string{
		ForMeshes: {"surface", "displace", "vertex_main", "fragment_main"}, ForScreen: {"fragment_main"}, ForCompute: {"compute_main"},
	}[use]
	switch {
	case p == nil && use != ForMeshes:
		return errors.New("the built-in shader draws only meshes; give the material an Effect with a Shader")
	case p == nil:
		return nil
	case p.err != nil:
		return p.err
	case !slices.ContainsFunc(needs, func(name string) bool { return p.module.Functions[name] }):
		return fmt.Errorf("%s must define a function called %s", p.name, strings.Join(needs, " or "))
	}
	return nil
}

// seam is the line between a user's source and the engine's.
const seam = "// The engine's part starts here.\n"

var (
	// place is how the compiler points into a source.
	place = regexp.MustCompile(`┌─ [^\n]*?:(\d+):(\d+)`)
	// preamble is the library's way of saying that there was an error.
	preamble = regexp.MustCompile(`(?s)^.*?In wgpu\w+[^\n]*\n\s*(Shader '[^\n]*?' (parsing|validation) error: )?(error: )?`)
	// snippet is its quotation of the source.
	snippet = regexp.MustCompile(`(?m)^\s*\d*\s*[┌│·╭╰].*$`)
)

// Explain turns the GPU compiler's complaint about a pipeline into one line, which
// starts with the shader's name and, if the fault is in the user's source, the
// line and column there.
func Explain(name, source, complaint string) string {
	own, _, _ := strings.Cut(source, seam)
	where := name
	if at := place.FindStringSubmatch(complaint); at != nil {
		if line, _ := strconv.Atoi(at[1]); line <= strings.Count(own, "\n") {
			where = fmt.Sprintf("%s:%s:%s", name, at[1], at[2])
		} else {
			where += ", where the engine's WGSL uses it"
		}
	}
	reason := snippet.ReplaceAllString(preamble.ReplaceAllString(complaint, ""), "")
	return where + ": " + strings.Join(strings.Fields(reason), " ")
}
