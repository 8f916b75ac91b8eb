package replay_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain"
)

// fact is something that a picture must show, whatever else about it changes.
type fact struct {
	what  string
	x, y  int
	holds func(color.NRGBA) bool
}

func reddish(c color.NRGBA) bool  { return int(c.R) > int(c.G)*3/2 && c.R > 40 }
func greenish(c color.NRGBA) bool { return c.G > c.R && c.G > c.B }

var backdrop = testkit.Is(color.NRGBA{38, 42, 51, 255})

// The release that began each version recorded these, three frames each, and drew the last of each
// as the PNG beside it. The recordings never change, and a PNG only as the changelog says.
var fixtures = map[string][]fact{
	// A sun shines along +X, and a red lamp from behind, on a box that slides left.
	"version1/shadows": {
		{"the lamp alone, in the sun's shadow", 90, 45, reddish},
		{"the sun alone, in the lamp's shadow", 65, 75, func(c color.NRGBA) bool { return c.R == c.B && c.R > 150 }},
		{"both lights", 100, 75, func(c color.NRGBA) bool { return c.R > c.B+2 }},
	},
	// An orange box glows with 18 times white, beside a green ball.
	"version1/hdr": {
		{"the box, bent towards white and not cut off", 45, 45, func(c color.NRGBA) bool { return c.R > c.G && c.G > c.B && c.B > 180 }},
		{"its bloom", 45, 28, reddish},
		{"the ball", 110, 40, greenish},
	},
	// An upright strip is widened by a morph, and bent square by its second joint.
	"version1/skin": {
		{"the foot, at its morphed width", 85, 72, reddish},
		{"the bent tip", 105, 45, greenish},
		{"nothing where the tip was", 80, 20, backdrop},
	},
	"version1/terrain": {
		{"grass", 100, 80, greenish},
		{"the sky", 80, 5, backdrop},
	},
	// A shader lifts a box by a buffer and the time, and stripes its texture by a uniform.
	"version1/shader": {
		{"the texture's left", 60, 10, testkit.Is(color.NRGBA{R: 255, A: 255})},
		{"its right", 100, 10, testkit.Is(color.NRGBA{B: 255, A: 255})},
		{"a stripe", 60, 20, testkit.Is(green)},
		{"nothing where the box was", 60, 50, backdrop},
	},
	// A scene of millimetres with a fitted camera and shadows. A group tints and repeats a box, and one sun stands in it twice.
	"version2/fitted": {
		{"one copy", 35, 35, greenish},
		{"the other", 95, 35, greenish},
		{"a shadow", 112, 45, func(c color.NRGBA) bool { return c.R < 20 }},
		{"the light of one sun", 80, 70, func(c color.NRGBA) bool { return c.R > 185 && c.R < 205 }},
	},
	// Three boxes start blue, and their materials change in the later frames.
	"version3/edits": {
		{"an edited colour", 30, 45, reddish},
		{"an edited parameter", 80, 45, greenish},
		{"the left of a new texture", 120, 45, reddish},
		{"its right", 140, 45, greenish},
	},
	// The default graph shows a simplified ball that rolls right, and its kept shadow.
	"version4/detail": {
		{"the ball", 92, 42, reddish},
		{"the ground", 30, 70, greenish},
		{"the shadow", 112, 52, func(c color.NRGBA) bool { return c.G < 30 }},
	},
	// The default graph shows a turning bush of small leaves, which get a second sample.
	"version5/leaves": {
		{"the bush", 80, 45, greenish},
		{"the backdrop", 10, 10, backdrop},
	},
	// A real sun shines on a varnished ball that rolls right, green glass and two veils that cross, over a ground of shadows alone.
	"version6/finishes": {
		{"the ball", 42, 44, reddish},
		{"the glass", 80, 43, greenish},
		{"the blue veil in front", 116, 37, func(c color.NRGBA) bool { return c.B > c.R }},
		{"the red veil in front", 129, 37, func(c color.NRGBA) bool { return c.R > c.B }},
		{"a shadow", 52, 60, func(c color.NRGBA) bool { return c.R == c.B && c.R < 200 }},
		{"no ground", 20, 80, testkit.Is(color.NRGBA{255, 255, 255, 255})},
	},
	// Two cards share a red texture whose own mipmaps are green. The small one slides right.
	"version7/mipmaps": {
		{"the large card", 45, 45, reddish},
		{"the small card", 125, 45, greenish},
	},
	// A shifted camera shows ten pixels a metre, with the origin at 70, 45. A scale narrows to 0 to 10, and an emitter moves right.
	"version8/data": {
		{"a card's low values", 14, 25, reddish},
		{"its high ones", 26, 25, greenish},
		{"an instance's high value", 10, 55, greenish},
		{"another's low one", 30, 55, reddish},
		{"a ball's cap", 70, 35, reddish},
		{"its outline", 87, 35, greenish},
		{"a wireframe's edge", 120, 15, reddish},
		{"nothing inside it", 125, 20, backdrop},
		{"a dash", 110, 55, greenish},
		{"a gap", 125, 54, func(c color.NRGBA) bool { return c.G < 80 }},
		{"the grid's axis", 150, 45, func(c color.NRGBA) bool { return c.G > 90 }},
		{"particles that were left behind", 42, 80, reddish},
		{"a rectangle of the overlay", 140, 71, testkit.Is(color.NRGBA{B: 255, A: 255})},
	},
}

func TestStoredRecordingsShowWhatTheyDid(t *testing.T) {
	for name, facts := range fixtures {
		t.Run(name, func(t *testing.T) {
			path := "testdata/" + name
			r, log := open(t, path+".rec", terrain.Extension())
			first, last := testkit.Must(r.Image(t.Context(), 1, 0, 0)), testkit.Must(r.Image(t.Context(), 3, 0, 0))
			if r.Len() != 3 || last.Rect != image.Rect(0, 0, 160, 90) || log.String() != "" {
				t.Fatalf("it has %d frames of %v, and says %q", r.Len(), last.Rect, log)
			}
			for _, f := range facts {
				if got := last.NRGBAAt(f.x, f.y); !f.holds(got) {
					t.Errorf("at %d, %d it should show %s, and shows %v", f.x, f.y, f.what, got)
				}
			}
			// This is not a Golden, which a flag would write again.
			if d := dioramatest.Compare(last, testkit.ReadPNG(t, path+".png"), 3); d.Share > 0.001 {
				t.Errorf("%.2f%% of the pixels differ from those stored, by up to %d", 100*d.Share, d.Largest)
			}
			if dioramatest.Compare(last, first, 3).Share < 0.01 {
				t.Error("nothing moved since the first frame")
			}
		})
	}
}

// The first release recorded a box that is out of view, and shades a terrain 2 km from its middle.
func TestAStoredTerrainHasShadowsFarFromItsMiddle(t *testing.T) {
	r, _ := open(t, "testdata/version1/far.rec", terrain.Extension())
	got, want := testkit.Must(r.Image(t.Context(), 1, 0, 0)), testkit.ReadPNG(t, "testdata/version1/far.png")
	if d := dioramatest.Compare(got, want, 3); d.Share > 0.001 || got.NRGBAAt(80, 46).R > 8 || got.NRGBAAt(80, 100).R < 200 {
		t.Errorf("%.2f%% of the pixels differ, and the shadow's middle is %v", 100*d.Share, got.NRGBAAt(80, 46))
	}
}
