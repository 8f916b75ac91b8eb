//go:build !linux

package malloc

func callGlibc(string, ...uintptr) {}
