package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"time"
)

const (
	// repeats is the number of runs that each figure is the median of.
	repeats = 3
	// A run that takes longer than slowRun, as some of Qt3D's do, is not repeated.
	slowRun = 40 * time.Second
)

type runner struct{ bench, peers, chart string }

// figures are a benchmark's numbers, by their names in its line of JSON.
type figures map[string]float64

func (f figures) frame() float64 { return f["frame_ms_median"] }

// trial is a command line, and what it adds to the environment.
type trial struct {
	args, env []string
	// optional ones may fail, which leaves a gap in the table.
	optional bool
}

func (r runner) ours(workload string, n, frames int, flags ...string) trial {
	args := append([]string{r.bench}, flags...)
	return trial{args: append(args, workload, strconv.Itoa(n), strconv.Itoa(frames))}
}

// peer returns no command if the peers are not at hand.
func (r runner) peer(engine, workload string, n, frames int) trial {
	if r.peers == "" {
		return trial{}
	}
	return trial{optional: true, args: []string{r.peers, engine, workload, strconv.Itoa(n), strconv.Itoa(frames)}}
}

// alternate runs the trials in turn, again and again, so that a machine whose
// speed drifts slows them all alike. It returns each one's medians.
func alternate(trials ...trial) ([]figures, error) {
	samples, slow := make([]map[string][]float64, len(trials)), make([]bool, len(trials))
	for round := range repeats {
		for i, t := range trials {
			if slow[i] {
				continue
			}
			start := time.Now()
			f, err := t.run()
			if err != nil && !t.optional {
				return nil, err
			}
			if slow[i] = err != nil || time.Since(start) > slowRun; err != nil {
				log.Print(err)
			}
			if round == 0 {
				samples[i] = map[string][]float64{}
			}
			for name, value := range f {
				samples[i][name] = append(samples[i][name], value)
			}
		}
	}
	medians := make([]figures, len(trials))
	for i := range medians {
		medians[i] = figures{}
		for name, values := range samples[i] {
			medians[i][name] = median(values)
		}
	}
	return medians, nil
}

func (t trial) run() (figures, error) {
	if t.args == nil {
		return nil, nil
	}
	out, err := t.output()
	if err != nil {
		return nil, err
	}
	// The line's few strings do not fit, and are passed over.
	var f figures
	var notANumber *json.UnmarshalTypeError
	if err := json.Unmarshal(out, &f); err != nil && !errors.As(err, &notANumber) {
		return nil, fmt.Errorf("%v printed %q: %w", t.args, out, err)
	}
	if _, ok := f["copy_ms"]; ok {
		f["copies"] = f.frame() / f["copy_ms"]
	}
	return f, nil
}

func (t trial) output() ([]byte, error) {
	command := exec.Command(t.args[0], t.args[1:]...)
	command.Env = append(os.Environ(), t.env...)
	out, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("%v: %w\n%s%s", t.args, err, out, failed.Stderr)
	}
	return out, err
}
