//go:build !windows

package install

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/wgpu"
)

const rightVersion, wrongVersion = 0x1b000400, 0x16010005

// release returns the files of a release whose library can tell its version
// and nothing else.
func release(t *testing.T, version int) fstest.MapFS {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("this needs a C compiler")
	}
	path := filepath.Join(t.TempDir(), "library")
	cc := exec.Command("cc", "-shared", "-fPIC", "-o", path, "-x", "c", "-")
	cc.Stdin = strings.NewReader(fmt.Sprintf("unsigned wgpuGetVersion(void) { return %d; }", version))
	testkit.OK(t, cc.Run())
	library, err := os.ReadFile(path)
	testkit.OK(t, err)
	return fstest.MapFS{
		"lib/" + wgpu.FileName():  {Data: library},
		"lib/libwgpu_native.a":    {Data: []byte("unwanted")},
		"include/webgpu/webgpu.h": {Data: []byte("standard")},
		"include/webgpu/wgpu.h":   {Data: []byte("native")},
	}
}

func zipped(t *testing.T, files fstest.MapFS) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	testkit.OK(t, w.AddFS(files))
	testkit.OK(t, w.Close())
	return archive.Bytes()
}

func serving(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
}

// machine is a user's computer with an empty cache and an empty PATH, whose
// releases come from a loopback server.
type machine struct {
	installer
	t        *testing.T
	log      bytes.Buffer
	dir, bin string
}

func newMachine(t *testing.T, releases http.HandlerFunc) *machine {
	m := &machine{t: t, bin: t.TempDir()}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PATH", m.bin)
	for _, name := range []string{wgpu.PathVariable, "XDG_CACHE_HOME", "CONDA_PREFIX"} {
		t.Setenv(name, "")
	}
	if path, err := Find(); err == nil {
		t.Skipf("%s is installed for the whole system", path)
	}
	server := httptest.NewServer(releases)
	t.Cleanup(server.Close)
	m.installer = installer{Options: Options{Log: &m.log}, releases: server.URL, maxBytes: 1 << 20}
	m.publish(nil)
	var err error
	m.dir, err = wgpu.CacheDir()
	testkit.OK(t, err)
	return m
}

// publish makes an archive's checksum that of this platform's release.
func (m *machine) publish(archive []byte) {
	m.checksums = map[string]string{releasePath(runtime.GOOS, runtime.GOARCH): fmt.Sprintf("%x", sha256.Sum256(archive))}
}

func (m *machine) addClient(name, script string) {
	testkit.OK(m.t, os.WriteFile(filepath.Join(m.bin, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o755))
}

// wantInstalled runs the installer and checks that the cache holds its files alone.
func (m *machine) wantInstalled() {
	m.t.Helper()
	path, err := m.run(m.t.Context())
	testkit.OK(m.t, err)
	if found, err := Find(); found != path || path != libraryIn(m.dir) {
		m.t.Errorf("installed %s, but found %s (%v)", path, found, err)
	}
	var got []string
	testkit.OK(m.t, filepath.WalkDir(filepath.Dir(m.dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, strings.TrimPrefix(path, m.dir+"/"))
		}
		return err
	}))
	if !slices.Equal(got, wanted()) {
		m.t.Errorf("the cache holds %v", got)
	}
	if header, _ := os.ReadFile(filepath.Join(m.dir, "include", "wgpu.h")); string(header) != "native" {
		m.t.Errorf("wgpu.h holds %q", header)
	}
}

// wantFailure runs the installer and checks that it leaves nothing behind.
func (m *machine) wantFailure(ctx context.Context, text string) {
	m.t.Helper()
	if _, err := m.run(ctx); err == nil || !strings.Contains(err.Error(), text) {
		m.t.Errorf("got error %v, want one with %q", err, text)
	}
	if left, err := os.ReadDir(filepath.Dir(m.dir)); !errors.Is(err, fs.ErrNotExist) {
		m.t.Errorf("left behind: %v", left)
	}
}

func (m *machine) wantLogged(text string) {
	m.t.Helper()
	if !strings.Contains(m.log.String(), text) {
		m.t.Errorf("no %q in:\n%s", text, &m.log)
	}
}

func TestRelease(t *testing.T) {
	archive := zipped(t, release(t, rightVersion))
	requests := make(chan string, 10)
	m := newMachine(t, func(w http.ResponseWriter, r *http.Request) {
		requests <- r.URL.Path
		serving(archive)(w, r)
	})
	m.publish(archive)
	m.wantInstalled()
	m.wantLogged("from " + m.releases)
	m.wantInstalled()
	m.wantLogged("already installed")
	m.Force = true
	m.wantInstalled()
	if len(requests) != 2 || <-requests != "/"+releasePath(runtime.GOOS, runtime.GOARCH) {
		t.Error("want one request for the release at first, and one when forced")
	}
}

func TestReleasePath(t *testing.T) {
	for platform, want := range map[[2]string]string{
		{"linux", "amd64"}:   "v27.0.4.0/wgpu-linux-x86_64-release.zip",
		{"darwin", "arm64"}:  "v27.0.4.0/wgpu-macos-aarch64-release.zip",
		{"windows", "amd64"}: "v27.0.4.0/wgpu-windows-x86_64-msvc-release.zip",
	} {
		if got := releasePath(platform[0], platform[1]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryPlatformHasAChecksumForThisVersion(t *testing.T) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			if path := releasePath(goos, goarch); len(checksums[path]) != 2*sha256.Size {
				t.Errorf("%s has none", path)
			}
		}
	}
}

