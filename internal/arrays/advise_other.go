//go:build !linux

package arrays

// adviseHuge does nothing, since only Linux takes such advice.
func adviseHuge([]byte) {}
