package wgsl

import "testing"

func TestWrapReturns(t *testing.T) {
	for source, want := range map[string]string{
		"fn a() { return 1; } fn main() { if x { return(2); }\nreturn b(3) // ;\n; }": "fn a() { return 1; } fn main() { if x { return f((2)); }\nreturn  f(b(3) // ;\n); }",
		"fn main() { return return 1; }":                                              "fn main() { return  f(return 1); }",
		"fn main() { return; return }":                                                "fn main() { return; return }",
		"fn main() {":                                                                 "fn main() {",
	} {
		if got := WrapReturns(source, "main", "f"); got != want {
			t.Errorf("%q gave %q", source, got)
		}
	}
}