func TestAnArchiveThatIsNotTheMakersIsRefused(t *testing.T) {
	files := release(t, rightVersion)
	genuine := zipped(t, files)
	files["include/webgpu/wgpu.h"].Data = []byte("changed")
	changed, name := zipped(t, files), filepath.Base(releasePath(runtime.GOOS, runtime.GOARCH))
	local := filepath.Join(t.TempDir(), name)
	testkit.OK(t, os.WriteFile(local, changed, 0o644))
	m := newMachine(t, serving(changed))
	m.publish(genuine)
	for _, m.From = range []string{"", local, m.releases + "/mirror/" + name + "?from=a/b"} {
		m.wantFailure(t.Context(), "its SHA-256 is")
	}
	m.From, m.checksums = "", nil
	m.wantFailure(t.Context(), "no archive is known")
}

func TestFromComesBeforeConda(t *testing.T) {
	archive := zipped(t, release(t, rightVersion))
	local := filepath.Join(t.TempDir(), "wgpu.zip")
	testkit.OK(t, os.WriteFile(local, archive, 0o644))
	m := newMachine(t, serving(archive))
	m.addClient("conda", "exit 1")
	m.Force = true
	for _, m.From = range []string{local, m.releases + "/mirror.zip"} {
		m.wantInstalled()
		m.wantLogged("from " + m.From)
	}
}

func TestBadArchives(t *testing.T) {
	headless, bloated, foreign := release(t, rightVersion), release(t, rightVersion), release(t, rightVersion)
	delete(headless, "include/webgpu/wgpu.h")
	bloated["include/webgpu/wgpu.h"].Data = make([]byte, 2<<20)
	foreign["lib/"+wgpu.FileName()].Data = []byte("for another machine")
	for want, archive := range map[string][]byte{
		"not a valid zip":      []byte("<html>"),
		"zip: it is larger":    make([]byte, 2<<20),
		"wgpu.h: it is larger": zipped(t, bloated),
		"wgpu.h is missing":    zipped(t, headless),
		"version 22.1.0.5":     zipped(t, release(t, wrongVersion)),
		wgpu.FileName():        zipped(t, foreign),
	} {
		t.Run(want, func(t *testing.T) {
			m := newMachine(t, serving(archive))
			m.publish(archive)
			m.wantFailure(t.Context(), want)
		})
	}
}

func TestFailureKeepsTheOldLibrary(t *testing.T) {
	good := filepath.Join(t.TempDir(), "wgpu.zip")
	testkit.OK(t, os.WriteFile(good, zipped(t, release(t, rightVersion)), 0o644))
	wrong := zipped(t, release(t, wrongVersion))
	m := newMachine(t, serving(wrong))
	m.publish(wrong)
	m.From = good
	m.wantInstalled()
	m.From, m.Force = "", true
	if _, err := m.run(t.Context()); err == nil {
		t.Error("the wrong version was installed")
	}
	m.Force = false
	m.wantInstalled()
}

func TestWrongVariableIsPointedOut(t *testing.T) {
	archive := zipped(t, release(t, rightVersion))
	m := newMachine(t, serving(archive))
	m.publish(archive)
	t.Setenv(wgpu.PathVariable, t.TempDir())
	_, err := m.run(t.Context())
	testkit.OK(t, err)
	m.wantLogged("will not be used yet: " + wgpu.PathVariable)
}

func TestCancelledDownload(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	newMachine(t, func(w http.ResponseWriter, r *http.Request) {
		serving(make([]byte, 1<<16))(w, r)
		cancel()
		<-r.Context().Done()
	}).wantFailure(ctx, "context canceled")
}

func TestConda(t *testing.T) {
	packages := t.TempDir()
	testkit.OK(t, os.CopyFS(packages, release(t, rightVersion)))
	m := newMachine(t, http.NotFound)
	m.addClient("conda", "exit 1")
	m.addClient("micromamba", `
test "$*" = "create -y -p $4 --override-channels -c conda-forge wgpu-native=27.0.4.0 webgpu-headers" || exit 2
cp -R "`+packages+`" "$4" && mv "$4"/include/webgpu/* "$4/include"`)
	m.wantInstalled()
	m.wantLogged("conda-forge with " + filepath.Join(m.bin, "micromamba"))
}

func TestCondaFails(t *testing.T) {
	m := newMachine(t, http.NotFound)
	m.addClient("mamba", `mkdir "$4"; echo nothing provides it >&2; exit 1`)
	m.wantFailure(t.Context(), "nothing provides it\nfrom "+m.releases)
	m.wantFailure(t.Context(), "404")
}

func TestTheArchiveStandsInForACondaThatFails(t *testing.T) {
	archive, stale := zipped(t, release(t, rightVersion)), t.TempDir()
	testkit.OK(t, os.CopyFS(stale, release(t, wrongVersion)))
	for reason, script := range map[string]string{"nothing provides it": "echo nothing provides it; exit 1", "22.1.0.5": `cp -R "` + stale + `" "$4"`} {
		m := newMachine(t, serving(archive))
		m.publish(archive)
		m.addClient("micromamba", script)
		m.wantInstalled()
		m.wantLogged(reason)
	}
}

func TestCancelledConda(t *testing.T) {
	m := newMachine(t, http.NotFound)
	started := filepath.Join(t.TempDir(), "started")
	m.addClient("conda", `mkdir "$4" "`+started+`"; exec sleep 600`)
	ctx, cancel := context.WithCancel(t.Context())
	var interrupter sync.WaitGroup
	defer interrupter.Wait()
	interrupter.Go(func() {
		defer cancel()
		if err := testkit.Poll(func() error { _, err := os.Stat(started); return err }); err != nil {
			t.Errorf("the client did not start: %v", err)
		}
	})
	if m.wantFailure(ctx, "context canceled"); strings.Contains(m.log.String(), m.releases) {
		t.Errorf("it went on to the archive:\n%s", &m.log)
	}
}
