// Tables runs every benchmark, and prints the tables of docs/performance.md.
// Run it from the repository's root, on a quiet machine.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	peers := flag.String("peers", "", "the `program` that measures osg and qt3d, beside the folder three; without it, they are left out")
	chart := flag.String("chart", "", "write a chart of the whole frames to this SVG `file`")
	only := flag.String("only", "scenes,frames,engine,scaling,ecs", "the `tables` to print")
	flag.Parse()
	if err := run(*peers, *chart, strings.Split(*only, ",")); err != nil {
		log.Fatal("tables: ", err)
	}
}

func run(peers, chart string, only []string) error {
	folder, err := os.MkdirTemp("", "diorama-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	r := runner{bench: filepath.Join(folder, "bench"), peers: peers, chart: chart}
	if out, err := exec.Command("go", "build", "-o", r.bench, "./bench").CombinedOutput(); err != nil {
		return fmt.Errorf("build ./bench: %w\n%s", err, out)
	}
	for _, table := range []struct {
		name  string
		print func() error
	}{{"scenes", r.realScenes}, {"frames", r.wholeFrames}, {"engine", r.engineAlone}, {"scaling", r.scaling}, {"ecs", entityStore}} {
		if slices.Contains(only, table.name) {
			if err := table.print(); err != nil {
				return err
			}
		}
	}
	return nil
}

func header(title string, columns ...string) {
	fmt.Printf("\n%s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func row(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

// number gives about three digits, and a dash for what was not measured.
func number(v float64) string {
	switch {
	case v == 0:
		return "–"
	case v >= 100:
		return fmt.Sprintf("%.0f", v)
	case v >= 10:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.2f", v)
}

func ratio(ours, theirs float64) string {
	if theirs == 0 {
		return "–"
	}
	return number(ours/theirs) + "×"
}

// thousands writes n with commas.
func thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
