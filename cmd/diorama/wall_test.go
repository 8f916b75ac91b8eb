package main

import (
	"errors"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/internal/testkit"
)

func expectOutput(t *testing.T, command string, phrases ...string) {
	t.Helper()
	said := program.Start(t, strings.Fields(command)...).Succeeds().Stdout
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			t.Errorf("%s lacks %q:\n%s", command, phrase, said)
		}
	}
}

func TestAWallFromItsFileToItsPattern(t *testing.T) {
	t.Chdir(t.TempDir())
	expectOutput(t, "wall init --grid 2x1", "2 screens")
	program.Start(t, "wall", "init").Fails("wall.toml is there already")
	expectOutput(t, "wall check", "a picture of 3856x1080", "+-----", "|           r1c2  ", "1936,0")
	expectOutput(t, "wall init cave.toml --cave", "4 screens")
	expectOutput(t, "wall check cave.toml", "a viewer at [0 1.6 0]", "floor")
	expectOutput(t, "wall keys", "--key r1c1.key")
	if err := os.WriteFile("bad.toml", []byte("version = 1\n\n[[screen]]\nname = 'a'\npixel = 3"), 0o600); err != nil {
		t.Fatal(err)
	}
	program.Start(t, "wall", "check", "bad.toml").Fails(`bad.toml:5: screen "a"`)

	address := testkit.FreeAddress(t)
	program.Start(t, "wall", "status", "--nats", address).Fails("cannot reach")
	startNode := func(name string) {
		program.Start(t, "node", "--nats", address, "--key", filepath.Join("keys", "nodes", name+".key"), "--offscreen", "--cache", "cache")
	}
	startNode("r1c1")
	master := program.Start(t, "wall", "test", "--listen", address, "--keys", "keys", "-o", "pattern.png", "--size", "482x135")
	testkit.Eventually(t, "the status", func() error {
		o := program.Start(t, "wall", "status", "--nats", address, "--key", "keys/master.key").Wait()
		if !regexp.MustCompile(`STATE +FRAME +BEHIND +LAG.*\nr1c1 +in step +0 .*\nr1c2 +absent`).MatchString(o.Stdout) {
			return errors.New(o.Stdout + o.Stderr)
		}
		return nil
	})
	startNode("r1c2")
	master.Succeeds()
	picture := testkit.ReadPNG(t, "pattern.png")
	for _, screen := range []image.Rectangle{image.Rect(0, 0, 240, 135), image.Rect(242, 0, 482, 135)} {
		part := picture.SubImage(screen).(*image.NRGBA)
		border, label := testkit.Extent(part, testkit.Is(color.NRGBA{R: 255, A: 255})), testkit.Extent(part, testkit.Is(color.NRGBA{A: 255}))
		if border != screen || label.Dx() < 60 || !label.In(screen.Inset(20)) || picture.NRGBAAt(241, 60) != (color.NRGBA{A: 255}) {
			t.Errorf("%v has its border at %v and its label at %v, or the bezel is not black", screen, border, label)
		}
	}
}

func TestAWallWithNoKeysIsItsUsersAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	address, user, other := testkit.FreeAddress(t), program.With("XDG_CONFIG_HOME="+t.TempDir()), program.With("XDG_CONFIG_HOME="+t.TempDir())
	node := func(name string) []string {
		return []string{"node", name, "--nats", address, "--offscreen", "--cache-size", "0"}
	}
	status := []string{"wall", "status", "--nats", address}
	user.Start(t, node("r1c1")...)
	master := user.Start(t, "wall", "test", "2x1", "--listen", address, "-o", "pattern.png", "--size", "64x32")
	testkit.Eventually(t, "the first node", func() error {
		if o := user.Start(t, status...).Wait(); !strings.Contains(o.Stdout, "in step") {
			return errors.New(o.Stdout + o.Stderr)
		}
		return nil
	})
	other.Start(t, status...).Fails("is another user's")
	other.Start(t, node("r1c2")...).Fails("is another user's")
	user.Start(t, node("r1c2")...)
	master.Succeeds()
}

func TestARecordingNeedsNoneOfItsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("cube.gltf", []byte(cubeGLTF()), 0o600); err != nil {
		t.Fatal(err)
	}
	const turn = "render cube.gltf --turntable --frames 5 --size 64x48 --plain -o drawn%d.png --record "
	program.Start(t, strings.Fields(turn+"cube.gltf")...).Fails("would replace the input")
	program.Start(t, strings.Fields(turn+save(t, emptyGLTF))...).Fails("is not a recording")
	expectOutput(t, turn+"turn.rec --wall 2x1")
	if err := os.Remove("cube.gltf"); err != nil {
		t.Fatal(err)
	}
	expectOutput(t, "replay turn.rec -o last.png")
	expectOutput(t, "replay turn.rec --frame 2 -o played%d.png")
	for played, drawn := range map[string]string{"last.png": "drawn5.png", "played2.png": "drawn2.png", "played4.png": "drawn4.png"} {
		if got := testkit.ReadPNG(t, played); dioramatest.Compare(got, testkit.ReadPNG(t, drawn), 3).Share > 0.005 || dioramatest.Compare(got, testkit.ReadPNG(t, "drawn3.png"), 3).Share < 0.02 {
			t.Errorf("%s is not %s", played, drawn)
		}
	}
	for flags, want := range map[string]string{"": "64,48,30/1,5", "--fps 60 --size 32x24": "32,24,60/1,9"} {
		expectOutput(t, "replay turn.rec -o turn.mp4 "+flags)
		got, err := exec.Command("ffprobe", strings.Fields("-v error -show_entries stream=width,height,r_frame_rate,nb_frames -of csv=p=0 turn.mp4")...).Output()
		if err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("with %q the video is %q, want %q: %v", flags, got, want, err)
		}
	}
	for command, phrase := range map[string]string{
		"replay turn.rec --frame 6 -o a.png": "has frames 1 to 5", "replay turn.rec --fps 3 -o a.png": "--fps needs", "replay last.png": "not a recording",
		"replay turn.rec": "-o OUT.png", "node r1c1": "--offscreen", "node --offscreen": "needs its name", "node --offscreen --key last.png": "not a whole key",
	} {
		program.Start(t, strings.Fields(command)...).Fails(phrase)
	}
}
