package wgsl

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const sample = `// var<uniform> commented: f32;
struct Params { a: f32, b: vec3<f32>, c: f32, d: vec2f, }
var <uniform> params : Params;
var<private> scratch: f32;
@group(0) @binding(0) var<uniform> theirs: f32;
/* /* nested */ var hidden: sampler; */ var<storage, read_write> list: array<f32, 4>;
var größe: texture_2d< f32 >;
@fragment fn fragment_main() { var local: sampler; }
`

func TestParseFindsTheVariablesThatNeedBindings(t *testing.T) {
	for _, source := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		m, err := Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		for i := range m.Variables {
			m.Variables[i].offset, m.Variables[i].typ = 0, nil
		}
		want := []Variable{
			{Name: "params", Kind: Uniform, Type: "Params", Line: 3, Size: 48, Fields: []Field{
				{"a", "f32", 2, 0}, {"b", "vec3f", 2, 16}, {"c", "f32", 2, 28}, {"d", "vec2f", 2, 32},
			}},
			{Name: "list", Kind: Storage, Type: "array<f32,4>", Line: 6, Size: 16},
			{Name: "größe", Kind: Texture, Type: "texture_2d<f32>", Line: 7},
		}
		if !reflect.DeepEqual(m.Variables, want) || !m.Functions["fragment_main"] || m.Names["hidden"] || !reflect.DeepEqual(m.Explicit, []int{5}) {
			t.Errorf("got %+v", m)
		}
	}
}

func TestParseFindsTheColoursThatTheFragmentStageReturns(t *testing.T) {
	const main = "@fragment fn fragment_main(@location(3) in: vec4<f32>) "
	for source, want := range map[string]Locations{
		main + "{}": 0,
		main + "-> @builtin(frag_depth) f32 { return 1.0; }":                                         0,
		"fn other() -> @location(1) f32 {}" + main + "-> @location(0) vec4<f32> {}":                  0b1,
		main + "-> Out {} struct Out { @location(0) a: vec4f, @location( 2u, ) location: vec4f }":    0b101,
		"const N = 1; alias A = B; alias B = C; struct C { @location(N) a: f32 }" + main + "-> A {}": 0b10,
		main + "-> @location(1 + 1) vec4f {}":                                                        AllLocations,
		"alias A = A;" + main + "-> A {}":                                                            0,
	} {
		if m, err := Parse(source); err != nil || m.Outputs != want {
			t.Errorf("%s: got %+v, %v; want the outputs %b", source, m, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{sample, "struct O { @location(1) a: f32 } fn fragment_main() -> O {}", "var<> a;", "struct {} var<uniform> a: b;", "fn;", "/*", "var<uniform a: f32;", "struct S { , } var<uniform> s: S;"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		m, err := Parse(source)
		if err != nil {
			var line int
			if _, missing := fmt.Sscanf(err.Error(), "%d: ", &line); missing != nil || line < 1 || line > strings.Count(source, "\n")+1 {
				t.Fatalf("the error %v has no line of the source", err)
			}
			return
		}
		if len(VeilUniforms(source)) == 0 && source != "" {
			t.Fatal("veiling lost the source")
		}
		if bound := m.Bound(1); strings.Count(bound, "\n") != strings.Count(source, "\n") || len(bound) < len(source) {
			t.Fatalf("binding changed the lines: %q", bound)
		}
	})
}

func TestTheLeastSizesOfStorageBuffers(t *testing.T) {
	const declarations = "const N = 5u; struct A { x: f32, m: mat3x3<f32>, v: vec2u } struct B { n: atomic<u32>, rest: array<A>, } struct C { c: C }\n"
	for typ, want := range map[string]int{
		"f32": 4, "vec3<f32>": 12, "array<vec3f>": 16, "mat4x2f": 32, "A": 80, "B": 96, "array<array<A, 2>, N>": 800, "array<u32, 2 * N>": 4, "C": 4,
	} {
		m, err := Parse(declarations + "var<storage> v: " + typ + ";")
		if err != nil || m.Variables[0].Size != want {
			t.Errorf("%s: got %+v and %v, want %d bytes", typ, m, err, want)
		}
	}
}

func TestVeilingLeavesOtherSourcesAndOtherVariablesAlone(t *testing.T) {
	const plain = "var<storage> uniform_list: array<f32>;\n@compute @workgroup_size(1) fn compute_main() { var uniform = 1; }"
	if got := VeilUniforms(plain); got != plain {
		t.Errorf("a source with no uniform became %s", got)
	}
	got := VeilUniforms("@group(0) @binding(0) var<uniform> a: array<vec4f, 2>; // note\nfn helper() {}\n@vertex fn main() {}")
	for _, want := range []string{"var<uniform> engine_veiled0: array<vec4f, 2>; // note\n", "fn helper() {}", "fn main() { engine_unveil();}", "var<private> a: array<vec4f, 2>;"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestUniformFaultNamesTheWholeType(t *testing.T) {
	_, err := Parse("struct S { a: f32,\n b: array<f32, 4> } var<uniform> s: S;")
	if err == nil || !strings.HasPrefix(err.Error(), "2: b is a array<f32,4>, which") {
		t.Errorf("got %v", err)
	}
}
