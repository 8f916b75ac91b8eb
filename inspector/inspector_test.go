package inspector

import (
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
)

type rig struct {
	*Inspector
	t      testing.TB
	engine *diorama.Engine
}

func newRig(t testing.TB, noGPU bool) *rig {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 9))
	return &rig{Attach(scene), t, dioramatest.NewEngine(t, scene, &diorama.Options{Width: 900, Height: 720, NoGPU: noGPU})}
}

func (r *rig) play(events ...frontend.Event) {
	for _, e := range events {
		r.scene.HandleEvent(e)
	}
	if err := r.engine.Step(r.t.Context(), time.Second/60); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) tap(key frontend.Key) {
	r.play(frontend.Event{Kind: frontend.Press, Key: key}, frontend.Event{Kind: frontend.Release, Key: key})
}

func (r *rig) click(x, y float64) {
	r.play(frontend.Event{Kind: frontend.PointerMove, X: x, Y: y})
	r.tap(frontend.MouseLeft)
}

// openEntities folds the figures, which leaves the tree's row third, and opens that.
func (r *rig) openEntities() {
	r.tap(frontend.KeyF1)
	for row := range 3 {
		r.click(100, 48+20*float64(row))
	}
}

func (r *rig) picture() *image.NRGBA {
	picture, err := r.engine.Image(r.t.Context())
	if err != nil {
		r.t.Fatal(err)
	}
	return picture
}

type cargo struct {
	Tonnes float32
	Stops  []string
	driver ecs.Entity
}

func TestF1OpensItAndAClickDescribesAnEntity(t *testing.T) {
	r := newRig(t, false)
	truck := r.scene.Spawn(components.Name("truck"), components.Drawable{Mesh: asset.Box(1, 1, 1)}, cargo{Tonnes: 2.5, Stops: make([]string, 1200), driver: 0})
	r.play()
	closed, entities := r.picture(), r.scene.World().Len()
	r.tap(frontend.KeyF1)
	r.click(450, 360)
	described := fmt.Sprint(r.selection.components, r.selection.verdicts)
	for _, phrase := range []string{"inspector.cargo [[Tonnes 2.5] [Stops 1,200 × string] [driver 0]]", "24 vertices", `"truck"`, "Opaque: drawn"} {
		if r.selection.entity != truck || !strings.Contains(described, phrase) {
			t.Errorf("%v is described without %q: %s", r.selection.entity, phrase, described)
		}
	}
	if d := dioramatest.Compare(r.picture(), closed, 0); d.Share < 0.3 || r.frames.last.GPUBytes < 900*720*4 {
		t.Errorf("its panels cover %.0f%% of the picture, and it has the figures %+v", 100*d.Share, r.frames.last)
	}
	if r.tap(frontend.KeyF1); dioramatest.Compare(r.picture(), closed, 0).Share > 0 || r.scene.World().Len() != entities {
		t.Error("closed again, it leaves something behind")
	}
}

func TestTheEnginesOwnComponentsAreLeftOut(t *testing.T) {
	r := newRig(t, true)
	child := r.scene.SpawnChild(r.scene.Spawn(), components.Name("child"))
	r.scene.OnDrag(child, func(frontend.PointerEvent) {})
	r.Select(child)
	r.tap(frontend.KeyF1)
	if got := r.selection.components; len(got) != 1 || got[0].name != "components.Name" {
		t.Errorf("a child with a name and a handler has the components %v", got)
	}
}

func TestTheTreeListsAPageAtATime(t *testing.T) {
	r := newRig(t, true)
	var roots, children []ecs.Entity
	for range 45 {
		roots = append(roots, r.scene.Spawn())
		children = append(children, r.scene.SpawnChild(roots[0]))
	}
	r.openEntities()
	// Under the tree's row come a slider, the camera, and the first root.
	r.click(150, 154)
	if r.selection.entity != roots[0] || !slices.Equal(r.tree.pages[roots[0]].rows, children[:pageRows]) || !slices.Equal(r.tree.pages[0].rows[1:], roots[:pageRows-1]) {
		t.Fatalf("%v is selected, with the pages %v", r.selection.entity, r.tree.pages)
	}
	r.click(150, 171+19*pageRows)
	if r.play(); !slices.Equal(r.tree.pages[roots[0]].rows, children[pageRows:2*pageRows]) {
		t.Errorf("the next page is %v", r.tree.pages[roots[0]].rows)
	}
	r.scene.Destroy(roots[0])
	if r.click(290, 111); !slices.Contains(r.tree.pages[0].rows, roots[44]) || len(r.tree.pages[0].rows) > 4 {
		t.Errorf("from near the last index, the roots are %v", r.tree.pages[0].rows)
	}
}

func TestValuesAreCutShort(t *testing.T) {
	type ring struct {
		Next  *ring
		Text  string
		Table [1000][1000]uint8
	}
	loop := &ring{Text: strings.Repeat("x", 1e6)}
	loop.Next = loop
	if text := fmt.Sprint(fieldsOf(reflect.ValueOf(*loop))); len(text) > 2000 || !strings.Contains(text, "*inspector.ring") {
		t.Errorf("it takes %d bytes: %.300s", len(text), text)
	}
}

// BenchmarkOpen times an update with the tree open, over entities that are all one root's children.
func BenchmarkOpen(b *testing.B) {
	for _, count := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := newRig(b, true)
			root := r.scene.Spawn()
			for range count {
				r.scene.SpawnChild(root, components.Transform{})
			}
			r.openEntities()
			r.click(150, 128)
			if len(r.tree.pages) != 2 {
				b.Fatal("the root is not open")
			}
			var longest time.Duration
			for b.Loop() {
				began := time.Now()
				r.scene.Update(time.Second / 60)
				longest = max(longest, time.Since(began))
			}
			b.ReportMetric(longest.Seconds()*1000, "ms/longest")
		})
	}
}
