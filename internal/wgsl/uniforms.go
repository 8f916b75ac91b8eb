package wgsl

import (
	"fmt"
	"slices"
	"strings"
)

// veil is true, which a compiler cannot tell without running the loop.
const veil = `
fn engine_veil() -> bool {
    var n = 2u;
    loop {
        n *= n;
        continuing { break if n > 3u; }
    }
    return n != 0u;
}
`

// VeilUniforms returns a valid source with the same meaning, in which no compiler can trace
// a value to a uniform. Each uniform gets another name, and its own goes to a private
// copy, which every entry point first fills under a condition that is always true.
func VeilUniforms(source string) string {
	declarations, _ := split(tokenize(source))
	var veiled, privates, loads, stores strings.Builder
	done := 0
	replace := func(t token, with string) {
		veiled.WriteString(source[done:t.offset] + with)
		done = t.offset + len(t.text)
	}
	for n, d := range declarations {
		if at := index(d, "var"); at >= 0 && index(d, "{") < 0 && len(d) > at+6 && d[at+2].text == "uniform" {
			name := d[at+index(d[at:], ">")+1]
			replace(name, fmt.Sprintf("engine_veiled%d", n))
			privates.WriteString("var<private> " + source[name.offset:d[len(d)-1].offset] + ";\n")
			fmt.Fprintf(&loads, "    let engine_value%d = engine_veiled%[1]d;\n", n)
			fmt.Fprintf(&stores, "        %s = engine_value%d;\n", name.text, n)
		} else if isEntryPoint(d) {
			replace(d[index(d, "{")], "{ engine_unveil();")
		}
	}
	if privates.Len() == 0 {
		return source
	}
	return fmt.Sprintf("%s%s\n%s%s\nfn engine_unveil() {\n%s    if engine_veil() {\n%s    }\n}\n", &veiled, source[done:], &privates, veil, &loads, &stores)
}

func isEntryPoint(d []token) bool {
	keyword := index(d, "fn")
	return keyword >= 0 && index(d, "{") >= 0 && slices.ContainsFunc(d[:keyword], func(t token) bool {
		return t.text == "vertex" || t.text == "fragment" || t.text == "compute"
	})
}
