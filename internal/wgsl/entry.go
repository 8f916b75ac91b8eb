package wgsl

import "slices"

// Varying is a member of the struct that a vertex stage returns.
type Varying struct {
	Struct, Member string
	// Attributes and Type are the member's.
	Attributes, Type string
}

// Returns reports whether a source has a function with a result of this type.
func Returns(source, function, typ string) bool {
	declarations, _ := split(tokenize(source))
	return join(resultOf(function, declarations)) == typ
}

// CallFirst has a fragment stage start by passing a varying to another function, and moves no line. It
// returns false, and the source as it is, if the stage takes other varyings than the whole struct.
func CallFirst(source, stage, function string, v Varying) (string, bool) {
	declarations, _ := split(tokenize(source))
	for _, d := range declarations {
		name, body := index(d, "fn")+1, index(d, "{")
		if name == 0 || body < name+3 || d[name].text != stage {
			continue
		}
		parameters, start := d[name+2:body], d[body].offset+1
		if arrow := index(parameters, "-"); arrow >= 0 {
			parameters = parameters[:arrow]
		}
		if at := index(parameters, v.Struct); at >= 2 {
			return source[:start] + function + "(" + parameters[at-2].text + "." + v.Member + ");" + source[start:], true
		}
		if count(parameters, ":") != count(parameters, "builtin") {
			break
		}
		open := d[name+1].offset + 1
		return source[:open] + v.Attributes + " engine_varying: " + v.Type + "," + source[open:start] + function + "(engine_varying);" + source[start:], true
	}
	return source, false
}

func count(tokens []token, text string) int {
	return len(slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.text != text }))
}
