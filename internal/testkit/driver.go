package testkit

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

//go:embed testdata/faulty_driver.c
var faultyDriver string

// FaultyDriver is lavapipe, with faults that a test turns on.
type FaultyDriver struct {
	t      testing.TB
	folder string
	// Faulty and Sound are the Vulkan manifests of this driver and of lavapipe itself.
	Faulty, Sound string
}

// UseFaultyDriver makes it the only driver of the devices and the programs that the test starts.
func UseFaultyDriver(t testing.TB) *FaultyDriver {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("a faulty driver needs a C compiler")
	}
	const lavapipe = "libvulkan_lvp.so"
	d := &FaultyDriver{t: t, folder: t.TempDir()}
	library := filepath.Join(d.folder, "faulty.so")
	cc := exec.Command("cc", "-shared", "-fPIC", fmt.Sprintf("-DREAL=%q", lavapipe), fmt.Sprintf("-DFOLDER=%q", d.folder), "-o", library, "-x", "c", "-", "-ldl")
	cc.Stdin = strings.NewReader(faultyDriver)
	if output, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	const manifest = `{"file_format_version": "1.0.0", "ICD": {"api_version": "1.1.0", "library_path": %q}}`
	d.Faulty, d.Sound = d.write("faulty.json", fmt.Sprintf(manifest, library)), d.write("sound.json", fmt.Sprintf(manifest, lavapipe))
	d.Use(d.Faulty)
	return d
}

// Use makes these manifests the only ones.
func (d *FaultyDriver) Use(manifests ...string) {
	// Older loaders know only the second name.
	for _, name := range []string{"VK_DRIVER_FILES", "VK_ICD_FILENAMES"} {
		d.t.Setenv(name, strings.Join(manifests, ":"))
	}
}

func (d *FaultyDriver) write(name, text string) (path string) {
	path = filepath.Join(d.folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		d.t.Fatal(err)
	}
	return path
}

// Start turns a fault on until stop is called. It is "suboptimal", "headless", or the function
// in which the device is lost: vkWaitSemaphores, vkGetSemaphoreCounterValue or vkQueueSubmit.
func (d *FaultyDriver) Start(fault string) (stop func()) {
	path := d.write(fault, "")
	return func() {
		if err := os.Remove(path); err != nil {
			d.t.Fatal(err)
		}
	}
}

// Swapchains returns how many have been made.
func (d *FaultyDriver) Swapchains() int {
	tally, _ := os.ReadFile(filepath.Join(d.folder, "swapchains")) // There is no file before the first.
	return len(tally)
}
