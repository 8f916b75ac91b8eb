package app_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/internal/testkit"
)

// ownFlags is a user's program, which says nothing of what it reads.
type ownFlags struct {
	app.Flags
	Models  []string `arg:"" optional:""`
	Texture *string
	Folder  string
}

func (c *ownFlags) Run(ctx context.Context) error { return c.Show(ctx, "", sliderScene()) }

func touch(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		testkit.OK(t, os.WriteFile(path, []byte(path), 0o666))
	}
}

func TestAProgramsOwnArgumentsAreInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	touch(t, "wood.png", "data.json")
	own := slider.With("OWN_FLAGS=1")
	for _, flags := range []string{"a.glb wood.png -o ./wood.png", "--texture wood.png -o wood.png", "data.json -o a.png --trace data.json"} {
		own.Start(t, strings.Fields(flags)...).Fails("would replace the input")
	}
	wantFiles(t, ".", 2)
	for range 2 {
		own.Start(t, strings.Fields("wood.png --folder . -o a.png --trace a.json --record a.rec --size 8x8")...).Succeeds()
	}
}

func TestCheckInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.OK(t, os.MkdirAll("real/deep", 0o777), os.MkdirAll("tiles/1", 0o777), os.MkdirAll("keys/nodes", 0o777))
	touch(t, "real/in.png", "in.png", "f007.png", "far.png", "old.png", "wall.toml", "keys/nodes/a.key", "keys/old.png")
	testkit.OK(t, os.Link("real/in.png", "hard.png"), os.Link("real/in.png", "h2.png"), os.Link("old.png", "old1.png"), os.Link("old.png", "old2.png"))
	for link, target := range map[string]string{
		"soft.png": "real/in.png", "s3.png": "soft.png", "deep": "real/deep", "also": "real", "dangling.png": "new.rec", "d2.png": "new.rec", "tile.png": "tiles/1/new.png",
		"tiles/1/0.png": "../../far.png", "tiles/1/loop": "..", "wall.png": "wall.toml", "key.json": "keys/nodes/a.key", "null.png": os.DevNull,
	} {
		testkit.OK(t, os.Symlink(target, link))
	}
	const replaces, inside, shares = "would replace the input", "would write in the input", "a file of its own"
	for _, c := range []struct{ output, record, trace, want string }{
		{output: "real/in.png", want: replaces}, {output: "real/../real/./in.png", want: replaces}, {output: "also/in.png", want: replaces},
		{output: "deep/../in.png", want: replaces}, {output: "soft.png", want: replaces}, {output: "hard.png", want: replaces},
		{record: "hard.png", want: replaces}, {trace: "soft.png", want: replaces},
		{output: "f%03d.png", want: replaces}, {output: "h%d.png", want: replaces}, {output: "s%d.png", want: replaces},
		{output: "tiles/1/new.png", want: inside}, {output: "tiles/%d.png", want: inside}, {output: "tile.png", want: inside}, {output: "far.png", want: replaces},
		{output: "wall.png", want: replaces}, {trace: "key.json", want: replaces},
		{output: "also/new.png", record: "real/new.png", want: shares}, {output: "dangling.png", record: "new.rec", want: shares},
		{output: "n%d.png", record: "n7.png", want: shares}, {output: "d%d.png", record: "new.rec", want: shares},
		{output: "old1.png", trace: "old.png", want: shares}, {record: "a.json", trace: "./a.json", want: shares},
		// These are allowed.
		{output: "in.png"}, {output: "real/new.png"}, {output: "f%d.png"}, {output: "f0%03d.png"}, {output: "old%d.png"}, {output: "keys/old.png"},
		{output: "n%d.png", record: "n8.png"}, {output: "null.png", record: os.DevNull},
	} {
		flags := app.Flags{Output: app.Output(c.output), Record: c.record, Trace: c.trace, Frames: new(7), WallFlags: app.WallFlags{Wall: "wall.toml", Keys: "keys"}}
		if err := flags.CheckInputs("also/in.png", "f007.png", "tiles", "absent.png"); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAPatternIsRefusedOnlyIfOneOfItsFramesIsAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	random, verbs, refused := rand.New(rand.NewPCG(1, 1)), []string{"%d", "%02d", "%03d", "1%d", "%d-1"}, 0
	for range 300 {
		pattern, frames := verbs[random.IntN(len(verbs))]+".png", 1+random.IntN(130)
		input := fmt.Sprintf(verbs[random.IntN(len(verbs))]+".png", random.IntN(130))
		touch(t, input)
		want := false
		for frame := 1; frame <= frames; frame++ {
			want = want || fmt.Sprintf(pattern, frame) == input
		}
		err := (&app.Flags{Output: app.Output(pattern), Frames: &frames}).CheckInputs(input)
		if (err != nil) != want {
			t.Fatalf("%d frames of %s, with the input %s: got %v", frames, pattern, input, err)
		}
		if want {
			refused++
		}
	}
	if refused < 30 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestWhichPercentSignsNumberTheFrames(t *testing.T) {
	for name, moving := range map[app.Output]bool{
		"OUT%04d.png": true, "%d.png": true, "a%d_left.png": true, "%04dx.png": true, "50%done%02d.png": true, "%d/a%d.png": true,
		"50%done.png": false, "caf%d0%b0.png": false, "5%dé.png": false, "a%20dog.png": false, "100%.png": false, "%04d/a.png": false,
	} {
		if name.Moving() != moving {
			t.Errorf("%s: Moving is not %v", name, moving)
		}
	}
}
