package wgsl

import "testing"

func TestCallFirst(t *testing.T) {
	v := Varying{Struct: "In", Member: "at", Attributes: "@location(1)", Type: "f32"}
	for source, want := range map[string]string{
		"fn other(a: In) {}\n@fragment fn main(@builtin(front_facing) f: bool, b: In) {\n}": "fn other(a: In) {}\n@fragment fn main(@builtin(front_facing) f: bool, b: In) {cut(b.at);\n}",
		"fn main() -> @location(0) vec4f {}":                                                "fn main(@location(1) engine_varying: f32,) -> @location(0) vec4f {cut(engine_varying);}",
		"fn main(@builtin(position) p: vec4f) {}":                                           "fn main(@location(1) engine_varying: f32,@builtin(position) p: vec4f) {cut(engine_varying);}",
		"fn main(own: Other) {}":                                                            "",
		"fn main(@location(1) at: f32) -> In {}":                                            "",
		"// fn main() {}\nconst main = 1; fn main{}":                                        "",
	} {
		if got, ok := CallFirst(source, "main", "cut", v); ok != (want != "") || ok && got != want || !ok && got != source {
			t.Errorf("%q gave %q, %v", source, got, ok)
		}
	}
}
