package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

// signalOnceThereIs sends a signal when a file in the folder matches the pattern.
func signalOnceThereIs(t *testing.T, process *testkit.Process, signal os.Signal, folder, pattern string) {
	t.Helper()
	testkit.Eventually(t, pattern, func() error {
		if found, _ := filepath.Glob(filepath.Join(folder, pattern)); len(found) == 0 {
			return fs.ErrNotExist
		}
		return nil
	})
	if err := process.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

// wantOnlyWholeFiles checks that the folder has nothing but whole frames and recordings.
func wantOnlyWholeFiles(t *testing.T, folder string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case regexp.MustCompile(`^frame[0-9]+\.png$`).MatchString(entry.Name()):
			testkit.ReadPNG(t, path)
		case entry.Name() == "run.rec":
			last := filepath.Join(t.TempDir(), "last.png")
			if said := program.Start(t, "replay", path, "-o", last).Succeeds().Stderr; said != "" {
				t.Errorf("replay said: %s", said)
			}
		default:
			t.Errorf("%s was left", entry.Name())
		}
	}
}

// Each of these would run for hours, so that to end at all is to end early.
func TestCtrlCEndsARenderAndLeavesNoPartialFile(t *testing.T) {
	cube := save(t, cubeGLTF())
	for name, c := range map[string]struct{ flags, started string }{
		"video":     {"-o OUT/film.mp4", ".diorama-*/draft"},
		"frames":    {"-o OUT/frame%d.png", "frame2.png"},
		"recording": {"-o OUT/film.mp4 --record OUT/run.rec", "run.rec"},
		"wall":      {"-o OUT/film.mp4 --wall 2x1", ".diorama-*"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			args := strings.Fields("--plain --size 32x32 --turntable --frames 100000000 " + c.flags)
			for i := range args {
				args[i] = strings.Replace(args[i], "OUT", folder, 1)
			}
			process := program.With("TMPDIR="+folder).Start(t, append([]string{"render", cube}, args...)...)
			signalOnceThereIs(t, process, os.Interrupt, folder, c.started)
			process.Fails("interrupt")
			wantOnlyWholeFiles(t, folder)
		})
	}
}

func TestAHangUpCleansUpUnlessItIsIgnored(t *testing.T) {
	folder := t.TempDir()
	start := func(output string) *testkit.Process {
		return program.Start(t, "render", save(t, cubeGLTF()), "--plain", "--size", "32x32", "--turntable", "--frames", "100000000", "-o", filepath.Join(folder, output))
	}
	// A child has the default action for a signal that this process catches, and ignores one that this ignores.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	process := start("film.mp4")
	signalOnceThereIs(t, process, syscall.SIGHUP, folder, ".diorama-*/draft")
	process.Fails("hangup")
	wantOnlyWholeFiles(t, folder)

	signal.Ignore(syscall.SIGHUP) // as nohup does
	process = start("frame%d.png")
	signalOnceThereIs(t, process, syscall.SIGHUP, folder, "frame1.png")
	made, _ := filepath.Glob(filepath.Join(folder, "frame*"))
	signalOnceThereIs(t, process, syscall.SIGTERM, folder, fmt.Sprintf("frame%d.png", len(made)+20))
	process.Fails("terminated")
	wantOnlyWholeFiles(t, folder)
}

func TestCtrlCEndsADownloadAndLeavesNoPartialFile(t *testing.T) {
	endless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := w.Write([]byte("PK")); errors.Join(err, http.NewResponseController(w).Flush()) == nil {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(endless.Close)
	home := t.TempDir()
	process := program.With("HOME="+home, "XDG_CACHE_HOME="+home).Start(t, "setup", "--force", "--from", endless.URL+"/library.zip")
	signalOnceThereIs(t, process, os.Interrupt, home, "diorama/stage-*/*")
	process.Fails()
	wantOnlyWholeFiles(t, home)
}
