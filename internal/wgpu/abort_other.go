//go:build !linux

package wgpu

import "errors"

func catchAborts(uintptr) error { return errors.ErrUnsupported }
