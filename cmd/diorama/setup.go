package main

import (
	"context"
	"os"

	"github.com/diorama3d/diorama/internal/install"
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
