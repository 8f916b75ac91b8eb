// Package lookup finds what a user names in a list. Indices count from 0.
package lookup

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// NameOrIndex returns the index of the first with this name or, failing that, the one
// that it spells in decimal. The error lists those of this kind that their owner has.
func NameOrIndex(kind, owner string, names []string, wanted string) (int, error) {
	if i := slices.Index(names, wanted); i >= 0 {
		return i, nil
	}
	if i, err := strconv.Atoi(wanted); err == nil && i >= 0 && i < len(names) {
		return i, nil
	}
	return 0, missing(kind, owner, names, wanted)
}

// Device is like NameOrIndex for hardware. A small number is an index, and anything else,
// such as the model number 4090, is part of a name, in any letter case.
func Device(kind string, names []string, wanted string) (int, error) {
	i, err := strconv.Atoi(wanted)
	if err != nil || i < 0 || i >= max(len(names), 16) {
		i = slices.IndexFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(wanted)) })
	}
	if i < 0 || i >= len(names) {
		return 0, missing(kind, "this machine", names, wanted)
	}
	return i, nil
}

func missing(kind, owner string, names []string, wanted string) error {
	var known []string
	for i, name := range names {
		known = append(known, fmt.Sprintf("%d %.80q", i, name))
	}
	return fmt.Errorf("there is no %s %q: %s has %s", kind, wanted, owner, cmp.Or(strings.Join(known, ", "), "none"))
}
