package app_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/nats-io/nats.go"
)

func TestLocalNodesSkipMainUnlessTheSceneHasItsOwnExtensions(t *testing.T) {
	for extensions, mains := range map[string]int{"": 1, "own": 3} {
		output := filepath.Join(t.TempDir(), "out.png")
		o := slider.With("ANNOUNCE=1", "EXTENSIONS="+extensions).Start(t, "--wall", "1x2", "--size", "80x40", "--frames", "12", "-o", output).Succeeds()
		if got := testkit.Extent(testkit.ReadPNG(t, output), testkit.Is(green)); got != image.Rect(47, 15, 57, 25) || o.Stderr != strings.Repeat("main\n", mains) {
			t.Errorf("with %q extensions the box covers %v, and it said %q", extensions, got, o.Stderr)
		}
	}
}

func TestLocalNodesHaveASecretOfTheirOwn(t *testing.T) {
	home, output := t.TempDir(), filepath.Join(t.TempDir(), "%d.png")
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("TMPDIR", home)
	var secrets []string
	for range 2 {
		process := slider.Start(t, "--wall", "1x1", "--size", "8x8", "--frames", "100000000", "-o", output)
		var order struct{ URL, Secret string }
		var arguments []byte
		testkit.Eventually(t, "the node", func() error {
			lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", process.Pid))
			for _, list := range lists {
				children, _ := os.ReadFile(list)
				for child := range strings.FieldsSeq(string(children)) {
					environment, _ := os.ReadFile("/proc/" + child + "/environ")
					if _, rest, ok := strings.Cut(string(environment), "DIORAMA_LOCAL_NODE="); ok {
						arguments, _ = os.ReadFile("/proc/" + child + "/cmdline")
						return json.NewDecoder(strings.NewReader(rest)).Decode(&order)
					}
				}
			}
			return os.ErrNotExist
		})
		_, err := master.AskStatus(t.Context(), &master.StatusOptions{URL: order.URL, Secret: order.Secret})
		testkit.OK(t, err)
		if _, err := nats.Connect(order.URL); !errors.Is(err, nats.ErrAuthorization) || strings.Contains(string(arguments), order.Secret) || slices.Contains(secrets, order.Secret) {
			t.Errorf("a client with no secret got %v; the node's arguments are %q", err, arguments)
		}
		secrets = append(secrets, order.Secret)
		testkit.OK(t, process.Signal(os.Interrupt))
		process.Wait()
		wantFiles(t, home, 0)
	}
}

func TestWallFlagsThatCannotWork(t *testing.T) {
	t.Chdir(t.TempDir())
	const noGPU = "version = 1\ngrid = {columns = 1, rows = 1, size = [1, 1], pixels = [8, 8], monitor = 0, gpu = 'Voodoo'}"
	if err := os.WriteFile("gpu.toml", []byte(noGPU), 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, phrase := range map[string]string{
		"--listen :4222 -o a.png": "need --wall", "--wall 0x2 -o a.png": "from 1 to 512 screens", "--wall 9x9 -o a.png": "start your own",
		"--wall none.toml -o a.png": "none.toml", "--wall 2x2": "-o OUT.png", "--wall 2x2 --listen :0 -o a.png": "needs keys",
		"--wall 4x1 --size 3x3 -o a.png": "too few for 4×1", "--wall gpu.toml -o a.png": `the node "r1c1" has stopped: screen "r1c1": gpu: there is no GPU "Voodoo"`,
		"--record no/such.rec -o a.png": "no folder", "--record a.png -o ./a.png": "a file of its own",
	} {
		slider.Start(t, strings.Fields(flags)...).Fails(phrase)
	}
}
