package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

// renderFails expects an error with the phrase, and no file.
func renderFails(t *testing.T, p testkit.Program, phrase string, args ...string) {
	t.Helper()
	folder := t.TempDir()
	p.Start(t, append([]string{"render", "-o", filepath.Join(folder, "out.png")}, args...)...).Fails(phrase)
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("%q left %v (%v)", args, left, err)
	}
}

func TestBadFlags(t *testing.T) {
	cube := save(t, cubeGLTF())
	for flags, phrase := range map[string]string{
		"--size 0x0":                 "at least 1",
		"--size -5x5":                "at least 1",
		"--size 640":                 "such as 1280x720",
		"--size 999999x10":           "each side must be from 1 to",
		"--up x":                     "neither y nor z",
		"--eye 1,2":                  "three numbers",
		"--eye 1,2,nan":              "three numbers",
		"--eye 1e300,0,0":            "too large",
		"--target a,b,c":             "three numbers",
		"--eye 1,1,1 --target 1,1,1": "the eye is at the target",
		"--fov 0":                    "between 0 and 180",
		"--fov 180":                  "between 0 and 180",
		"--fov nan":                  "between 0 and 180",
		"--near 0":                   "--near is 0",
		"--near inf":                 "finite",
		"--far -1":                   "--far is -1",
		"--near 2 --far 1":           "above --near",
		"--sun 0,0,0":                "must be a direction",
		"--sun inf,0,0":              "too large",
		"--lux -1":                   "--lux is -1",
		"--lux bright":               "--lux",
		"--background 0,0,256":       "0 to 255",
		"--background 0.5,0.5,0.5":   "whole numbers",
		"--background red":           "such as 48,64,96",
		"--time -1":                  "--time is -1",
		"--time inf":                 "finite",
		"--time 1":                   "the model has none",
		"--animation Run":            `no clip "Run"`,
		"--scene 3":                  "no scene",
		"--camera 0":                 `no camera "0"`,
		"--camera 0 --eye 1,1,1":     "cannot go with",
		"--turntable":                "need -o OUT.mp4",
		"--frames 3":                 "need -o OUT.mp4",
		"--fps 0":                    "--fps is 0",
		"--point-size 0":             "--point-size is 0",
		"--point-budget 0":           "--point-budget is 0",
		"--crease 181":               "--crease is 181",
		"--crease 20 --plain":        "0 with --plain",
		"--variant Red":              `no variant "Red"`,
		"--own-lights":               "no lights of its own",
		"--shiny":                    "unknown flag",
	} {
		t.Run(flags, func(t *testing.T) {
			renderFails(t, program, phrase, append([]string{cube}, strings.Fields(flags)...)...)
		})
	}
	program.Start(t, "render", cube).Fails("--output")
	program.Start(t, "render", cube, "-o", filepath.Join(t.TempDir(), "%d.png")).Fails("add --turntable")
	program.Start(t).Fails("render", "--help")
}

func TestBadFiles(t *testing.T) {
	cube := cubeGLTF()
	for phrase, file := range map[string]string{
		"no such file":  filepath.Join(t.TempDir(), "absent.glb"),
		"folder":        t.TempDir(),
		"model.gltf":    save(t, cube[:len(cube)/2]),
		"model.gltf: ":  save(t, "glTF\x02\x00\x00\x00\x00\x10\x00\x00\x00\x01\x00\x00JSON{"),
		"ACME_hologram": save(t, withField(cube, `"extensionsRequired": ["ACME_hologram"]`)),
	} {
		renderFails(t, program, phrase, file)
		for _, command := range []string{"info", "view"} {
			if o := program.Start(t, command, file).Fails(phrase); o.Stdout != "" {
				t.Errorf("%s printed %q", command, o.Stdout)
			}
		}
	}
	renderFails(t, program, "nothing to draw", save(t, emptyGLTF))
	renderFails(t, program, "has no size", save(t, strings.Replace(cube, "[1,1,1]", "[0,0,0]", 1)))
}

func TestMissingPrerequisites(t *testing.T) {
	cube, nowhere := save(t, cubeGLTF()), filepath.Join(t.TempDir(), "nothing")
	for _, c := range []struct{ env, topic, remedy string }{
		{"DIORAMA_WGPU=" + nowhere, "library", "diorama setup"},
		{"DIORAMA_WGPU=" + cube, "library", "diorama setup"},
		{"VK_ICD_FILENAMES=" + nowhere, "adapter", "mesa-vulkan-drivers"},
	} {
		renderFails(t, program.With(c.env), c.remedy, cube)
		wantPhrases(t, program.With(c.env).Start(t, "doctor").Fails("cannot be drawn").Stdout, "missing "+c.topic, c.remedy)
	}
	program.Start(t, "view", cube).Fails("window", "diorama render")
}
