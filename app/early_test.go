package app_test

import (
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/internal/testkit"
	"go.uber.org/goleak"
)

func TestADeviceThatIsOpenedEarlyIsUsedOrClosed(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	out := app.Output(filepath.Join(t.TempDir(), "out.png"))
	for shows := range 3 {
		flags := app.Flags{Output: out, Size: app.Size{Width: 8, Height: 8}, Software: true}
		release := flags.OpenEarly()
		for range shows {
			testkit.OK(t, flags.Show(t.Context(), "", sliderScene()))
		}
		release()
	}
	flags := app.Flags{Output: out, GPU: "no such thing"}
	defer flags.OpenEarly()()
	testkit.ExpectError(t, flags.Show(t.Context(), "", sliderScene()), "no such thing")
}
