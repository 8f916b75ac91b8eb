package main

import (
	"context"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/jobs"
)

// The same red tetrahedron: a metre wide at the origin, and a kilometre wide far away.
const (
	faces = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
	small = "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nv 0 0 1 1 0 0\n" + faces
	large = "v 5e6 0 0 1 0 0\nv 5001000 0 0 1 0 0\nv 5e6 1000 0 1 0 0\nv 5e6 0 1000 1 0 0\n" + faces
)

func testService(t *testing.T) http.Handler {
	t.Helper()
	pool := jobs.NewPool(0)
	t.Cleanup(pool.Close)
	return newService(dioramatest.Device(t), pool, 1000)
}

func post(service http.Handler, name, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	service.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/thumbnail/"+name, strings.NewReader(body)))
	return w
}

func TestAnySizeIsFramedAlike(t *testing.T) {
	service := testService(t)
	answers := make([]*httptest.ResponseRecorder, atOnce+2)
	var requests sync.WaitGroup
	for i := range answers {
		requests.Go(func() { answers[i] = post(service, "a.obj", []string{small, large}[i%2]) })
	}
	requests.Wait()

	pictures := make([]image.Image, len(answers))
	for i, w := range answers {
		if w.Code != http.StatusOK {
			t.Fatalf("status %d: %s", w.Code, w.Body)
		}
		var err error
		if pictures[i], err = png.Decode(w.Body); err != nil {
			t.Fatal(err)
		}
		if d := dioramatest.Compare(pictures[i], pictures[0], 3); d.Share > 0.01 {
			t.Errorf("picture %d differs in %.1f%% of its pixels", i, 100*d.Share)
		}
	}
	if r, g, _, _ := pictures[0].At(side/2, side*6/10).RGBA(); r < 0x8000 || g > r/2 {
		t.Errorf("the model has red %#x and green %#x, want a lit red", r, g)
	}
	if _, _, _, a := pictures[0].At(0, 0).RGBA(); a != 0 {
		t.Errorf("the corner has alpha %#x, want none", a)
	}
}

func TestAZipBringsAModelsOtherFiles(t *testing.T) {
	service := testService(t)
	plain := post(service, "a.obj", small)
	packed := post(service, "a.zip", testkit.Zip("a/a.obj", "mtllib a.mtl\n"+small, "a/a.mtl", "newmtl unused\n"))
	if packed.Code != http.StatusOK || packed.Body.String() != plain.Body.String() || packed.Header().Get("Model-Warning") != "" {
		t.Errorf("got %d and %v, or another picture", packed.Code, packed.Header())
	}
}

func TestBadUploads(t *testing.T) {
	service := testService(t)
	for _, c := range []struct {
		name, body, says string
		status           int
	}{
		{"a.txt", small, ".glb", http.StatusUnsupportedMediaType},
		{"a.glb", "junk", "a.glb", http.StatusUnprocessableEntity},
		{"point.obj", "v 1 2 3\n", "nothing to see", http.StatusUnprocessableEntity},
		{"bomb.obj.gz", testkit.Gzip(strings.Repeat(small, 1000)), "unpacks to more than", http.StatusUnprocessableEntity},
		{"a.zip", testkit.Zip("a.fbx", ""), "assimp export a.fbx", http.StatusUnsupportedMediaType},
		{"big.obj", strings.Repeat(small, 100), "too large", http.StatusRequestEntityTooLarge},
	} {
		if w := post(service, c.name, c.body); w.Code != c.status || !strings.Contains(w.Body.String(), c.says) {
			t.Errorf("%s: got %d %q, want %d and %q", c.name, w.Code, w.Body, c.status, c.says)
		}
	}
}

func TestShutdownFinishesRequests(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	service, done := testService(t), make(chan error, 1)
	go func() {
		done <- serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			stop()
			service.ServeHTTP(w, r)
		}))
	}()
	answer, err := http.Post("http://"+listener.Addr().String()+"/thumbnail/a.obj", "model/obj", strings.NewReader(small))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := png.Decode(answer.Body); err != nil {
		t.Error(err)
	}
	if err := answer.Body.Close(); err != nil {
		t.Error(err)
	}
	if err := <-done; err != nil {
		t.Error(err)
	}
}
