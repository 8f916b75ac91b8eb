package testkit

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

// Corpus returns the absolute path of the folder that DIORAMA_CORPUS names. It
// skips the test if the variable is unset, and fails it if the folder is missing.
func Corpus(t testing.TB) string {
	t.Helper()
	folder := os.Getenv("DIORAMA_CORPUS")
	if folder == "" {
		t.Skip("set DIORAMA_CORPUS to the folder of real models and reference images to run this test")
	}
	folder, err := filepath.Abs(folder)
	if err == nil {
		_, err = os.Stat(folder)
	}
	if err != nil {
		t.Fatalf("DIORAMA_CORPUS: %v", err)
	}
	return folder
}

// ReferenceCase is one model in one pose, as the reference renderer saw it.
type ReferenceCase struct {
	// Name is unique and ASCII.
	Name string
	// File is the model's absolute path.
	File string
	// Setup is the same in every case.
	Setup Setup
	// Animation is nil for a model at rest.
	Animation *Animation
	Camera    Camera
	Light     Light

	// Triangles, Lines and Points count a mesh once for each node and instance.
	Triangles, Lines, Points int
	// Bounds are tight around the vertices in use, after morphing and skinning.
	Bounds asset.Bounds
	// MaskPixels is the number of white pixels in the mask.
	MaskPixels int
	// Compare says which image is binding: "lit", "mask" or "loose-mask".
	Compare string
	// ExtensionsIgnored are the glTF extensions that the images leave out.
	ExtensionsUsed, ExtensionsRequired, ExtensionsIgnored []string
	Images                                                Images
}

// Setup is how the images were made.
type Setup struct {
	Width, Height int
	// Background is in sRGB.
	Background        [3]uint8
	Ambient, Exposure float32
	ToneMapping       string
}

// Animation is one clip, alone and not looped, at a time in seconds.
type Animation struct {
	Index          int
	Name           string
	Time, Duration float64
}

// Camera is a perspective view.
type Camera struct {
	Eye, Target, Up        mgl64.Vec3
	YFOVDegrees, Near, Far float64
}

// Light is a directional light.
type Light struct {
	// Direction is the way the light travels.
	Direction mgl64.Vec3
	// Color is linear.
	Color [3]float32
	Lux   float32
}

// Images are absolute paths of PNG files. OwnLights is empty unless the model has lights.
type Images struct{ Mask, Lit, Base, OwnLights string }

// ReferenceCases returns every case of the corpus's reference/manifest.json. It
// skips the test as [Corpus] does.
func ReferenceCases(t testing.TB) []ReferenceCase {
	t.Helper()
	return manifestCases(t, Corpus(t))
}

// MaterialCases is like [ReferenceCases] for the corpus's materials folder, whose images
// apply every extension.
func MaterialCases(t testing.TB) []ReferenceCase {
	t.Helper()
	return manifestCases(t, filepath.Join(Corpus(t), "materials"))
}

func manifestCases(t testing.TB, corpus string) []ReferenceCase {
	t.Helper()
	folder := filepath.Join(corpus, "reference")
	var manifest struct {
		Version int
		Setup   Setup
		Cases   []ReferenceCase
	}
	text, err := os.ReadFile(filepath.Join(folder, "manifest.json"))
	if err == nil {
		err = json.Unmarshal(text, &manifest)
	}
	if err != nil {
		t.Fatalf("reference manifest: %v", err)
	}
	if manifest.Version != 1 || len(manifest.Cases) == 0 {
		t.Fatalf("reference manifest: version %d with %d cases, want version 1 with some", manifest.Version, len(manifest.Cases))
	}
	for i := range manifest.Cases {
		c := &manifest.Cases[i]
		c.Setup, c.File = manifest.Setup, filepath.Join(corpus, c.File)
		for _, image := range []*string{&c.Images.Mask, &c.Images.Lit, &c.Images.Base, &c.Images.OwnLights} {
			if *image != "" {
				*image = filepath.Join(folder, *image)
			}
		}
	}
	return manifest.Cases
}
