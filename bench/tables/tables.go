package main

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/google/renameio/v2/maybe"
)

const million = 1_000_000

// comparison is one workload's frame time on each engine, in milliseconds.
type comparison struct {
	name            string
	qt3d, osg, ours float64
}

func (r runner) wholeFrames() error {
	header("Whole frames, in milliseconds", "Workload", "Entities", "Qt3D", "OpenSceneGraph", "Diorama", "÷ OpenSceneGraph")
	var bars []comparison
	var last []figures
	for _, w := range []struct {
		name string
		// Qt3D takes seconds for some frames, so it gets fewer.
		n, frames, qtFrames int
	}{
		{"static", 100_000, 200, 30}, {"sparse", 100_000, 200, 30}, {"moving", 100_000, 200, 3},
		{"tree", 100_000, 200, 3}, {"views", 100_000, 200, 30}, {"churn", 100_000, 200, 3},
		{"visible", 10_000, 100, 30}, {"moving", million, 50, 0},
	} {
		trials := []trial{r.ours(w.name, w.n, w.frames), r.peer("osg", w.name, w.n, w.frames), {}}
		if w.qtFrames > 0 {
			trials[2] = r.peer("qt3d", w.name, w.n, w.qtFrames)
		}
		var err error
		if last, err = alternate(trials...); err != nil {
			return err
		}
		c := comparison{w.name, last[2].frame(), last[1].frame(), last[0].frame()}
		row(w.name, thousands(w.n), number(c.qt3d), number(c.osg), number(c.ours), ratio(c.ours, c.osg))
		if w.n == million {
			c.name += ", a million"
		}
		bars = append(bars, c)
	}

	header("A million moving entities", "", "OpenSceneGraph", "Diorama", "÷ OpenSceneGraph")
	for _, f := range [][2]string{{"Set-up, ms", "setup_ms"}, {"Peak memory, MiB", "peak_rss_mb"}} {
		ours, osg := last[0][f[1]], last[1][f[1]]
		row(f[0], number(osg), number(ours), ratio(ours, osg))
	}
	if r.chart == "" || r.peers == "" {
		return nil
	}
	return writeChart(r.chart, bars)
}

func (r runner) engineAlone() error {
	header("The engine alone, a million entities", "Workload", "Frame, ms", "Copy, ms", "Frame ÷ copy", "Allocations a frame")
	for _, name := range []string{"static", "sparse", "views", "churn", "moving", "tree"} {
		all, err := alternate(r.ours(name, million, 200, "-no-gpu"))
		if err != nil {
			return err
		}
		f := all[0]
		row(name, number(f.frame()), number(f["copy_ms"]), number(f["copies"]), fmt.Sprintf("%.0f", f["allocs_per_frame"]))
	}
	return nil
}

func (r runner) scaling() error {
	header("Ten times the entities, the engine alone", "Workload", "Up to", "Frame", "Set-up", "Peak memory")
	for _, name := range []string{"static", "sparse", "views", "churn", "moving", "tree", "fan", "chain"} {
		n := million
		if name == "chain" {
			n = 100_000
		}
		all, err := alternate(r.ours(name, n, 100, "-no-gpu"), r.ours(name, n/10, 100, "-no-gpu"))
		if err != nil {
			return err
		}
		growth := func(figure string) string { return ratio(all[0][figure], all[1][figure]) }
		row(name, thousands(n), growth("frame_ms_median"), growth("setup_ms"), growth("peak_rss_mb"))
	}

	header("Two cores against one, a million entities", "Workload", "One, ms", "Two, ms", "Speed-up")
	for _, name := range []string{"moving", "tree"} {
		one, two := r.ours(name, million, 100, "-no-gpu"), r.ours(name, million, 100, "-no-gpu")
		one.env, two.env = []string{"GOMAXPROCS=1"}, []string{"GOMAXPROCS=2"}
		all, err := alternate(one, two)
		if err != nil {
			return err
		}
		row(name, number(all[0].frame()), number(all[1].frame()), ratio(all[0].frame(), all[1].frame()))
	}
	return nil
}

func entityStore() error {
	line := regexp.MustCompile(`(?m)^Benchmark(\w+).*?([\d.]+) ns/entity`)
	times := map[string][]float64{}
	for range repeats {
		out, err := trial{args: []string{"go", "test", "./ecs", "-run", "^$", "-bench", ".", "-benchtime", "500ms"}}.output()
		if err != nil {
			return err
		}
		for _, match := range line.FindAllStringSubmatch(string(out), -1) {
			value, err := strconv.ParseFloat(match[2], 64)
			if err != nil {
				return err
			}
			times[match[1]] = append(times[match[1]], value)
		}
	}
	header("The entity store, 100,000 entities", "Benchmark", "ns an entity", "÷ Baseline")
	for _, name := range []string{"Baseline", "Iterate", "Iterate32", "Get", "Create", "CreateBatch", "AddRemove", "Destroy"} {
		if len(times[name]) == 0 {
			return fmt.Errorf("package ecs has no Benchmark%s", name)
		}
		row(name, number(median(times[name])), number(median(times[name])/median(times["Baseline"])))
	}
	return nil
}

// The chart's layout, in pixels. Times span three powers of ten, so it is a dot
// plot on a logarithmic axis.
const (
	chartWidth, left, top = 760, 140, 70
	decade, rowHeight     = 150, 30
	decades               = 4
)

func writeChart(path string, rows []comparison) error {
	var svg bytes.Buffer
	bottom := top + rowHeight*len(rows)
	x := func(milliseconds float64) float64 { return left + decade*math.Log10(milliseconds) }
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#222">`+"\n",
		chartWidth+30, bottom+35)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" fill="#fff"/><text x="10" y="22" font-size="15">Time for a whole frame; further left is faster</text>`+"\n")
	for power := range decades + 1 {
		ms := math.Pow10(power)
		fmt.Fprintf(&svg, `<path d="M%.0f %dV%d" stroke="#ddd"/><text x="%.0f" y="%d" text-anchor="middle">%s ms</text>`+"\n",
			x(ms), top-5, bottom, x(ms), bottom+18, thousands(int(ms)))
	}
	engines := [...]struct{ name, color string }{{"Qt3D", "#999"}, {"OpenSceneGraph", "#2b6cb0"}, {"Diorama", "#e8590c"}}
	dot := func(x float64, y int, color string) {
		fmt.Fprintf(&svg, `<circle cx="%.1f" cy="%d" r="6" fill="%s"/>`+"\n", x, y, color)
	}
	for i, engine := range engines {
		at := float64(left + (len(engines)-1-i)*decade)
		dot(at, 46, engine.color)
		fmt.Fprintf(&svg, `<text x="%.0f" y="51">%s</text>`+"\n", at+12, engine.name)
	}
	for i, c := range rows {
		y := top + rowHeight*i + rowHeight/2
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text><path d="M%d %dh%d" stroke="#eee"/>`+"\n", left-12, y+4, c.name, left, y, decade*decades)
		for engine, ms := range [...]float64{c.qt3d, c.osg, c.ours} {
			if ms > 0 {
				// Each engine has its own height, so that equal times both show.
				dot(x(ms), y+4*(engine-1), engines[engine].color)
			}
		}
	}
	svg.WriteString("</svg>\n")
	return maybe.WriteFile(path, svg.Bytes(), 0o666)
}
