package framegraph_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/plan"
)

var (
	whole = fg.Rect{Width: 1, Height: 1}
	left  = fg.Rect{Width: 0.5, Height: 1}
	right = fg.Rect{X: 0.5, Width: 0.5, Height: 1}
)

func resolve(t *testing.T, root fg.Node) []plan.Step { return open(t, root).Steps }

func open(t *testing.T, root fg.Node) *plan.Plan {
	t.Helper()
	p, err := fg.Resolve(root)
	if err != nil {
		t.Fatal(err)
	}
	return plan.Sealed(p).Open()
}

// expect compares one field of every step.
func expect[T any](t *testing.T, steps []plan.Step, field func(plan.Step) T, want ...T) {
	t.Helper()
	var got []T
	for _, step := range steps {
		got = append(got, field(step))
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func action(s plan.Step) plan.Action { return s.Action }
func viewport(s plan.Step) fg.Rect   { return fg.Rect(s.Viewport) }
func path(s plan.Step) string        { return s.Path }

func TestViewportsNest(t *testing.T) {
	inner := fg.Viewport(fg.Rect{X: 0.5, Y: 0.25, Width: 0.5, Height: 0.5}, fg.Opaque())
	steps := resolve(t, fg.Group(fg.Viewport(right, inner, fg.Opaque()), fg.Opaque()))
	expect(t, steps, viewport, fg.Rect{X: 0.75, Y: 0.25, Width: 0.25, Height: 0.5}, right, whole)
}

func TestNearestWins(t *testing.T) {
	cameras := fg.Group(fg.Camera(1, fg.Camera(2, fg.Opaque()), fg.Opaque()), fg.Opaque())
	expect(t, resolve(t, cameras), func(s plan.Step) int { return int(s.Camera) }, 2, 1, 0)
	culling := fg.Group(fg.FrustumCulling(false, fg.FrustumCulling(true, fg.Opaque()), fg.Opaque()), fg.Opaque())
	expect(t, resolve(t, culling), func(s plan.Step) bool { return s.NoCulling }, false, true, false)
}

func TestFiltersAddUpAndStayInTheirBranch(t *testing.T) {
	a, b, c := fg.LayerFilter{Any: 1}, fg.LayerFilter{All: 2}, fg.LayerFilter{None: 4}
	steps := resolve(t, fg.Layers(a, fg.Layers(b, fg.Opaque()), fg.Layers(c, fg.Opaque()), fg.Opaque()))
	expect(t, steps, func(s plan.Step) []plan.LayerFilter { return s.Filters }, [][]plan.LayerFilter{{{Any: 1}, {All: 2}}, {{Any: 1}, {None: 4}}, {{Any: 1}}}...)
}

func TestSortKeys(t *testing.T) {
	type keys = []fg.SortKey
	for name, c := range map[string]struct {
		graph fg.Node
		want  keys
	}{
		"opaque":             {fg.Opaque(), keys{fg.ByMaterial}},
		"blended":            {fg.Blended(), keys{fg.BackToFront}},
		"no keys":            {fg.Sort(nil, fg.Opaque()), keys{fg.ByMaterial}},
		"before the leaf's":  {fg.Sort(keys{fg.FrontToBack}, fg.Opaque()), keys{fg.FrontToBack, fg.ByMaterial}},
		"one distance":       {fg.Sort(keys{fg.FrontToBack}, fg.Blended()), keys{fg.FrontToBack}},
		"nearest first":      {fg.Sort(keys{fg.FrontToBack}, fg.Sort(keys{fg.ByMaterial}, fg.Blended())), keys{fg.ByMaterial, fg.FrontToBack}},
		"entity has no ties": {fg.Sort(keys{fg.ByEntity, fg.FrontToBack}, fg.Opaque()), nil},
	} {
		if got := resolve(t, c.graph)[0].Sort; !slices.EqualFunc(got, c.want, func(a plan.SortKey, b fg.SortKey) bool { return a == plan.SortKey(b) }) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestClearRunsOnceBeforeItsChildren(t *testing.T) {
	red := asset.RGB(1, 0, 0)
	steps := resolve(t, fg.Clear(red, fg.Viewport(left, fg.Forward()), fg.Viewport(right, fg.ClearDepth(fg.Opaque()))))
	expect(t, steps, action, plan.ClearAll, plan.DrawOpaque, plan.DrawBlended, plan.ClearDepthOnly, plan.DrawOpaque)
	expect(t, steps, viewport, whole, left, left, right, right)
	if steps[0].Color != red {
		t.Errorf("cleared to %v", steps[0].Color)
	}
}

func TestCaptureFollowsItsChildren(t *testing.T) {
	steps := resolve(t, fg.Capture("all", fg.Viewport(left, fg.Capture("left", fg.Opaque())), fg.Blended()))
	expect(t, steps, action, plan.DrawOpaque, plan.TakeCapture, plan.DrawBlended, plan.TakeCapture)
	expect(t, steps, viewport, left, left, whole, whole)
	expect(t, steps, func(s plan.Step) string { return s.Capture }, "", "left", "", "all")
}

func TestOnlyLeavesDraw(t *testing.T) {
	steps := resolve(t, fg.Group(fg.Node{}, fg.Group(), fg.Clear(asset.White()), fg.ClearDepth(), fg.Capture("c")))
	expect(t, steps, action, plan.ClearAll, plan.ClearDepthOnly, plan.TakeCapture)
	expect(t, resolve(t, fg.Node{}), action)
}

func TestAntialiasAnywhereSmoothsThePlan(t *testing.T) {
	plain, nested, standard := open(t, fg.Forward()), open(t, fg.Group(fg.Opaque(), fg.Antialias(fg.Blended()))), open(t, fg.Antialias(fg.Default()))
	if plain.Antialias || !nested.Antialias || !standard.Antialias {
		t.Errorf("plain %v, nested %v, default %v", plain.Antialias, nested.Antialias, standard.Antialias)
	}
	expect(t, standard.Steps, action, plan.ClearAll, plan.DrawOpaque, plan.DrawOpaque, plan.DrawScreen, plan.DrawBlended)
}

func TestSubgraphsAreImmutableAndReusable(t *testing.T) {
	keys, children := []fg.SortKey{fg.FrontToBack}, []fg.Node{fg.Opaque()}
	shared := fg.Sort(keys, children...)
	keys[0], children[0] = fg.BackToFront, fg.Blended()
	graph := fg.Group(fg.Viewport(left, shared.Named("a")), fg.Viewport(right, shared))
	resolve(t, graph)[0].Sort[0] = plan.ByEntity

	steps := resolve(t, graph)
	expect(t, steps, path, `Group/Viewport[0]/Sort("a")/Opaque`, "Group/Viewport[1]/Sort/Opaque")
	expect(t, steps, viewport, left, right)
	expect(t, steps, func(s plan.Step) plan.SortKey { return s.Sort[0] }, plan.FrontToBack, plan.FrontToBack)
}

func TestErrorsNameTheNode(t *testing.T) {
	draw, nan := fg.Opaque(), math.NaN()
	for _, c := range []struct {
		node       fg.Node
		path, text string
	}{
		{fg.Camera(0, draw), "Camera", "zero entity"},
		{fg.Camera(1).Named("chase"), `Camera("chase")`, "no children"},
		{fg.Viewport(left), "Viewport", "no children"},
		{fg.Layers(fg.LayerFilter{}), "Layers", "no children"},
		{fg.Sort(nil), "Sort", "no children"},
		{fg.FrustumCulling(true), "FrustumCulling", "no children"},
		{fg.Antialias(), "Antialias", "no children"},
		{fg.Viewport(fg.Rect{}, draw), "Viewport", "empty"},
		{fg.Viewport(fg.Rect{Width: 640, Height: 480}, draw), "Viewport", "not pixels"},
		{fg.Viewport(fg.Rect{X: -0.1, Width: 1, Height: 1}, draw), "Viewport", "within 0 to 1"},
		{fg.Viewport(fg.Rect{Y: nan, Width: 1, Height: 1}, draw), "Viewport", "within 0 to 1"},
		{fg.Clear(asset.Color{G: float32(nan)}), "Clear", "not finite"},
		{fg.Clear(asset.Color{A: float32(math.Inf(1))}), "Clear", "not finite"},
		{fg.Sort([]fg.SortKey{fg.ByEntity, 9}, draw), "Sort", "SortKey(9) is not"},
		{fg.Group(fg.Capture("c"), draw, fg.Capture("c")), "Group/Capture[2]", `called "c"`},
	} {
		p, err := fg.Resolve(fg.ClearDepth(draw, c.node))
		prefix := "frame graph: ClearDepth/" + c.path + ": "
		if err == nil || !strings.HasPrefix(err.Error(), prefix) || !strings.Contains(err.Error(), c.text) || plan.Sealed(p).Open().Steps != nil {
			t.Errorf("got %v and %d steps, want %s…%s…", err, len(plan.Sealed(p).Open().Steps), prefix, c.text)
		}
	}
}

func TestLimits(t *testing.T) {
	wide := func(nodes int) fg.Node {
		children := make([]fg.Node, nodes-1)
		for i := range children {
			children[i] = fg.Opaque().Named(fmt.Sprint(i))
		}
		return fg.Group(children...)
	}
	tower := func(depth, fanOut int) fg.Node {
		n := fg.Opaque()
		for range depth - 1 {
			n = fg.Layers(fg.LayerFilter{}, slices.Repeat([]fg.Node{n}, fanOut)...)
		}
		return n
	}
	if got := len(resolve(t, wide(1<<14))) + len(resolve(t, tower(128, 1))); got != 1<<14 {
		t.Errorf("the largest graphs gave %d steps", got)
	}
	for name, c := range map[string]struct {
		graph fg.Node
		want  string
	}{
		"one too many": {wide(1<<14 + 1), "16384 nodes"},
		"zero nodes":   {fg.Group(make([]fg.Node, 1<<15)...), "16384 nodes"},
		"2^100 nodes":  {tower(100, 2), "16384 nodes"},
		"one too deep": {tower(129, 1), "128 nodes deep"},
		"far too deep": {tower(100_000, 1), "128 nodes deep"},
	} {
		if _, err := fg.Resolve(c.graph); err == nil || !strings.HasSuffix(err.Error(), c.want) || len(err.Error()) > 2000 {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}

func TestPlanString(t *testing.T) {
	p, _ := fg.Resolve(fg.Camera(7, fg.FrustumCulling(false, fg.Layers(fg.LayerFilter{Any: 2}, fg.Blended()))))
	want := "Camera/FrustumCulling/Layers/Blended: viewport {0 0 1 1}, sort [BackToFront], camera entity 7v0, " +
		"layers [{Any:2 All:0 None:0 NotAll:0}], no culling\n"
	if got := p.String(); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}
