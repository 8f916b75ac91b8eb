package wgsl

import "strings"

// WrapReturns has a function pass each of its results through another, and moves no line.
func WrapReturns(source, function, through string) string {
	declarations, _ := split(tokenize(source))
	var wrapped strings.Builder
	done := 0
	for _, d := range declarations {
		if name := index(d, "fn") + 1; name == 0 || d[name].text != function {
			continue
		}
		for i, t := range d {
			if t.text != "return" {
				continue
			}
			if end := index(d[i:], ";"); end > 1 && d[i+1].offset >= done {
				from, to := d[i+1].offset, d[i+end].offset
				wrapped.WriteString(source[done:from] + " " + through + "(" + source[from:to] + ")")
				done = to
			}
		}
	}
	return wrapped.String() + source[done:]
}
