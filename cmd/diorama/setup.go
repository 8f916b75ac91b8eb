package main

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"os"
	"strings"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/install"
	"github.com/diorama3d/diorama/window"
)

type setupCommand struct {
	From  string `placeholder:"ZIP|URL" help:"Install from this wgpu-native release archive."`
	Force bool   `help:"Install even if the library is already found."`
}

func (*setupCommand) Help() string {
	return `The library comes from conda-forge if micromamba, mamba or conda is on the PATH and can get it, and otherwise from its makers' releases, checked by its SHA-256. Nothing else in Diorama downloads anything.

Examples:

  diorama setup
  diorama setup --from wgpu-linux-x86_64-release.zip`
}

func (c *setupCommand) Run(ctx context.Context) error {
	_, err := install.Run(ctx, install.Options{Log: os.Stderr, From: c.From, Force: c.Force})
	return err
}

type doctorCommand struct {
	GPU string `name:"gpu" placeholder:"N|NAME" help:"Try this GPU in place of the fastest: its number, or part of its name."`
}

func (*doctorCommand) Help() string {
	return `It fails if pictures cannot be drawn. Having no display is not a failure.

Examples:

  diorama doctor
  diorama doctor --gpu 1`
}

func (c *doctorCommand) Run(ctx context.Context) error {
	ready := checkDrawing(ctx, c.GPU)
	finding("window", "a display is there", window.Check())
	if !ready {
		return errors.New("pictures cannot be drawn until what is missing is installed")
	}
	return nil
}

// checkDrawing checks each thing that the next needs, and stops at the first to fail.
func checkDrawing(ctx context.Context, gpu string) bool {
	library, err := install.Find()
	if !finding("library", library, err) {
		return false
	}
	all, _ := diorama.Devices() // Opening one gives the same error.
	for i, info := range all {
		finding(fmt.Sprint("gpu ", i), info.Name+", "+info.API, nil)
	}
	device, err := diorama.OpenDevice(&diorama.DeviceOptions{GPU: gpu})
	if err != nil {
		return finding("adapter", "", err)
	}
	info := device.Info()
	found := fmt.Sprintf("%s, %s, %s; pictures up to %d pixels a side", info.Name, info.API, info.Driver, info.MaxSize)
	if info.Software {
		found += "\nthis driver runs on the CPU; if there is a GPU, its own driver is much faster"
	}
	finding("adapter", found, nil)
	return finding("drawing", "a test picture is right", errors.Join(drawTestPicture(ctx, device), device.Close()))
}

func drawTestPicture(ctx context.Context, device *diorama.Device) error {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 3))
	scene.Spawn(components.Drawable{
		Mesh:     asset.Box(1, 1, 1),
		Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: asset.RGB(0, 1, 0)}),
	})
	picture, err := diorama.Render(ctx, scene, &diorama.Options{Width: 16, Height: 16, Device: device})
	if err != nil {
		return err
	}
	if got := picture.NRGBAAt(8, 8); got != (color.NRGBA{G: 255, A: 255}) {
		return fmt.Errorf("a green box came out as %v; try another driver", got)
	}
	return nil
}

// finding prints what was found, or else the error, and reports which.
func finding(topic, found string, err error) (ok bool) {
	verdict := "ok"
	if err != nil {
		verdict, found = "missing", err.Error()
	}
	fmt.Printf("%-8s %-8s %s\n", verdict, topic, strings.ReplaceAll(found, "\n", "\n"+strings.Repeat(" ", 18)))
	return err == nil
}
