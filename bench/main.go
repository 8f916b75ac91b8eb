//go:build unix

// Bench measures one workload and prints one line of JSON.
// docs/performance.md describes the workloads and the method.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama"
)

// run is one measurement, as the command line asks for it.
type run struct {
	// One of workload and sceneFile is set.
	workload, sceneFile     string
	n, frames               int
	noGPU, errors           bool
	picture, trace, profile string
}

// maxCount bounds the entities and the frames.
const maxCount = 100_000_000

func main() {
	var r run
	flag.BoolVar(&r.noGPU, "no-gpu", false, "do everything up to finished frames, and draw nothing")
	flag.BoolVar(&r.errors, "errors", false, "for a scene file, also measure the last picture against a supersampled one")
	flag.StringVar(&r.trace, "trace", "", "write the jobs' timeline to this `file`, for Perfetto")
	flag.StringVar(&r.profile, "cpuprofile", "", "write a CPU profile of the timed frames to this `file`")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: bench [flags] %s N FRAMES [out.png]\n       bench [flags] SCENE.json FRAMES [out.png]\n\nexample: bench -no-gpu moving 1000000 100\n\n",
			strings.Join(slices.Sorted(maps.Keys(workloads)), "|"))
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := r.parse(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		flag.Usage()
		os.Exit(2)
	}
	diorama.KeepFreedMemory()
	figures, err := r.measure(context.Background())
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(figures)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (r *run) parse(args []string) error {
	if len(args) > 0 && strings.HasSuffix(args[0], ".json") {
		r.sceneFile, args = args[0], slices.Insert(args, 1, "0")
	}
	if len(args) == 4 {
		r.picture, args = args[3], args[:3]
	}
	if len(args) != 3 || workloads[args[0]] == nil && r.sceneFile == "" {
		return errors.New("name a workload and the number of entities, or a scene file, and then the number of frames")
	}
	var errN, errFrames error
	r.workload = args[0]
	r.n, errN = strconv.Atoi(args[1])
	r.frames, errFrames = strconv.Atoi(args[2])
	switch {
	case errN != nil || errFrames != nil || r.n < 0 || r.frames < 1 || max(r.n, r.frames) > maxCount:
		return fmt.Errorf("give N from 0, and FRAMES from 1, up to %d", maxCount)
	case r.errors && (r.noGPU || r.sceneFile == ""):
		return errors.New("-errors needs a scene file, and cannot be measured with -no-gpu")
	case r.picture != "" && (r.noGPU || !strings.HasSuffix(strings.ToLower(r.picture), ".png")):
		return errors.New("a picture needs a name that ends in .png, and cannot be made with -no-gpu")
	}
	return nil
}
