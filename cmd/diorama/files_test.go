package main

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/internal/testkit"
)

func writeText(path, text string) error { return os.WriteFile(path, []byte(text), 0o666) }

func savePicture(path string) error {
	picture := image.NewGray16(image.Rect(0, 0, 16, 16))
	for i := range picture.Pix {
		picture.Pix[i] = byte(i % 7)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), diorama.SavePNG(path, picture))
}

// contents gives all that is under the working folder.
func contents(t *testing.T) string {
	var all strings.Builder
	testkit.OK(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if fmt.Fprintln(&all, path); err == nil && entry.Type().IsRegular() {
			all.Write(readFile(t, path))
		}
		return err
	}))
	return all.String()
}

func TestNoOutputReplacesAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	const quad = "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
	testkit.OK(t, savePicture("dem.png"), savePicture("photo.png"), savePicture("skin2.png"), savePicture("unused.png"), savePicture("tiles/1/0/0.png"), savePicture("tiles/0/0/0.png"),
		writeText("m.obj", quad), writeText("m.mtl", "newmtl a\nmap_Kd skin2.png\nnewmtl b\nmap_Kd unused.png"), writeText("dem.pgw", "30\n0\n0\n-30\n500000\n4000000\n"),
		writeText("sky.hdr", "#?RADIANCE"), os.Link("sky.hdr", "sky.png"), os.Symlink("dem.pgw", "world.mp4"), os.Symlink("m.mtl", "mtl.rec"), os.Link("tiles/0/0/0.png", "top.png"),
		writeText("nats.conf", "port: 4333"))
	expectOutput(t, "wall init")
	expectOutput(t, "render m.obj --plain --size 8x8 --turntable --frames 3 -o a%d.png --record run3.png")
	testkit.OK(t, os.Symlink("wall.toml", "wall.png"))
	before := contents(t)
	const land, tiles = "render dem.png --encoding gray16 ", "render tiles --encoding gray16 --plain --size 8x8 "
	for _, command := range []string{
		land + "-o dem.png", land + "--imagery photo.png -o tiles/../photo.png", land + "--turntable -o world.mp4", land + "--imagery tiles -o tiles/1/0/0.png",
		tiles + "-o tiles/0/0/0.png", tiles + "-o tiles/1/0/%d.png --turntable", tiles + "-o top.png",
		"render m.obj -o skin2.png", "render m.obj -o unused.png", "render m.obj --turntable -o skin%d.png", "render m.obj --environment sky.hdr -o sky.png",
		"render m.obj -o a.png --record mtl.rec", "view m.obj --record mtl.rec", "render m.obj --wall wall.toml -o wall.png", "wall test -o wall.png",
		"replay run3.png -o run3.png", "replay run3.png -o run%d.png",
	} {
		program.Start(t, strings.Fields(command)...).Fails(" the input ")
	}
	program.Start(t, "wall", "keys", "-o", ".").Fails("nats.conf is there already")
	if contents(t) != before {
		t.Error("a file was changed")
	}
	expectOutput(t, "render m.obj --plain --size 8x8 --turntable --frames 1 -o skin%d.png")
	for range 2 {
		expectOutput(t, tiles+"-o tiles/preview.png")
	}
}

func TestEveryOutputGoesThroughItsLinkAndKeepsItsMode(t *testing.T) {
	t.Chdir(t.TempDir())
	const draw = "render cube.gltf --plain --size 16x16 "
	testkit.OK(t, writeText("cube.gltf", cubeGLTF()), os.Mkdir("real", 0o777), os.Mkdir("keys", 0o777))
	names := []string{"a.png", "a.mp4", "a.rec", "keys/nats.conf", "keys/master.key", "wall.toml"}
	for _, name := range names {
		target, err := filepath.Abs(filepath.Join("real", filepath.Base(name)))
		testkit.OK(t, err, os.Symlink(target, name))
	}
	expectOutput(t, "wall init")
	for _, mode := range []fs.FileMode{0, 0o660} {
		for i := 0; i < len(names) && mode != 0; i++ {
			testkit.OK(t, os.Chmod(names[i], mode))
		}
		expectOutput(t, draw+"-o a.png --record a.rec")
		expectOutput(t, draw+"-o a.mp4 --turntable --frames 2")
		expectOutput(t, "wall keys")
		for _, name := range names {
			_, notLink := os.Readlink(name)
			info, err := os.Stat(name)
			if testkit.OK(t, notLink, err); info.Size() == 0 || mode != 0 && info.Mode() != mode {
				t.Errorf("%s has %d bytes, and the mode %v", name, info.Size(), info.Mode())
			}
		}
	}
}

func TestAnyNameWillDo(t *testing.T) {
	for _, name := range []string{"50%done", "-x: y", "caf\xe9"} {
		t.Chdir(t.TempDir())
		inside := filepath.Join(name+"%04d", name)
		testkit.OK(t, savePicture(name+".png"), savePicture(inside+".png"), writeText(inside+".gltf", cubeGLTF()))
		run := func(args ...string) { t.Helper(); program.Start(t, args...).Succeeds() }
		run("render", "--plain", "--size=16x16", "--encoding=gray16", "--imagery", inside+".png", "-o", name+" 2.png", "--record", name+".rec", "--", name+".png")
		run("render", "--plain", "--size=16x16", "-o", name+" 3.png", "--record", name+" 3.rec", "--", inside+".gltf")
		run("replay", "-o"+name+".mp4", "--", name+".rec")
		run("replay", "--output="+inside+"%02d.png", "--", name+".rec")
		run("wall", "init", "--", name+".toml")
		run("wall", "keys", "-o", name, "--", name+".toml")
		testkit.ReadPNG(t, name+" 2.png")
		testkit.ReadPNG(t, inside+"01.png")
		readFile(t, name+".mp4")
		readFile(t, filepath.Join(name, "master.key"))
	}
}

func TestAVideoRefusesATransparentBackground(t *testing.T) {
	for _, name := range []string{"x.MP4", "%d.jpg"} {
		program.Start(t, "render", save(t, cubeGLTF()), "--turntable", "--background", "none", "-o", filepath.Join(t.TempDir(), name)).Fails("no transparency", "OUT%04d.png")
	}
}
