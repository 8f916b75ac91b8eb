package diorama_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestADeviceIsChosenByName(t *testing.T) {
	name := stage.Device(t).Info().Name
	chosen, err := diorama.OpenDevice(&diorama.DeviceOptions{GPU: name})
	if err != nil {
		t.Fatal(err)
	}
	if got := chosen.Info().Name; got != name {
		t.Errorf("got %s, want %s", got, name)
	}
	if err := chosen.Close(); err != nil {
		t.Error(err)
	}
	if all, err := diorama.Devices(); err != nil || !slices.Contains(all, stage.Device(t).Info()) {
		t.Errorf("the devices are %+v, %v; want %+v among them", all, err, stage.Device(t).Info())
	}
	if _, err := diorama.OpenDevice(&diorama.DeviceOptions{GPU: "abacus"}); err == nil || !strings.Contains(err.Error(), name) {
		t.Errorf("got %v, want an error that lists the GPUs", err)
	}
}
