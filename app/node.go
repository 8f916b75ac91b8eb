package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/window"
)

// NodeMain is the main function of a program that has the commands node and replay, as
// diorama does, for scenes that have these extensions of their own.
func NodeMain(extensions ...extension.Extension) {
	Execute(&struct {
		Node   NodeCommand   `cmd:"" help:"Draw some screens of a wall, for a program that runs with --wall."`
		Replay ReplayCommand `cmd:"" help:"Play what a program saved with --record, in a window or into pictures."`
	}{NodeCommand{Extensions: extensions}, ReplayCommand{Extensions: extensions}}, "Draw the screens of a wall, or play a recording.")
}

// withStock adds the extensions that come with the engine.
func withStock(own []extension.Extension) []extension.Extension {
	return append(slices.Clone(own), terrain.Extension())
}

// NodeCommand is diorama node, as a command for [Execute].
type NodeCommand struct {
	Name      string `arg:"" optional:"" help:"The node's name in the wall file. A key has it."`
	NATS      string `name:"nats" placeholder:"URL" help:"The master, or the NATS server that it uses (default: port 4222 of this machine)."`
	Key       string `placeholder:"FILE" help:"This node's key, from diorama wall keys. Any master but your own on this machine needs it."`
	WallName  string `placeholder:"NAME" help:"The name in the wall file, if it has one. A key has it."`
	Offscreen bool   `help:"Open no windows, for a master that saves pictures."`
	NoVSync   bool   `name:"no-vsync" help:"Do not wait for the display between frames."`
	Software  bool   `help:"Draw on the CPU even if there is a GPU."`
	GPU       string `name:"gpu" placeholder:"N|NAME" help:"Draw on this GPU, whichever the wall file names: its number, or part of its name."`
	Cache     string `placeholder:"FOLDER" help:"Where assets are kept between runs (default: in your cache folder)."`
	CacheSize *int32 `placeholder:"MIB" help:"The most that is kept there, or 0 for nothing (default 4096)."`

	// Extensions are the scenes' own. Terrain's is always there.
	Extensions []extension.Extension `kong:"-"`
}

// Help returns what --help adds.
func (*NodeCommand) Help() string {
	return `A node waits for its master, and for another if that one stops. It needs none of the program's files.

Examples:

  diorama node r1c1
  diorama node --nats master.example --key r1c1.key`
}

// Run runs the command. Call it from the main goroutine.
func (c *NodeCommand) Run(ctx context.Context) error {
	if err := checkDevice(c.Software, c.GPU); err != nil {
		return err
	}
	options := &node.Options{
		Name: c.Name, Wall: c.WallName, URL: c.NATS, Key: c.Key, Extensions: withStock(c.Extensions),
		Offscreen: c.Offscreen, Software: c.Software, GPU: c.GPU, NoVSync: c.NoVSync, Cache: c.Cache,
	}
	switch size := c.CacheSize; {
	case size == nil:
	case *size < 0:
		return errors.New("--cache-size must be 0 or more")
	case *size == 0:
		options.CacheBytes = -1
	default:
		options.CacheBytes = int64(*size) << 20
	}
	if !c.Offscreen {
		if err := window.Check(); err != nil {
			return fmt.Errorf("%w; or draw for a master that saves pictures, with --offscreen", err)
		}
	}
	interrupt.Welcome(ctx)
	return node.Run(ctx, options)
}
