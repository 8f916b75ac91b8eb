package overlay_test

import (
	"os"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
)

// fontFile is one that a Debian package installs.
type fontFile struct{ debian, path string }

var (
	cantarell = fontFile{"fonts-cantarell", "/usr/share/fonts/opentype/cantarell/Cantarell-Regular.otf"}
	amiri     = fontFile{"fonts-hosny-amiri", "/usr/share/fonts/opentype/fonts-hosny-amiri/Amiri-Regular.ttf"}
	lohit     = fontFile{"fonts-lohit-deva", "/usr/share/fonts/truetype/lohit-devanagari/Lohit-Devanagari.ttf"}
)

func (f fontFile) read(t testing.TB) []byte {
	data, err := os.ReadFile(f.path)
	if err != nil {
		t.Skipf("install %s to run this test", f.debian)
	}
	return data
}

func installed(t testing.TB, f fontFile) *overlay.Font {
	return testkit.Must(overlay.ParseFont(f.read(t)))
}
