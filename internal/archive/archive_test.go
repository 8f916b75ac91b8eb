package archive_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/archive"
	"github.com/diorama3d/diorama/internal/testkit"
)

func open(ctx context.Context, name, data string, maxBytes int64) (*archive.Archive, error) {
	return archive.Open(ctx, name, io.NewSectionReader(strings.NewReader(data), 0, int64(len(data))), maxBytes)
}

// readAll returns what the files hold, joined in the order of their names.
func readAll(ctx context.Context, name, data string, maxBytes int64) (all string, err error) {
	a, err := open(ctx, name, data, maxBytes)
	if err != nil {
		return "", err
	}
	defer a.Close()
	names, err := a.Find(func(name string) bool { return !archive.Recognizes(name) })
	for i := 0; i < len(names) && err == nil; i++ {
		var contents []byte
		contents, err = fs.ReadFile(a, names[i])
		all += string(contents)
	}
	return all, err
}

func TestNoNameLeavesTheArchive(t *testing.T) {
	a, err := open(t.Context(), "a.ZIP", testkit.Zip("../../up", "", "/etc/root", "", `dos\file`, "", "caf\x82", "", "./here", "", "empty/", "",
		"__MACOSX/._here", "", "dos/.DS_Store", ""), 0)
	testkit.OK(t, err)
	if got, want := a.Names(), []string{"café", "dos/file", "etc/root", "here", "up"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if list, err := a.ReadDir("dos"); err != nil || len(list) != 2 {
		t.Errorf("the folder has %v: %v", list, err)
	}
}

func TestALinkIsNoFile(t *testing.T) {
	var data strings.Builder
	w, link := zip.NewWriter(&data), &zip.FileHeader{Name: "a.png"}
	link.SetMode(fs.ModeSymlink)
	_, err := w.CreateHeader(link)
	testkit.OK(t, errors.Join(err, w.Close()))
	a, err := open(t.Context(), "a.zip", data.String(), 0)
	testkit.OK(t, err)
	if _, err := a.Open("a.png"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestArchivesWithinAreEnteredToALimit(t *testing.T) {
	data := testkit.Gzip("one ") + testkit.Gzip("two")
	data = testkit.Zip("source/b.zip", testkit.Zip("c.txt.gz", data))
	if got, err := readAll(t.Context(), "a.zip", data, 0); got != "one two" {
		t.Errorf("got %q: %v", got, err)
	}
	if got, err := readAll(t.Context(), "a.zip", testkit.Zip("a.zip", data), 0); got != "" || err != nil {
		t.Errorf("got %q: %v", got, err)
	}
}

func TestDamageIsNeverSilent(t *testing.T) {
	text := strings.Repeat("0 1 2\n3 4 5\n", 9)
	for name, data := range map[string]string{"a.zip": testkit.Zip("a", text), "a.gz": testkit.Gzip(text)} {
		for at := range data {
			if _, err := readAll(t.Context(), name, data[:at], 0); err == nil {
				t.Errorf("%d bytes were taken for the whole of %s", at, name)
			}
			changed := []byte(data)
			changed[at] ^= 4
			if got, err := readAll(t.Context(), name, string(changed), 0); err == nil && got != text && got != "" {
				t.Errorf("with byte %d changed, %s holds %q", at, name, got)
			}
		}
	}
}

func TestTheLimitsHold(t *testing.T) {
	zeros := string(make([]byte, 3<<20))
	_, err := readAll(t.Context(), "a.gz", testkit.Gzip(zeros), 2<<20)
	testkit.ExpectError(t, err, "limit of 2097152 bytes")
	_, err = readAll(t.Context(), "a.zip", testkit.Zip("a", zeros, "b", zeros), 5<<20)
	testkit.ExpectError(t, err, "limit of 5242880 bytes")
	_, err = readAll(t.Context(), "a.zip", testkit.Zip(strings.Repeat("a/", 600)+"a", ""), 0)
	testkit.ExpectError(t, err, "limit of 1024 bytes")
	var deep []string
	for i := range 300 {
		deep = append(deep, fmt.Sprint(i, strings.Repeat("/a", 400)), "")
	}
	_, err = readAll(t.Context(), "a.zip", testkit.Zip(deep...), 0)
	testkit.ExpectError(t, err, "limit of 100000")

	var claim strings.Builder
	w := zip.NewWriter(&claim)
	_, err = w.CreateRaw(&zip.FileHeader{Name: "a", Method: zip.Deflate, UncompressedSize64: 1 << 30})
	testkit.OK(t, errors.Join(err, w.Close()))
	_, err = readAll(t.Context(), "a.zip", claim.String(), 0)
	testkit.ExpectError(t, err, "more than the limit")

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := readAll(ended, "a.gz", testkit.Gzip(zeros), 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestALargeFileIsReadAnywhereAndLeavesNothingBehind(t *testing.T) {
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	t.Setenv("TMPDIR", folder)
	const repeats = 135 // MiB, which is more than stays in memory
	part := strings.Repeat("0123456789abc", 1<<20/13)
	a, err := open(t.Context(), "a.gz", strings.Repeat(testkit.Gzip(part), repeats), 0)
	testkit.OK(t, err)
	file, err := a.Open("a")
	testkit.OK(t, err)
	got, want := make([]byte, 3<<19), []byte(part+part+part)
	for range 50 {
		at := repeats*len(part) - len(got) - random.IntN(12<<20)
		if _, err := file.(io.ReaderAt).ReadAt(got, int64(at)); err != nil || !bytes.HasPrefix(want[at%13:], got) {
			t.Fatalf("the bytes at %d differ: %v", at, err)
		}
	}
	a.Close()
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add([]byte(testkit.Zip("a/b.gz", testkit.Gzip("c"), "a", "", "../d.zip", testkit.Zip("e", "f"))))
	f.Add([]byte(testkit.Gzip("a")))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range []string{"a.zip", "a.gz"} {
			if got, _ := readAll(t.Context(), name, string(data), 1<<20); len(got) > 1<<20 {
				t.Errorf("%d bytes were unpacked", len(got))
			}
		}
	})
}
