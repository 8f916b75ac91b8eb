//go:build !windows

package wgpu

import "github.com/ebitengine/purego"

func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

var findSymbol, closeLibrary = purego.Dlsym, purego.Dlclose
