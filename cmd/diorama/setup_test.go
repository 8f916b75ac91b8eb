package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/install"
	"github.com/diorama3d/diorama/internal/testkit"
)

func installedLibrary(t *testing.T) string {
	t.Helper()
	library, err := install.Find()
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func TestDoctor(t *testing.T) {
	o := program.Start(t, "doctor").Succeeds()
	wantPhrases(t, o.Stdout, "ok library "+installedLibrary(t), "ok gpu 0", "ok adapter", "ok drawing", "missing window")
	if o.Stderr != "" || strings.Contains(o.Stdout, "missing  gpu") {
		t.Errorf("it said: %s%s", o.Stdout, o.Stderr)
	}
}

func TestAFlagPicksTheGPU(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.OK(t, writeText("cube.gltf", cubeGLTF()))
	const draw = "render cube.gltf --plain --size 8x8 -o a.png "
	expectOutput(t, draw+"--record a.rec --gpu 0")
	expectOutput(t, "doctor --gpu llvm", "ok       adapter  llvmpipe")
	for _, command := range []string{draw, draw + "--wall 1x1", "replay a.rec -o a.png"} {
		program.Start(t, strings.Fields(command+" --gpu Voodoo")...).Fails(`there is no GPU "Voodoo"`, "llvmpipe")
	}
	wantPhrases(t, program.Start(t, "doctor", "--gpu", "Voodoo").Fails().Stdout, "ok gpu 0", `missing adapter`, `there is no GPU "Voodoo"`)
	program.Start(t, strings.Fields(draw+"--gpu 0 --wall 1x1 --listen 127.0.0.1:0")...).Fails("give --gpu to the nodes")
	program.Start(t, "node", "r1c1", "--gpu", "0", "--software").Fails("cannot go with --software")
}

func TestSetup(t *testing.T) {
	library := installedLibrary(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("setup asked for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	// With no conda client and this proxy, nothing can be downloaded.
	offline := program.With("PATH=", "HTTPS_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=")
	wantPhrases(t, offline.Start(t, "setup").Succeeds().Stderr, "already installed: "+library)

	home := t.TempDir()
	offline.With("HOME="+home, "XDG_CACHE_HOME="+home).
		Start(t, "setup", "--force", "--from", filepath.Join(home, "absent.zip")).Fails("absent.zip")
}
