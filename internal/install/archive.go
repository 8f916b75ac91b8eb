package install

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/diorama3d/diorama/internal/wgpu"
)

const releaseFolder = "v" + wgpu.Version + "/"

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
