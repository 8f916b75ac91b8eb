package app

import (
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestFilesAndFlagsMixInAnyOrder(t *testing.T) {
	for line, want := range map[string]string{
		"draw a b --out x":                    "a b",
		"draw a --out x b":                    "a b",
		"draw --plain a -o x b c --plain d":   "a b c d",
		"draw a --out=x b --shift -1 c":       "a b c",
		"draw a -ox b -- -c --plain":          "a b -c --plain",
		"draw a --plain -o x -- -b":           "a -b",
		"draw a -o x b --unknown c":           "",
		"draw a -o x --shift wrong b --plain": "",
	} {
		var command struct {
			Draw struct {
				Files []string `arg:""`
				Out   string   `short:"o"`
				Shift int
				Plain bool
			} `cmd:""`
		}
		parser := kong.Must(&command, kong.WithHyphenPrefixedParameters(true))
		_, err := parser.Parse(gathered(parser, strings.Fields(line)))
		if got := command.Draw; (err != nil) != (want == "") || err == nil && (got.Out != "x" || !slices.Equal(got.Files, strings.Fields(want))) {
			t.Errorf("%s: got %v: %v", line, got, err)
		}
	}
}
