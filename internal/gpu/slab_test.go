package gpu

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit"
)

// Each buffer is a uniform whose colour a column shows. One that is never written must be
// zeros, and so transparent, even in a slot that another has left.
func TestSmallBuffersShareSlabsAndKeepTheirContentsThroughChurn(t *testing.T) {
	const count, groups = 300, 1 << 20
	d, random := openDevice(t), rand.New(rand.NewPCG(4, 4))
	c, setup := openContext(t, d, nil), flat(count, 1)
	render(t, c, setup)
	before, colors, next := d.LiveObjects(), map[frame.ID]rgba{}, frame.ID(100)
	for range 20 {
		f := &frame.Frame{Passes: slices.Clone(setup.Passes)}
		paint := func(id frame.ID) {
			color := rgba(bytesOf(random.Uint32()))
			colors[id] = color
			f.Writes = append(f.Writes, frame.Write{Buffer: id, Data: bytesOf(float32(color[0])/255, float32(color[1])/255, float32(color[2])/255, float32(color[3])/255)})
		}
		for ; len(colors) < count; next++ {
			colors[next] = rgba{}
			f.Buffers = append(f.Buffers, frame.Buffer{ID: next, Usage: frame.UniformBuffer, Size: 32 + 256*random.Uint64N(2)})
			f.Groups = append(f.Groups, frame.BindGroup{ID: groups + next, Layout: setup.Groups[0].Layout, Entries: []frame.Entry{{Object: next, Size: 32}}})
		}
		var want []rgba
		for x, id := range slices.Sorted(maps.Keys(colors)) {
			if random.IntN(2) == 0 {
				paint(id)
			}
			draw := flatDraw(wholeTarget, 0, span(x, x+1))
			draw.Groups[0].Group = groups + id
			if want, f.Passes[0].Draws = append(want, colors[id]), append(f.Passes[0].Draws, draw); random.IntN(3) == 0 {
				f.Releases = append(f.Releases, id, groups+id)
				delete(colors, id)
			}
		}
		expect(t, render(t, c, f), 0, columns(want...))
		if slabs := d.LiveObjects() - before - len(colors); slabs > 20 {
			t.Fatalf("%d buffers take %d of the library's", len(colors), slabs)
		}
	}
	var last frame.Frame
	for id := range colors {
		last.Releases = append(last.Releases, id, groups+id)
	}
	testkit.OK(t, run(c, &last).Err)
	if left := d.LiveObjects() - before; left != 0 {
		t.Errorf("%d objects are left", left)
	}
}

func TestAnOffsetCannotReachTheNextSlot(t *testing.T) {
	f := redFrame()
	for id := range frame.ID(4) {
		addBuffer(f, 100+id, frame.UniformBuffer, make([]byte, 256))
	}
	f.Groups[0].Entries[0].Object, f.Passes[0].Draws[0].Groups[0].Offset = 102, 256
	testkit.ExpectError(t, run(offscreen(t), f).Err, "overruns")
}
