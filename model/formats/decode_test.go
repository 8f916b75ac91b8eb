package formats_test

import (
	"errors"
	"os"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/model/internal/loadtest"
)

func TestDecodeReadsNoOtherFile(t *testing.T) {
	folder := "../obj/testdata"
	tile := loadtest.Must(os.ReadFile(folder + "/tile.obj"))
	loadtest.Equal(t, "warnings on disk", len(loadtest.Must(formats.Load(t.Context(), folder+"/tile.obj", nil)).Warnings), 0)

	for _, options := range []model.Options{{}, {Root: folder}, {FS: os.DirFS(folder)}} {
		m := loadtest.Must(formats.Decode(t.Context(), folder+"/tile.obj", tile, &options))
		loadtest.Equal(t, "files", m.Files, []string{"tile.obj"})
		loadtest.Equal(t, "warns of its library", len(m.Warnings) > 0, true)
	}
}

func TestDecodeLeavesItsOptionsAlone(t *testing.T) {
	options := model.Options{FS: fstest.MapFS{}, Root: "models"}
	loadtest.Must(formats.Decode(t.Context(), "dot.obj", []byte("v 0 0 0\n"), &options))
	loadtest.Equal(t, "options", options, model.Options{FS: fstest.MapFS{}, Root: "models"})
}

func TestOnlyANameIsUnknown(t *testing.T) {
	for name, unknown := range map[string]bool{"chair.fbx": true, "chair": true, "chair.glb.zip": false, "chair.GLB": false, "scan.laz": false} {
		_, err := formats.Decode(t.Context(), name, []byte("not a model"), nil)
		if err == nil || errors.Is(err, formats.ErrUnknown) != unknown {
			t.Errorf("%s: error %v; want one, and ErrUnknown %v", name, err, unknown)
		}
	}
}

func TestAFormatWithoutVariantsRefusesOne(t *testing.T) {
	_, err := formats.Decode(t.Context(), "dot.obj", []byte("v 0 0 0\n"), &model.Options{Variant: "red"})
	testkit.ExpectError(t, err, `there is no variant "red": the file has none`)
}
