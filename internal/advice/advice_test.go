package advice_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/diorama3d/diorama/internal/advice"
	"github.com/diorama3d/diorama/internal/testkit"
)

func TestAShellReadsAQuotedPathAsItIs(t *testing.T) {
	for path, want := range map[string]string{
		"a/b.fbx": "", "my part.step": "", "it's $HOME `id` \"x\" \\ *;.e57": "", "Zürich.vrt": "", "~x": "", "-o.fbx": "./-o.fbx",
	} {
		if want == "" {
			want = path
		}
		got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf %s "+advice.Quote(path)).Output()
		if err != nil || string(got) != want {
			t.Errorf("the shell made %q of %q: %v", got, path, err)
		}
	}
}

func TestAnOutputNamesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, want := range []string{"a-converted.glb", "a-converted-2.glb", "a-converted-3.glb"} {
		if got := advice.Unused(advice.Exists, "a.fbx", ".glb"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		testkit.OK(t, os.Symlink("nowhere", want))
	}
}
