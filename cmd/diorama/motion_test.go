package main

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

// movingGLTF is a cube whose clips take it 4 m in a second: Right along X, and Up
// along Y. Its camera, Flat, sees 10 m each way from the origin.
func movingGLTF() string {
	keys, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 1, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 4, 0})
	clip := func(name string, output int) string {
		return fmt.Sprintf(`{"name": %q, "samplers": [{"input": 1, "output": %d}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}`, name, output)
	}
	return withField(strings.NewReplacer(
		`"nodes": [0]`, `"nodes": [0, 1]`,
		`"translation": [0,0,0]}`, `"translation": [0,0,0]}, {"camera": 0, "translation": [0, 0, 5]}`,
		`0.5, 0.5]}]`, `0.5, 0.5]}, {"bufferView": 1, "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [1]},
			{"bufferView": 1, "byteOffset": 8, "componentType": 5126, "type": "VEC3", "count": 2},
			{"bufferView": 1, "byteOffset": 32, "componentType": 5126, "type": "VEC3", "count": 2}]`,
		`"byteLength": 432}]`, `"byteLength": 432}, {"buffer": 1, "byteLength": 56}]`,
		`"}]}`, `"}, {"byteLength": 56, "uri": "data:application/octet-stream;base64,`+base64.StdEncoding.EncodeToString(keys)+`"}]}`,
	).Replace(cubeGLTF()), `"animations": [`+clip("Right", 2)+","+clip("Up", 3)+`],
		"cameras": [{"name": "Flat", "type": "orthographic", "orthographic": {"xmag": 10, "ymag": 10, "znear": 1, "zfar": 20}}]`)
}

// film renders numbered frames.
func film(t *testing.T, file string, flags ...string) (frames []*image.NRGBA) {
	t.Helper()
	pattern := filepath.Join(t.TempDir(), "%03d.png")
	program.Start(t, append([]string{"render", file, "-o", pattern}, flags...)...).Succeeds()
	names, _ := os.ReadDir(filepath.Dir(pattern))
	for i := range names {
		frames = append(frames, testkit.ReadPNG(t, fmt.Sprintf(pattern, i+1)))
	}
	return frames
}

// throughFlat makes a metre four pixels, and cubeAt is where the cube then is.
var throughFlat = []string{"--plain", "--size", "80x80", "--camera", "Flat"}

func cubeAt(x, y int) image.Rectangle { return image.Rect(38, 38, 42, 42).Add(image.Pt(4*x, -4*y)) }

func TestAStillOfAClip(t *testing.T) {
	file := save(t, movingGLTF())
	for flags, want := range map[string]image.Rectangle{
		"": cubeAt(0, 0), "--time 0.5": cubeAt(2, 0), "--animation Up --time 0.25": cubeAt(0, 1), "--animation 1 --time 7.5": cubeAt(0, 4),
	} {
		if got := modelExtent(render(t, file, append(strings.Fields(flags), throughFlat...)...)); got != want {
			t.Errorf("%q: the cube covers %v, want %v", flags, got, want)
		}
	}
	framed(t, render(t, file, "--size", "200x200", "--time", "1", "--no-ground"))
	wantPhrases(t, program.Start(t, "info", file, "--animation", "Up", "--time", "0.5").Succeeds().Stdout,
		`camera 0 "Flat"`, `animation 1 "Up", 1 s`, "bounds [-0.5 1.5 -0.5] to [0.5 2.5 0.5]")
	program.Start(t, "info", file, "--animation", "Down").Fails(`0 "Right", 1 "Up"`)
}

func TestAFilmOfAClipLoopsFromItsTime(t *testing.T) {
	file := save(t, movingGLTF())
	frames := film(t, file, append([]string{"--fps", "4", "--time", "0.5"}, throughFlat...)...)
	if len(frames) != 4 {
		t.Fatalf("got %d frames, want 4", len(frames))
	}
	for i, frame := range frames {
		if got, want := modelExtent(frame), cubeAt((2+i)%4, 0); got != want {
			t.Errorf("frame %d: the cube covers %v, want %v", i+1, got, want)
		}
	}
	for i, frame := range film(t, file, "--fps", "4", "--size", "80x80", "--plain") {
		if got := modelExtent(frame); got.Empty() || !got.In(frame.Rect.Inset(4)) {
			t.Errorf("frame %d: the cube covers %v", i+1, got)
		}
	}
}

func TestATurntableKeepsTheModelInView(t *testing.T) {
	frames := film(t, save(t, boxGLTF(mgl64.Vec3{8, 1, 1}, mgl64.Vec3{5e6, 3, 0})), "--turntable", "--fps", "2", "--size", "100x100", "--plain")
	if len(frames) != 12 {
		t.Fatalf("got %d frames, want 12", len(frames))
	}
	narrowest, widest := 100, 0
	for i, frame := range frames {
		got := modelExtent(frame)
		if opposite := modelExtent(frames[(i+6)%12]); !got.In(frame.Rect.Inset(5)) || got != opposite {
			t.Errorf("frame %d: the box covers %v, and half a turn on, %v", i+1, got, opposite)
		}
		narrowest, widest = min(narrowest, got.Dx()), max(widest, got.Dx())
	}
	if narrowest > 20 || widest < 80 {
		t.Errorf("the box is from %d to %d pixels wide", narrowest, widest)
	}
}

func TestSeveralFilesShareOneSpace(t *testing.T) {
	other := filepath.Join(t.TempDir(), "a,b.gltf")
	if err := os.Rename(save(t, boxGLTF(mgl64.Vec3{1, 1, 1}, mgl64.Vec3{-3, -2, 0})), other); err != nil {
		t.Fatal(err)
	}
	file := save(t, movingGLTF())
	picture := render(t, other, append([]string{file, "--time", "0.5"}, throughFlat...)...)
	if got, want := modelExtent(picture), cubeAt(2, 0).Union(cubeAt(-3, -2)); got != want {
		t.Errorf("the cubes cover %v, want %v", got, want)
	}
	framed(t, render(t, other, file, "--size", "300x300", "--no-ground"))
}

func TestPointSize(t *testing.T) {
	file := filepath.Join(t.TempDir(), "dot.obj")
	if err := os.WriteFile(file, []byte("v 0 0 0\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	draw := func(flags ...string) *image.NRGBA {
		return render(t, file, append(flags, "--size", "65x65", "--eye", "0,0,1")...)
	}
	for flags, want := range map[string]int{"--plain": 1, "--plain --point-size 9": 9} {
		if got := modelExtent(draw(strings.Fields(flags)...)); got.Dx() != want {
			t.Errorf("%q: the point covers %v, want %d pixels across", flags, got, want)
		}
	}
	if !bytes.Equal(draw().Pix, draw("--point-size", "6").Pix) {
		t.Error("a lone point is not drawn large")
	}
}

func TestLinesStayThinBesideLargePoints(t *testing.T) {
	file := filepath.Join(t.TempDir(), "both.obj")
	if err := os.WriteFile(file, []byte("v -1 0 0\nv 1 0 0\nv 99 0 0\nl 1 2\np 3\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := modelExtent(render(t, file, "--size", "65x65", "--eye", "0,0,5", "--target", "0,0,0", "--plain", "--point-size", "9")); got.Dy() != 1 {
		t.Errorf("the line covers %v", got)
	}
}
