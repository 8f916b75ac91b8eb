package shader

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// seam is the line between a user's source and the engine's.
const seam = "// The engine's part starts here.\n"

var (
	// place is how the compiler points into a source.
	place = regexp.MustCompile(`┌─ [^\n]*?:(\d+):(\d+)`)
	// preamble is the library's way of saying that there was an error.
	preamble = regexp.MustCompile(`(?s)^.*?In wgpu\w+[^\n]*\n\s*(Shader '[^\n]*?' (parsing|validation) error: )?(error: )?`)
	// snippet is its quotation of the source.
	snippet = regexp.MustCompile(`(?m)^\s*\d*\s*[┌│·╭╰].*$`)
)

// Explain turns the GPU compiler's complaint about a pipeline into one line, which
// starts with the shader's name and, if the fault is in the user's source, the
// line and column there.
func Explain(name, source, complaint string) string {
	own, _, _ := strings.Cut(source, seam)
	where := name
	if at := place.FindStringSubmatch(complaint); at != nil {
		if line, _ := strconv.Atoi(at[1]); line <= strings.Count(own, "\n") {
			where = fmt.Sprintf("%s:%s:%s", name, at[1], at[2])
		} else {
			where += ", where the engine's WGSL uses it"
		}
	}
	reason := snippet.ReplaceAllString(preamble.ReplaceAllString(complaint, ""), "")
	return where + ": " + strings.Join(strings.Fields(reason), " ")
}
