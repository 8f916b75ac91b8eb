package wgsl

import (
	"slices"
	"strings"
)

// Locations is a set of a fragment stage's colour outputs, a bit for each.
type Locations uint8

// AllLocations stands in where only the compiler could tell.
const AllLocations = ^Locations(0)

// Has reports whether a location is in the set.
func (l Locations) Has(location int) bool { return l>>location&1 == 1 }

// outputs returns the locations in what fragment_main returns, or the engine_stage that takes its place.
func (s *sizer) outputs(declarations [][]token) (found Locations) {
	result := resultOf("engine_stage", declarations)
	if result == nil {
		result = resultOf("fragment_main", declarations)
	}
	// The count ends an alias of itself, which the compiler will refuse.
	for range len(s.aliases) {
		alias, ok := s.aliases[join(result)]
		if !ok {
			break
		}
		result = alias
	}
	if members, ok := s.structs[join(result)]; ok {
		result = members
	}
	for i := 2; i < len(result); i++ {
		if result[i-2].text != "@" || result[i-1].text != "location" {
			continue
		}
		end := i + index(result[i:], ")")
		if end <= i {
			return AllLocations
		}
		location, err := s.number(strings.TrimSuffix(join(result[i+1:end]), ","))
		if err != nil || location < 0 {
			return AllLocations
		}
		found |= 1 << location
	}
	return found
}

// resultOf returns what stands between a function's arrow and its body.
func resultOf(function string, declarations [][]token) []token {
	for _, d := range declarations {
		name, body := index(d, "fn")+1, index(d, "{")
		if name == 0 || body <= name || d[name].text != function {
			continue
		}
		for i := range slices.Backward(d[:body-1]) {
			if d[i].text == "-" && d[i+1].text == ">" {
				return d[i+2 : body]
			}
		}
	}
	return nil
}
