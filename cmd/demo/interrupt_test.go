//go:build cgo

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/recording"
	"github.com/diorama3d/diorama/internal/testkit"
)

// stuckVariable names a file, and puts a scene in the city's place that makes the
// file and then hangs, as if in a frame that takes an hour.
const stuckVariable = "DIORAMA_TEST_STUCK"

func init() {
	signal := os.Getenv(stuckVariable)
	if signal == "" {
		return
	}
	scenes["city"] = func() (*frontend.Scene, error) {
		scene := frontend.NewScene()
		scene.Spawn(components.Camera{})
		scene.AddSystem(func(t frontend.Tick) {
			if scene.Redraw(); t.Frame == 10 && os.WriteFile(signal, nil, 0o666) == nil {
				time.Sleep(time.Hour)
			}
		})
		return scene, scene.SetFrameGraph(framegraph.Forward())
	}
}

// interruptStuck sends a signal to a demo that cannot notice it. OUT in a flag stands for the folder.
func interruptStuck(t *testing.T, p testkit.Program, folder, flags string, ending os.Signal) *testkit.Process {
	t.Helper()
	signal, args := filepath.Join(t.TempDir(), "stuck"), strings.Fields("city --size 32x32 "+flags)
	for i := range args {
		args[i] = strings.Replace(args[i], "OUT", folder, 1)
	}
	process := p.With(stuckVariable+"="+signal, "TMPDIR="+folder).Start(t, args...)
	testkit.Eventually(t, "the demo to hang", func() error { _, err := os.Stat(signal); return err })
	if err := process.Signal(ending); err != nil {
		t.Fatal(err)
	}
	return process
}

func wantFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if err != nil || !slices.Equal(names, want) {
		t.Errorf("the folder has %q, want %q; error %v", names, want, err)
	}
}

func wantWholeRecording(t *testing.T, path string) {
	t.Helper()
	data := read(t, path)
	if saved, err := recording.Open(bytes.NewReader(data), int64(len(data))); err != nil || saved.Ending != recording.Whole {
		t.Errorf("the recording is not whole; error %v", err)
	}
}

// Waiting for a process also waits for its nodes, which share its standard error.
func TestCtrlCDoesNotWaitForAFrameAndLeavesNoPartialFile(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]string{
		"video": "-o OUT/film.mp4",
		"wall":  "-o OUT/film.mp4 --wall 2x1",
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			interruptStuck(t, demo, folder, flags+" --record OUT/run.rec", os.Interrupt).Fails("interrupt")
			wantFiles(t, folder, "run.rec")
			wantWholeRecording(t, filepath.Join(folder, "run.rec"))
		})
	}
}

// A closing terminal sends its signal twice, and so does timeout(1).
func TestASignalThatComesAgainDoesNotCutTheCleaningShort(t *testing.T) {
	// The demo must not inherit a nohup.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	for _, ending := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		folder := t.TempDir()
		process := interruptStuck(t, demo, folder, "-o OUT/film.mp4 --record OUT/run.rec", ending)
		testkit.Eventually(t, "the draft to go", func() error {
			if drafts, _ := filepath.Glob(filepath.Join(folder, ".diorama-*")); drafts != nil {
				return errors.Join(fs.ErrExist, process.Signal(ending))
			}
			return nil
		})
		process.Fails(ending.String())
		wantFiles(t, folder, "run.rec")
		wantWholeRecording(t, filepath.Join(folder, "run.rec"))
	}
}

func TestCtrlCInAWindowStillGivesItsReports(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	flags := "--stats --trace OUT/trace.json --record OUT/run.rec"
	if said := interruptStuck(t, demo.With(testkit.StartDisplay(t).Env), folder, flags, os.Interrupt).Succeeds().Stderr; !strings.Contains(said, "draw calls") {
		t.Errorf("it printed no counts:\n%s", said)
	}
	wantFiles(t, folder, "run.rec", "trace.json")
	wantWholeRecording(t, filepath.Join(folder, "run.rec"))
	if trace := read(t, filepath.Join(folder, "trace.json")); !json.Valid(trace) {
		t.Errorf("the trace is not JSON: %s", trace)
	}
}
