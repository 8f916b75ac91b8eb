package gpu

import (
	"image"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit"
)

// pause holds the GPU goroutine, so that work queues up until resume is called.
func pause(d *Device) (resume func()) {
	gate := make(chan struct{})
	d.thread.Post(func() { <-gate })
	return func() { close(gate) }
}

func TestInfoAndLimits(t *testing.T) {
	d := openDevice(t)
	if info := d.Info(); info.Name == "" || info.API == "" || info.Library == "" || !info.Software {
		t.Errorf("got %+v", info)
	}
	if l := d.Limits(); l.TextureSize < 8192 || l.StorageSize < 128<<20 || l.BufferSize < l.StorageSize {
		t.Errorf("got %+v", l)
	}
	testkit.OK(t, run(openContext(t, d, nil), canvas(d.Limits().TextureSize, 1)).Err)
}

func TestFramesArePipelinedAndFinishInOrder(t *testing.T) {
	d := openDevice(t)
	c := openContext(t, d, nil)
	var order []int
	var submissions []uint64
	resume := pause(d)
	for i := range 6 {
		f := canvas(1, 1)
		f.Passes[0].Background[0] = float64(i) / 255
		f.Releases = []frame.ID{targetID}
		if i == 3 {
			f.Passes[0].Colors[0] = 99
		}
		c.Submit(f, func(r Result) {
			if r.Err == nil && r.Encode > 0 {
				order = append(order, int(r.Pixels[0].Data[0]))
			} else {
				order = append(order, -1)
			}
			submissions = append(submissions, uint64(d.driver.submitted))
		})
	}
	resume()
	testkit.OK(t, c.Close())
	if want := []int{0, 1, 2, -1, 4, 5}; !slices.Equal(order, want) {
		t.Errorf("finished %v, want %v", order, want)
	}
	if want := []uint64{2, 3, 4, 5, 6, 6}; !slices.Equal(submissions, want) {
		t.Errorf("frames were awaited after %v submissions, want each after the one behind it: %v", submissions, want)
	}
}

func TestContextsShareADevice(t *testing.T) {
	d := openDevice(t)
	t.Run("together", func(t *testing.T) {
		for i, want := range []rgba{red, green, red, green} {
			t.Run("", func(t *testing.T) {
				t.Parallel()
				c := openContext(t, d, nil)
				f := flat(4, 1, flatDraw(wholeTarget, choose[uint32](want == red, nearRed, farGreen), span(0, 4)))
				for range 20 {
					expect(t, render(t, c, f), 0, all(want))
					f = &frame.Frame{Passes: f.Passes}
					if i == 0 {
						testkit.ExpectError(t, run(c, &frame.Frame{Writes: []frame.Write{{Buffer: verticesID, Data: []byte{1}}}}).Err, "writing")
					}
					d.LiveObjects()
				}
			})
		}
	})
	if pipelines := len(d.driver.pipelines.all); pipelines != 1 {
		t.Errorf("compiled %d pipelines for one description", pipelines)
	}
}

func TestObjectsAreCounted(t *testing.T) {
	d := openDevice(t)
	count := func(when string, want int) {
		t.Helper()
		if got := d.LiveObjects(); got != want {
			t.Errorf("%d objects %s, want %d", got, when, want)
		}
	}
	const cached = 3 // a shader, a layout and a pipeline
	const owned = 5  // two buffers, a texture, its view and a group
	count("at first", 0)
	c := openContext(t, d, nil)
	f := redFrame()
	render(t, c, f)
	for width := 1; width < 300; width *= 4 {
		grown := canvas(width, width)
		grown.Textures[0].ID, grown.Passes[0].Colors[0], grown.Passes[0].Reads[0].Texture = spareID, spareID, spareID
		grown.Releases = []frame.ID{spareID}
		render(t, c, grown)
	}
	count("with one read-back buffer", cached+owned+1)
	testkit.OK(t, run(c, &frame.Frame{Releases: []frame.ID{targetID, pipelineID, verticesID, uniformsID, groupID}}).Err)
	count("after releases", cached+1)
	testkit.OK(t, c.Close())
	count("without a context", cached)
}

func TestClosing(t *testing.T) {
	d := openDevice(t)
	c := openContext(t, d, nil)
	testkit.ExpectError(t, d.Close(), "close them first")
	stillWorks(t, c)

	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() { run(c, &frame.Frame{}) })
		racers.Go(func() {
			if err := c.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	testkit.OK(t, d.Close())
	testkit.ExpectError(t, run(c, &frame.Frame{}).Err, "closed")
	_, err := d.NewContext(nil)
	testkit.ExpectError(t, err, "closed")
	if live := d.LiveObjects(); live != 0 {
		t.Errorf("%d objects on a closed device", live)
	}
}

func TestCloseReportsLeaks(t *testing.T) {
	d := openDevice(t)
	testkit.OK(t, d.thread.Do("leak", func() error {
		_, err := d.driver.allocate("leak", 0, 4)
		return err
	}))
	testkit.ExpectError(t, d.Close(), "1 GPU objects")
}

func TestNoAdapter(t *testing.T) {
	if openDevice(t).Info().API != "Vulkan" {
		t.Skip("only Vulkan drivers can be hidden")
	}
	t.Setenv("VK_ICD_FILENAMES", os.DevNull)
	t.Setenv("VK_DRIVER_FILES", os.DevNull)
	_, err := Open(Options{})
	testkit.ExpectError(t, err, "mesa-vulkan-drivers libvulkan1")
}

func TestBadWindow(t *testing.T) {
	d := openDevice(t)
	for _, window := range []Window{{}, {System: 99, Display: 1, Handle: 1}} {
		_, err := d.NewContext(&window)
		testkit.ExpectError(t, err, "not a window")
	}
}

// BenchmarkFrame reports the GPU goroutine's own time for a frame of one write
// and one pass, in which every draw changes its uniforms and its stream.
func BenchmarkFrame(b *testing.B) {
	for _, draws := range []int{1, 100, 1000} {
		b.Run(strconv.Itoa(draws), func(b *testing.B) {
			c := offscreen(b)
			setup := flat(4, 4)
			render(b, c, setup)
			pass := frame.Pass{Colors: [frame.MaxColors]frame.ID{targetID}, ClearColor: true}
			for i := range draws {
				pass.Draws = append(pass.Draws, flatDraw(uint64(i%2)*lowerLeft, uint32(i%2)*farGreen, image.Rect(0, 0, 4, 4)))
			}
			f := &frame.Frame{Writes: setup.Writes[1:], Passes: []frame.Pass{pass}}
			var encode time.Duration
			b.ReportAllocs()
			for b.Loop() {
				encode += run(c, f).Encode
			}
			b.ReportMetric(float64(encode.Nanoseconds())/float64(b.N), "encode-ns/op")
		})
	}
}
