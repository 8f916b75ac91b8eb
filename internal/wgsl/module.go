// Package wgsl reads just enough of a shader to bind its variables by name, and to know
// its outputs. All other checking is left to the GPU's compiler.
package wgsl

import (
	"fmt"
	"slices"
	"strings"
)

// The compiler recurses on expressions, and overflowing its stack would end the
// process. These limits are far below where it does.
const (
	maxStatement = 4096
	maxNesting   = 100
)

// Module is what a shader declares.
type Module struct {
	// Variables are those that need a binding and name none, in order.
	Variables []Variable
	// Functions are declared by it, and Names appear anywhere in it, as "a" or as "a.b".
	Functions, Names map[string]bool
	// Explicit lists the lines of the variables that name their own group.
	Explicit []int
	// Outputs are the colours that fragment_main returns.
	Outputs Locations

	source string
}

// Kind is what a variable binds.
type Kind uint8

// The kinds of variable.
const (
	Uniform Kind = iota
	ReadOnlyStorage
	Storage
	Texture
	TextureArray
	DepthTexture
	DepthTextureArray
	Sampler
	ComparisonSampler
	StorageTexture
	StorageTextureArray
)

// Variable is a resource that a shader uses.
type Variable struct {
	Name string
	Kind Kind
	// Type is as written, without spaces.
	Type string
	Line int
	// Fields are a uniform's; one that is not a struct is its own only field.
	Fields []Field
	// Size is a uniform's, or the least that a storage buffer must have, in bytes.
	Size int
	// Unsure says that the buffer may need more, which only the compiler can tell.
	Unsure bool

	offset int
	typ    []token
}

func faultAt(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

// Parse reads a shader's declarations. Its errors start with the number of a line.
func Parse(source string) (*Module, error) {
	m := &Module{Functions: map[string]bool{}, Names: map[string]bool{}, source: source}
	tokens := tokenize(source)
	for i, t := range tokens {
		if m.Names[t.text] = true; i > 1 && tokens[i-1].text == "." {
			m.Names[tokens[i-2].text+"."+t.text] = true
		}
	}
	declarations, err := split(tokens)
	if err != nil {
		return nil, err
	}
	structs := map[string][]token{}
	sizes := sizer{structs, map[string][]token{}, map[string]string{}, map[string]extent{}}
	for _, d := range declarations {
		if value := index(d, "="); d[0].text == "const" && value == len(d)-3 && value > 1 {
			sizes.constants[d[1].text] = d[value+1].text
		}
		if d[0].text == "alias" && len(d) > 4 {
			sizes.aliases[d[1].text] = d[3 : len(d)-1]
		}
		if err := m.declare(d, structs); err != nil {
			return nil, err
		}
	}
	m.Outputs = sizes.outputs(declarations)
	for i := range m.Variables {
		if v := &m.Variables[i]; v.Kind == Uniform {
			if err := sizes.layOut(v); err != nil {
				return nil, err
			}
		} else if v.Kind == Storage || v.Kind == ReadOnlyStorage {
			e := sizes.measure(v.typ)
			v.Size, v.Unsure = e.size, e.unsure
		}
	}
	return m, nil
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// split cuts the tokens into top-level declarations.
func split(tokens []token) (declarations [][]token, err error) {
	var open []token
	start, statement := 0, 0
	for i, t := range tokens {
		switch t.text {
		case "(", "[", "{":
			open = append(open, t)
		case ")", "]", "}":
			if len(open) == 0 || closers[open[len(open)-1].text] != t.text {
				return nil, faultAt(t.line, "this %q closes nothing", t.text)
			}
			open = open[:len(open)-1]
		}
		if statement++; strings.ContainsAny(t.text, ";,{}") {
			statement = 0
		}
		if len(open) > maxNesting || statement > maxStatement {
			return nil, faultAt(t.line, "a shader may nest %d deep, with expressions of %d tokens; split this one", maxNesting, maxStatement)
		}
		if len(open) == 0 && (t.text == ";" || t.text == "}") {
			declarations, start = append(declarations, tokens[start:i+1]), i+1
		}
	}
	if len(open) > 0 {
		return nil, faultAt(open[len(open)-1].line, "this %q is never closed", open[len(open)-1].text)
	}
	if start < len(tokens) {
		return nil, faultAt(tokens[start].line, "this declaration does not end in ; or }")
	}
	return declarations, nil
}

func (m *Module) declare(d []token, structs map[string][]token) error {
	keyword := slices.IndexFunc(d, func(t token) bool { return t.text == "fn" || t.text == "struct" || t.text == "var" })
	if keyword < 0 || len(d)-keyword < 4 {
		return nil
	}
	switch rest := d[keyword+1 : len(d)-1]; d[keyword].text {
	case "fn":
		m.Functions[rest[0].text] = true
	case "struct":
		structs[rest[0].text] = rest[2:]
	case "var":
		if index(d[:keyword], "group") >= 0 || index(d[:keyword], "binding") >= 0 {
			m.Explicit = append(m.Explicit, d[keyword].line)
			return nil
		}
		return m.declareVariable(d[keyword], rest)
	}
	return nil
}

// declareVariable reads "<space, access> name: type".
func (m *Module) declareVariable(keyword token, rest []token) error {
	space := ""
	if end := index(rest, ">"); rest[0].text == "<" && end > 0 {
		space, rest = join(rest[1:end]), rest[end+1:]
	}
	if space == "private" || space == "workgroup" {
		return nil
	}
	if len(rest) < 3 || rest[1].text != ":" {
		return faultAt(keyword.line, "this variable needs a name, a colon and a type")
	}
	v := Variable{Name: rest[0].text, Type: join(rest[2:]), Line: keyword.line, offset: keyword.offset, typ: rest[2:]}
	var known bool
	if v.Kind, known = kinds[space]; !known {
		v.Kind, known = kinds[v.Type]
	}
	if !known {
		return faultAt(v.Line, "%s is a %s, which the engine cannot fill; use var<uniform>, var<storage>, a 2D texture or a sampler", v.Name, v.Type)
	}
	m.Variables = append(m.Variables, v)
	return nil
}

// kinds are by address space, or else by type.
var kinds = map[string]Kind{
	"uniform": Uniform, "storage": ReadOnlyStorage, "storage,read": ReadOnlyStorage, "storage,read_write": Storage,
	"texture_2d<f32>": Texture, "texture_2d_array<f32>": TextureArray,
	"texture_depth_2d": DepthTexture, "texture_depth_2d_array": DepthTextureArray,
	"sampler": Sampler, "sampler_comparison": ComparisonSampler,
	"texture_storage_2d<rgba8unorm,write>": StorageTexture, "texture_storage_2d_array<rgba8unorm,write>": StorageTextureArray,
	"texture_storage_2d<rgba16float,write>": StorageTexture, "texture_storage_2d_array<rgba16float,write>": StorageTextureArray,
	"texture_storage_2d<r32float,write>": StorageTexture, "texture_storage_2d_array<r32float,write>": StorageTextureArray,
}

// Bound returns the source with each variable bound, in this group, to its place
// in Variables. Every line keeps its number.
func (m *Module) Bound(group int) string {
	var bound strings.Builder
	done := 0
	for i, v := range m.Variables {
		bound.WriteString(m.source[done:v.offset])
		fmt.Fprintf(&bound, "@group(%d) @binding(%d) ", group, i)
		done = v.offset
	}
	return bound.String() + m.source[done:]
}

func index(tokens []token, text string) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.text == text })
}

func join(tokens []token) string {
	var joined strings.Builder
	for _, t := range tokens {
		joined.WriteString(t.text)
	}
	return joined.String()
}
