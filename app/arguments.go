package app

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// gathered brings together a list of arguments that has flags amid it, since Kong ends a list at
// the first flag. Kong itself says which words are the flags' values.
func gathered(parser *kong.Kong, args []string) []string {
	for range args {
		trace, err := kong.Trace(parser, args)
		if err != nil || trace.Error == nil {
			break
		}
		list := slices.IndexFunc(trace.Path, func(p *kong.Path) bool { return p.Positional != nil && p.Positional.IsSlice() })
		if list < 0 {
			break
		}
		after := func(step int) int { return len(args) - len(trace.Path[step].Remainder()) }
		start, end, stray := after(list-1), after(list), after(len(trace.Path)-1)
		if stray < len(args) && args[stray] == "--" {
			stray++
		} else if stray >= len(args) || strings.HasPrefix(args[stray], "-") {
			break
		}
		args = slices.Concat(args[:start], args[end:stray], args[start:end], args[stray:])
	}
	return args
}
