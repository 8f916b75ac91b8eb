package inspector

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"strconv"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/overlay"
	"github.com/diorama3d/diorama/terrain"
)

const plotted = 120

// frames follows the engine's figures.
type frames struct {
	// last is the latest, and shown is that of the last refresh.
	last, shown diorama.Stats
	// intervals are between frames, in milliseconds, oldest first.
	intervals [plotted]float64
	heap      [1]metrics.Sample
}

func (f *frames) note(w *ecs.World, refresh bool) {
	if now := ecs.Resource[diorama.Stats](w); now != nil && now.Frame != f.last.Frame {
		// Several may have finished since the last update, or many while the inspector was closed.
		if passed := now.Frame - f.last.Frame; f.last.Frame > 0 && passed <= 16 {
			copy(f.intervals[:], f.intervals[1:])
			f.intervals[plotted-1] = now.Finished.Sub(f.last.Finished).Seconds() * 1000 / float64(passed)
		}
		f.last = *now
	}
	if refresh || f.shown.Frame == 0 {
		f.shown, f.heap[0].Name = f.last, "/memory/classes/heap/objects:bytes"
		metrics.Read(f.heap[:])
	}
}

func (f *frames) showTimes(p *overlay.Panel) {
	p.Plot("ms between frames", f.intervals[:])
	t := &f.shown.Times
	for _, stage := range [...]struct {
		name string
		took time.Duration
	}{
		{"Update", t.Update}, {"Commit", t.Commit}, {"Apply", t.Apply}, {"Transforms", t.Transforms}, {"Bounds", t.Bounds},
		{"Extensions", t.Extensions}, {"Cull", t.Cull}, {"Commands", t.Commands}, {"Encode", t.Encode}, {"Wait for the GPU", t.Wait},
	} {
		p.Value(stage.name, fmt.Sprintf("%.2f ms", stage.took.Seconds()*1000))
	}
}

func (f *frames) showCounts(p *overlay.Panel) {
	s := &f.shown
	p.Value("Entities", count(s.Entities))
	p.Value("Changes", count(s.Changes))
	p.Value("Drawn", count(s.Drawn))
	p.Value("Simplified", count(s.Simplified))
	p.Value("Hidden", count(s.Hidden))
	p.Value("Casters kept", count(s.KeptCasters))
	p.Value("Resampled", count(s.Resampled))
	p.Value("Draw calls", count(s.DrawCalls))
	p.Value("Triangles", count(s.Triangles))
	p.Value("Points", count(s.Points))
	p.Value("Uploaded", size(s.UploadedBytes))
	p.Value("GPU memory", size(s.GPUBytes))
	p.Value("    in targets", size(s.TargetBytes))
	p.Value("Go heap", size(int(f.heap[0].Value.Uint64())))
	p.Value("Goroutines", count(runtime.NumGoroutine()))
}

// count puts commas between thousands.
func count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func size(bytes int) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}

func showViews(p *overlay.Panel, scene *frontend.Scene) {
	for _, v := range scene.Views() {
		p.TreeWith(overlay.TreeOptions{Key: v.Path}, tail(v.Path), func() {
			p.Value("Path", v.Path)
			p.Value("Camera", nameOf(scene, v.Camera))
			p.Value("Viewport", fmt.Sprintf("%.3g, %.3g, %.3g × %.3g", v.Viewport.X, v.Viewport.Y, v.Viewport.Width, v.Viewport.Height))
			if v.Target != "" {
				p.Value("Target", v.Target)
			}
			p.Value("Pickable", strconv.FormatBool(v.Pickable))
		})
	}
}

// tail returns the end of a long path, which is the part that tells it from others.
func tail(path string) string {
	const most = 32
	if letters := []rune(path); len(letters) > most {
		return "…" + string(letters[len(letters)-most:])
	}
	return path
}

func showTerrains(p *overlay.Panel, scene *frontend.Scene) {
	for e, ground := range terrain.In(scene) {
		p.TreeWith(overlay.TreeOptions{Key: e.String()}, "Terrain cache: "+nameOf(scene, e), func() {
			s := ground.Stats()
			p.Value("Tiles in use", count(s.Used))
			p.Value("Cached", count(s.Unused))
			p.Value("Free", count(s.Free))
			p.Value("Loading", count(s.Loading))
			p.Value("Produced", count(s.Produced))
			p.Value("Memory", size(s.Bytes))
			p.Value("Quads", count(s.Quads))
			p.Value("Finest level", count(s.Level))
			p.Value("Detail", fmt.Sprintf("%.0f%%", 100*s.Detail))
		})
	}
}
