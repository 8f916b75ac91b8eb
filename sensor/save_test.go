package sensor_test

import (
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/sensor"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/go-gl/mathgl/mgl64"
)

func TestSavedPicturesHaveTheirTable(t *testing.T) {
	scene, _ := stage.New(t)
	shelf := scene.Spawn(components.Name("shelf"))
	scene.SpawnChild(scene.SpawnChild(shelf), components.Name("cup"), components.Drawable{Mesh: mesh(stage.Pane(1))},
		components.Instances{Positions: []mgl64.Vec3{{9, 0, 0}, {}}})
	p, want := take(t, scene, 16, 8), testkit.Must(os.ReadFile("testdata/table1.json"))
	t.Chdir(t.TempDir())
	testkit.OK(t, p.Save(t.Context(), sensor.Files{Color: "c.png", Normals: "n.png", Entities: "e.PNG"}))

	var tables [2]any
	for i, data := range [][]byte{testkit.Must(os.ReadFile("e.json")), want} {
		testkit.OK(t, json.Unmarshal(data, &tables[i]))
	}
	if !reflect.DeepEqual(tables[0], tables[1]) {
		t.Errorf("the table is %v, want %v", tables[0], tables[1])
	}
	stage.ExpectSame(t, "the colour", testkit.ReadPNG(t, "c.png"), p.Color, 0)
	id, black := p.Objects[0].ID, color.NRGBA{A: 255}
	for file, want := range map[string]color.NRGBA{"n.png": {128, 128, 255, 255}, "e.PNG": {uint8(id >> 16), uint8(id >> 8), uint8(id), 255}} {
		if img := testkit.ReadPNG(t, file); img.NRGBAAt(8, 4) != want || img.NRGBAAt(0, 0) != black {
			t.Errorf("%s has %v on %v, want %v on black", file, img.NRGBAAt(8, 4), img.NRGBAAt(0, 0), want)
		}
	}
}

func TestDepthIsSavedToTheBit(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, size := range []image.Point{{2, 3}, {301, 700}} {
		p, path := sensor.Pictures{Width: size.X, Height: size.Y}, filepath.Join(t.TempDir(), "depth.tif")
		for range size.X * size.Y {
			p.Depth = append(p.Depth, 1+100*random.Float32())
		}
		testkit.OK(t, p.Save(t.Context(), sensor.Files{Depth: path}))
		file, got := testkit.Must(dem.Open(t.Context(), path, nil)), make([]float32, len(p.Depth))
		testkit.OK(t, errors.Join(file.Read(t.Context(), 0, image.Rectangle{Max: size}, got), file.Close()))
		if !slices.Equal(got, p.Depth) {
			t.Errorf("at %v the depths start with %v, want %v", size, got[:4], p.Depth[:4])
		}
	}
}

func TestNothingIsSavedIfAnyFileCannotBe(t *testing.T) {
	p := take(t, approaching(t), 8, 8)
	p.Depth = nil
	t.Chdir(t.TempDir())
	refuses := func(phrase string, files sensor.Files) {
		t.Helper()
		if err := p.Save(t.Context(), files); err == nil || !strings.Contains(err.Error(), phrase) || len(testkit.Must(os.ReadDir("."))) > 0 {
			t.Errorf("%+v gave the error %v, want %q and no file", files, err, phrase)
		}
	}
	refuses("must end in .png", sensor.Files{Color: "c.png", Normals: "n.jpg"})
	refuses("the file for the colour", sensor.Files{Color: "c.png", Entities: "./c.png"})
	refuses("no folder", sensor.Files{Color: "c.png", Normals: "none/n.png"})
	refuses("not taken", sensor.Files{Color: "c.png", Depth: "d.tif"})
	p.Objects[0].ID = 1 << 24
	refuses("no more ids", sensor.Files{Color: "c.png", Entities: "e.png"})
}
