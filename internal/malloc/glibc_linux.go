package malloc

import "github.com/ebitengine/purego"

// callGlibc does nothing where the C library lacks the function.
func callGlibc(name string, args ...uintptr) {
	if address, err := purego.Dlsym(purego.RTLD_DEFAULT, name); err == nil {
		purego.SyscallN(address, args...)
	}
}
