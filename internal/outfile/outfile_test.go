//go:build unix

package outfile_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/diorama3d/diorama/internal/outfile"
	"github.com/diorama3d/diorama/internal/testkit"
)

// eachWriter runs a test for both ways of writing, in an empty working folder.
func eachWriter(t *testing.T, test func(t *testing.T, write func(path, text string) error)) {
	for name, write := range map[string]func(path, text string) error{
		"Write": func(path, text string) error { return outfile.Write(path, []byte(text), 0o666) },
		"Create": func(path, text string) error {
			file, err := outfile.Create(path)
			if err != nil {
				return err
			}
			_, err = file.WriteString(text)
			return errors.Join(err, file.Close())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			test(t, write)
		})
	}
}

// describe lists a tree, with its links' targets and its files' modes and contents.
func describe(t *testing.T, root string) string {
	var all strings.Builder
	testkit.OK(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, err := os.ReadFile(path)
			testkit.OK(t, err)
			content = string(data)
		}
		fmt.Fprintln(&all, strings.TrimPrefix(path, root), info.Mode(), content)
		return nil
	}))
	return all.String()
}

// The system's own open is the oracle, on twin trees with links that chain, dangle and loop.
func TestFilesLandWhereTheSystemWouldPutThem(t *testing.T) {
	eachWriter(t, func(t *testing.T, write func(path, text string) error) {
		random, landed := rand.New(rand.NewPCG(1, 1)), 0
		for round := range 40 {
			roots := []string{fmt.Sprint("ours", round), fmt.Sprint("system", round)}
			both := func(do func(root string) error) { testkit.OK(t, do(roots[0]), do(roots[1])) }
			both(func(root string) error { return os.MkdirAll(root+"/a/a/a/a/b", 0o777) })
			both(func(root string) error { return os.WriteFile(root+"/a/a/a/a/f", []byte("old"), 0o640) })
			// No path climbs out of its tree, since the only links to folders lead down.
			both(func(root string) error { return os.Symlink("a/b", root+"/a/a/a/down") })
			names := []string{"x", "y", "z", "f", "new", "b", "none/f"}
			for _, link := range names[:3] {
				target := []string{"", "../a/", "../down/../"}[random.IntN(3)] + names[random.IntN(len(names))]
				both(func(root string) error { return os.Symlink(target, root+"/a/a/a/a/"+link) })
			}
			path := []string{"/a/a/a/a/", "/a/a/a/down/../", "/a/a/a/a/b/.././"}[random.IntN(3)] + names[random.IntN(4)]
			got, want := write(roots[0]+path, "new"), os.WriteFile(roots[1]+path, []byte("new"), 0o666)
			if ours, theirs := describe(t, roots[0]), describe(t, roots[1]); ours != theirs || (got == nil) != (want == nil) {
				t.Fatalf("%s: got %v and\n%s\nwant %v and\n%s", path, got, ours, want, theirs)
			}
			if got == nil {
				landed++
			}
		}
		if landed < 10 {
			t.Errorf("only %d files were written", landed)
		}
	})
}

func TestAFileKeepsItsModeAndOwnerAndItsReadersTheOldContent(t *testing.T) {
	eachWriter(t, func(t *testing.T, write func(path, text string) error) {
		for _, mode := range []fs.FileMode{0o600, 0o666, 0o444, 0o750} {
			name := fmt.Sprintf("\xe9%o", mode) + strings.Repeat("n", 251)
			testkit.OK(t, os.WriteFile(name, []byte("old"), 0o600), os.Chmod(name, mode))
			if os.Geteuid() == 0 {
				testkit.OK(t, os.Chown(name, 1234, 5678))
			}
			reader, err := os.Open(name)
			testkit.OK(t, err)
			before, err := reader.Stat()
			testkit.OK(t, err, write(name, "new"))
			after, err := os.Stat(name)
			testkit.OK(t, err)
			was, is := before.Sys().(*syscall.Stat_t), after.Sys().(*syscall.Stat_t)
			if after.Mode() != mode || is.Uid != was.Uid || is.Gid != was.Gid {
				t.Errorf("%v %d:%d became %v %d:%d", mode, was.Uid, was.Gid, after.Mode(), is.Uid, is.Gid)
			}
			old, err := io.ReadAll(reader)
			if testkit.OK(t, err, reader.Close()); string(old) != "old" {
				t.Errorf("a reader got %q", old)
			}
		}
	})
}

func TestAPipeIsWrittenToAndStays(t *testing.T) {
	eachWriter(t, func(t *testing.T, write func(path, text string) error) {
		testkit.OK(t, syscall.Mkfifo("pipe", 0o600), os.Symlink("pipe", "link"))
		reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
		testkit.OK(t, err, write("link", "new"))
		got, err := io.ReadAll(reader)
		if testkit.OK(t, err, reader.Close()); string(got) != "new" || !strings.Contains(describe(t, "."), "pipe prw") {
			t.Errorf("the reader got %q, and the folder holds\n%s", got, describe(t, "."))
		}
	})
}

func TestADraftIsPrivateAndChangesNothingUntilItIsCommitted(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.OK(t, os.WriteFile("file", []byte("old"), 0o600))
	before := describe(t, ".")
	draft, err := outfile.NewDraft("file")
	testkit.OK(t, err, os.WriteFile(draft.Path, []byte("new"), 0o666))
	folder, err := os.Stat(filepath.Dir(draft.Path))
	testkit.OK(t, err)
	if draft.Discard(); folder.Mode().Perm() != 0o700 || describe(t, ".") != before {
		t.Errorf("its folder was %v, and it left\n%s", folder.Mode(), describe(t, "."))
	}
}
