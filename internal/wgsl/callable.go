package wgsl

import (
	"cmp"
	"slices"
	"strings"
)

// Callable is a copy of an entry point as a plain function, which another entry point can call.
type Callable struct {
	Source string
	// Inputs has each parameter's attribute, such as "builtin(position)", or else its type.
	Inputs []string
	// Outputs has what to append to a call for each output, by its attribute and type, such as "location(0) vec4f".
	Outputs map[string]string
}

// Callable returns nil if there is no function of that name.
func (m *Module) Callable(function, as string) *Callable {
	declarations, _ := split(tokenize(m.source)) // Parse has done so before.
	i := slices.IndexFunc(declarations, func(d []token) bool {
		name := index(d, "fn") + 1
		return name > 0 && name+2 < index(d, "{") && d[name].text == function
	})
	if i < 0 {
		return nil
	}
	d, result := declarations[i], resultOf(function, declarations)
	first, body := index(d, "fn")+3, index(d, "{")
	end := body - 1
	if len(result) > 0 {
		end -= len(result) + len("->")
	}
	c := &Callable{Source: "fn " + as + "(", Outputs: map[string]string{}}
	for _, p := range fieldsOf(d[first:max(end, first)]) {
		c.Source += p.name + ": " + p.typ + ", "
		c.Inputs = append(c.Inputs, cmp.Or(p.attribute, p.typ))
	}
	c.Source += ") "
	for _, r := range fieldsOf(result) {
		c.Source += "-> " + r.typ
		c.Outputs[r.attribute+" "+r.typ] = ""
		for _, member := range membersOf(r.typ, declarations) {
			c.Outputs[member.attribute+" "+member.typ] = "." + member.name
		}
	}
	c.Source += m.source[d[body].offset : d[len(d)-1].offset+1]
	return c
}

// field is a parameter, a member or a result. Its attribute is its location or its builtin, if it has either.
type field struct{ attribute, name, typ string }

func membersOf(name string, declarations [][]token) []field {
	for _, d := range declarations {
		if len(d) > 3 && d[0].text == "struct" && d[1].text == name {
			return fieldsOf(d[3 : len(d)-1])
		}
	}
	return nil
}

// fieldsOf reads a list of those that pass between stages, whose types have no commas.
func fieldsOf(list []token) (fields []field) {
	for len(list) > 0 {
		var f field
		for len(list) > 2 && list[0].text == "@" {
			end := 2
			if list[2].text == "(" {
				end = max(index(list, ")")+1, end)
			}
			if list[1].text == "location" || list[1].text == "builtin" {
				f.attribute = join(list[1:end])
			}
			list = list[end:]
		}
		if len(list) > 2 && list[1].text == ":" {
			f.name, list = list[0].text, list[2:]
		}
		end := index(list, ",")
		if end < 0 {
			end = len(list)
		}
		f.typ = strings.Replace(join(list[:end]), "vec4<f32>", "vec4f", 1)
		fields, list = append(fields, f), list[min(end+1, len(list)):]
	}
	return fields
}
