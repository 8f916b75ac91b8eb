package formats_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestTheLoadersLinkNothingOfPackageTesting(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	linked := strings.Fields(string(listed))
	if !slices.Contains(linked, "github.com/diorama3d/diorama/model/gltf") {
		t.Fatalf("the loaders are not among %v", linked)
	}
	for _, path := range linked {
		if path == "testing" || strings.HasPrefix(path, "testing/") {
			t.Errorf("they link %s", path)
		}
	}
}
