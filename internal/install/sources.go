package install

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/diorama3d/diorama/internal/wgpu"
)

const releaseFolder = "v" + wgpu.Version + "/"

// source is somewhere that the files can come from.
type source struct {
	name string
	// fetch puts the wanted files in stage, where it may also keep scratch files.
	fetch func(ctx context.Context, stage string) error
}

// sources lists them in the order to try.
func (in installer) sources() []source {
	if in.From != "" {
		return []source{in.archive(in.From)}
	}
	for _, name := range []string{"micromamba", "mamba", "conda"} { // the fastest first
		if client, err := exec.LookPath(name); err == nil {
			return []source{in.conda(client), in.release()}
		}
	}
	return []source{in.release()}
}

// releasePath locates the makers' archive for a platform among their releases.
func releasePath(goos, goarch string) string {
	machine := cmp.Or(map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[goarch], goarch)
	switch goos {
	case "darwin":
		goos = "macos"
	case "windows":
		machine += "-msvc"
	}
	return fmt.Sprintf("%swgpu-%s-%s-release.zip", releaseFolder, goos, machine)
}

// release takes the files from the makers' archive for this platform.
func (in installer) release() source {
	path := releasePath(runtime.GOOS, runtime.GOARCH)
	from := in.archive(in.releases + "/" + path)
	if in.checksums[path] == "" {
		from.fetch = func(context.Context, string) error {
			return fmt.Errorf("no archive is known for %s on %s; build one, and name it with --from", runtime.GOOS, runtime.GOARCH)
		}
	}
	return from
}

// archive takes the files from a zip archive at a path or a URL.
func (in installer) archive(location string) source {
	return source{location, func(ctx context.Context, stage string) error {
		path, name := location, filepath.Base(location)
		if strings.HasPrefix(location, "https://") || strings.HasPrefix(location, "http://") {
			path = filepath.Join(stage, "release.zip")
			name, _, _ = strings.Cut(location, "?")
			name = name[strings.LastIndexByte(name, '/')+1:]
			if err := in.download(ctx, location, path); err != nil {
				return err
			}
		}
		// Checking the library's version runs its code, so this comes first.
		if err := in.verify(path, name); err != nil {
			return err
		}
		files, err := zip.OpenReader(path)
		if err != nil {
			return err
		}
		return errors.Join(in.extract(files, stage), files.Close())
	}}
}

func (in installer) download(ctx context.Context, url, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	return in.save(response.Body, path)
}

// checksums are the SHA-256 of the makers' archives, by their place among the releases. They
// are those in xmake's recipe for wgpu-native, and other projects that pin this release agree.
var checksums = map[string]string{
	"v27.0.4.0/wgpu-linux-x86_64-release.zip":         "271481ef76fbf3ea09631a6079e9493636ecf813cd9c92306c44a1a452991ba1",
	"v27.0.4.0/wgpu-linux-aarch64-release.zip":        "a2f22248200997b69373273b10d50a58164f6ed840877289f3e46bff317b134e",
	"v27.0.4.0/wgpu-macos-x86_64-release.zip":         "660fe9be59b555ec1d7c839e5cf8b6c71762938af61ab444a7a58dd87970dba2",
	"v27.0.4.0/wgpu-macos-aarch64-release.zip":        "15367c26fdbe6892db35007d39f3883593384e777360b70e6bd704cb5dedde53",
	"v27.0.4.0/wgpu-windows-x86_64-msvc-release.zip":  "f14ca334b4d253881bde2605bd147f332178d705f56fbd74f81458797c77fce1",
	"v27.0.4.0/wgpu-windows-aarch64-msvc-release.zip": "71271c3671bbcbb8935211dc18bfc1f765326d72f6d1710c93afb0d597000aa9",
}

// verify checks an archive that has the name of one of the makers'. Under any other name, it is
// taken for the user's own build.
func (in installer) verify(path, name string) error {
	want, known := in.checksums[releaseFolder+name]
	if !known {
		in.say("%s is not the name of a release archive, so there is no checksum to check it by.", name)
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if got := hex.EncodeToString(sum.Sum(nil)); got != want {
		return fmt.Errorf("its SHA-256 is %s, and the makers' archive has %s; fetch it again, or if you built it, give it another name", got, want)
	}
	return nil
}

// conda takes the files from an environment made for the purpose.
func (in installer) conda(client string) source {
	return source{"conda-forge with " + client, func(ctx context.Context, stage string) error {
		prefix := filepath.Join(stage, "env")
		create := exec.CommandContext(ctx, client, "create", "-y", "-p", prefix,
			"--override-channels", "-c", "conda-forge", "wgpu-native="+wgpu.Version, "webgpu-headers")
		// A killed client's children may hold its output open.
		create.WaitDelay = time.Second / 2
		if output, err := create.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, bytes.TrimSpace(output))
		}
		return in.extract(os.DirFS(prefix), stage)
	}}
}
