package wgsl

import (
	"reflect"
	"testing"
)

func TestAnEntryPointBecomesAPlainFunction(t *testing.T) {
	for source, want := range map[string]*Callable{
		"fn other() {}":              nil,
		"@fragment fn main() { a; }": {Source: "fn copy() { a; }", Outputs: map[string]string{}},
		"@fragment fn main(in: In, @builtin(position) @invariant at: vec4f,) -> @location(0) vec4<f32> { /* } */ }": {
			Source: "fn copy(in: In, at: vec4f, ) -> vec4f{ /* } */ }", Inputs: []string{"In", "builtin(position)"}, Outputs: map[string]string{"location(0) vec4f": ""},
		},
		"struct Out { @location(1) @interpolate(flat, either) id: u32, @builtin(frag_depth) z: f32 } @fragment fn main() -> Out {}": {
			Source: "fn copy() -> Out{}", Outputs: map[string]string{" Out": "", "location(1) u32": ".id", "builtin(frag_depth) f32": ".z"},
		},
	} {
		m, err := Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Callable("main", "copy"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v, want %+v", source, got, want)
		}
	}
}

func FuzzCallable(f *testing.F) {
	for _, seed := range []string{"fn main(@a( ) x:) -> @ {}", "fn main{}", "fn main()->{}", "fn main -> a {}", "struct a {@} fn main(,,) -> a {}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if m, err := Parse(source); err == nil && m.Callable("main", "copy") != nil && !m.Names["main"] {
			t.Error("it copied a function that is not there")
		}
	})
}
