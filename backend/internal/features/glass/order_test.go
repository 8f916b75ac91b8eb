package glass_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

// sheet fills the picture, at a depth that slopes across it. It is glass unless its colour has an alpha below 1.
type sheet struct {
	z, slope float64
	color    asset.Color
}

func (s sheet) spawn(scene *frontend.Scene) {
	g := stage.Pane(2)
	for i, p := range g.Positions {
		g.Positions[i][2] = float32(s.z + s.slope*float64(p[0]))
	}
	// With an index of 1, glass reflects nothing.
	o := clearGlass(s.color)
	if o.IOR, o.Specular = 1, (&asset.Specular{}); s.color.A < 1 {
		o = asset.MaterialOptions{Shading: asset.Unlit, AlphaMode: asset.Blend, Color: s.color}
	}
	scene.Spawn(stage.Made(testkit.Must(asset.NewMesh(g)), o))
}

func (s sheet) over(under asset.Color) asset.Color {
	c := s.color
	if c.A < 1 {
		return asset.RGB(under.R+(c.R-under.R)*c.A, under.G+(c.G-under.G)*c.A, under.B+(c.B-under.B)*c.A)
	}
	return asset.RGB(under.R*c.R, under.G*c.G, under.B*c.B)
}

// spawnSheets makes the first of glass, and about half of the rest.
func spawnSheets(scene *frontend.Scene, r *rand.Rand, count int) []sheet {
	sheets := make([]sheet, count)
	for i := range sheets {
		sheets[i] = sheet{r.Float64() - 0.5, 2*r.Float64() - 1, asset.RGB(0.4+0.6*r.Float32(), 0.4+0.6*r.Float32(), 0.4+0.6*r.Float32())}
		if i > 0 && r.IntN(2) == 0 {
			sheets[i].color.A = 0.5
		}
		sheets[i].spawn(scene)
	}
	return sheets
}

// whiteThrough returns what a column of pixels shows, and whether no two sheets are about to cross there.
func whiteThrough(sheets []sheet, px int) (color asset.Color, apart bool) {
	depth := func(s sheet) float64 { return s.z + s.slope*(float64(2*px+1)/stage.Side-1) }
	slices.SortFunc(sheets, func(a, b sheet) int { return cmp.Compare(depth(a), depth(b)) })
	color, apart = asset.White(), true
	for n, s := range sheets {
		color, apart = s.over(color), apart && (n == 0 || depth(s)-depth(sheets[n-1]) > 0.03)
	}
	return color, apart
}

func TestCrossingGlassAndVeilsAreInOrder(t *testing.T) {
	for name, graph := range graphs {
		for seed := range 8 {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				r, scene := rand.New(rand.NewPCG(uint64(seed), 1)), behindGlass(t, asset.White(), asset.White())
				stage.SetGraph(t, scene, graph)
				sheets := spawnSheets(scene, r, 2+seed)
				img, checked := stage.Render(t, scene), 0
				for px := range stage.Side {
					if want, apart := whiteThrough(sheets, px); apart {
						checked++
						stage.ExpectNear(t, img, px, 32, want, 4)
					}
				}
				if checked < 5 {
					t.Errorf("only %d pixels were checked", checked)
				}
			})
		}
	}
}

var veil = asset.MaterialOptions{Shading: asset.Unlit, AlphaMode: asset.Blend, Color: stage.Blue.WithAlpha(0.5)}

func TestAnyNumberOfVeilsShowThroughBothWallsOfATumbler(t *testing.T) {
	for name, graph := range graphs {
		for _, count := range []int{1, 20} {
			t.Run(fmt.Sprint(name, count), func(t *testing.T) {
				scene, walls := behindGlass(t, asset.White(), asset.White()), clearGlass(asset.RGB(1, 1, 0.5))
				stage.SetGraph(t, scene, graph)
				walls.DoubleSided = true
				scene.Spawn(stage.Made(asset.Box(1, 1, 0.5), walls))
				for i := range count {
					scene.Spawn(pane(1.5, veil), components.At(0, 0, -1-float64(i)/100))
				}
				if got := stage.Light(stage.Render(t, scene), 32, 32); count == 1 && (got.R < 0.44 || got.R > 0.47 || got.B < 0.21 || got.B > 0.24) || count > 1 && (got.R > 0.01 || got.B < 0.21 || got.B > 0.5) {
					t.Errorf("it shows %v", got)
				}
			})
		}
	}
}

func TestWhatIsDrawnOnlyOnceKeepsItsSideOfAPane(t *testing.T) {
	own, stencilled := veil, veil
	own.Effect = asset.EffectOf(asset.NewShader("own", stage.FragmentShader("", "vec4f(0.0, 0.0, 0.5, 0.5)")))
	stencilled.Effect = asset.Effect{Techniques: []asset.Technique{{Passes: []asset.Pass{{State: asset.State{Stencil: asset.Stencil{Test: asset.Equal}}}}}}}
	for _, o := range []asset.MaterialOptions{own, stencilled} {
		scene, glass := behindGlass(t, asset.White(), asset.White()), clearGlass(asset.RGB(1, 1, 0.5))
		glass.IOR, glass.Specular = 1, &asset.Specular{}
		// The pane slopes, so by their centres the first is nearer than it, and the second farther.
		scene.Spawn(pane(2, glass), stage.Turned(components.At(0, 0, 0), 0, 0.6, 0))
		behind := scene.Spawn(pane(0.2, o), components.At(-0.6, 0, 0.1))
		stage.ExpectNear(t, stage.Render(t, scene), 13, 32, asset.RGB(0.5, 0.5, 0.5), 3)
		scene.Destroy(behind)
		scene.Spawn(pane(0.2, o), components.At(0.6, 0, -0.1))
		stage.ExpectNear(t, stage.Render(t, scene), 51, 32, asset.RGB(0.5, 0.5, 0.75), 3)
	}
}
