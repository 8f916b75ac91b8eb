package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// sceneFrames is enough for the camera to take shadow maps through several of their steps.
const sceneFrames = 21

// errorFrames are the numbers of frames after which a picture is measured. The worst counts, since the errors change with the view.
var errorFrames = []string{"1", "3", "9", "15", "30"}

// realScenes needs the peers' folder, whose programs write the scene files and time three.js.
func (r runner) realScenes() error {
	if r.peers == "" {
		return nil
	}
	three, folder := filepath.Join(filepath.Dir(r.peers), "three"), filepath.Dir(r.bench)
	write := exec.Command("node", filepath.Join(three, "scenes.mjs"), folder)
	if write.Stderr = os.Stderr; write.Run() != nil {
		return fmt.Errorf("%v failed", write.Args)
	}
	header("Real scenes, in milliseconds", "Scene", "three.js", "Diorama", "÷ three.js", "Slowest", "First frame, three.js", "Diorama", "Error", "Worst block")
	for _, name := range []string{"one", "scan", "yard", "watch", "streets"} {
		file := filepath.Join(folder, name+".json")
		all, err := alternate(trial{args: []string{r.bench, file, strconv.Itoa(sceneFrames)}}, trial{optional: true, args: []string{filepath.Join(three, "run"), file}})
		if err != nil {
			return err
		}
		var mean, block float64
		for _, frames := range errorFrames {
			e, err := trial{args: []string{r.bench, "-errors", file, frames}}.run()
			if err != nil {
				return err
			}
			mean, block = max(mean, e["mean_error"]/e["full_mean_error"]), max(block, e["block_error"]/e["full_block_error"])
		}
		ours, theirs := all[0], all[1]
		row(name, number(theirs.frame()), number(ours.frame()), ratio(ours.frame(), theirs.frame()), number(ours["frame_ms_p99"]), number(theirs["setup_ms"]), number(ours["setup_ms"]),
			ratio(mean, 1), ratio(block, 1))
	}
	return nil
}
