package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/internal/outfile"
)

type wallCommands struct {
	Init   wallInit   `cmd:"" help:"Write a wall file to start from."`
	Check  wallCheck  `cmd:"" help:"Check a wall file, and draw its layout."`
	Test   wallTest   `cmd:"" help:"Show a test pattern, with each screen's name and its node's."`
	Keys   wallKeys   `cmd:"" help:"Make the certificate and the keys that a wall needs in order to run over a network."`
	Status wallStatus `cmd:"" help:"Show each node of a running wall: its state, its frame and its lag."`
}

type wallInit struct {
	File string    `arg:"" optional:"" default:"wall.toml" help:"The file to write (default ${default})."`
	Grid *app.Size `xor:"kind" placeholder:"CxR" help:"Columns and rows of a flat wall (default 2x2)."`
	Cave bool      `xor:"kind" help:"A room with three walls and a floor."`
}

const gridFile = `version = 1

# Sizes are in metres. Screens are named from the top left: r1c1, r1c2, and so on.
[grid]
columns = %d
rows = %d
size = [1.21, 0.68]    # one screen's lit area
bezel = [0.01, 0.01]   # from one lit area to the next
pixels = [1920, 1080]

# With a viewer, the screens are windows on the scene, in place of the camera's lens.
# The middle of the grid is the origin.
# [viewer]
# position = [0, 0, 2]
# head = "head"        # an entity's Name, for head tracking
`

const caveFile = `version = 1

# Sizes are in metres. The middle of the floor is the origin, and the front is towards -Z.
[cave]
size = [3, 2.25, 3]    # width, height, depth
sides = ["left", "front", "right", "floor"]
pixels = [1600, 1200]  # the front's; the other sides have as many to a metre
eye = "mono"           # or "side-by-side", "top-bottom"

[viewer]
position = [0, 1.6, 0]
head = "head"          # an entity's Name, for head tracking
`

const screenAdvice = `
# Each screen has a node of its own name, and fills that machine's first monitor. To change one:
# [[screen]]
# name = %q
# node = "pc1"
# monitor = 1          # a number from 0, or part of a name
# gpu = 0              # likewise
`

func (c *wallInit) Run() error {
	text := caveFile + fmt.Sprintf(screenAdvice, "front")
	if grid := cmp.Or(c.Grid, &app.Size{Width: 2, Height: 2}); !c.Cave {
		text = fmt.Sprintf(gridFile+screenAdvice, grid.Width, grid.Height, "r1c1")
	}
	w, err := wall.Parse(c.File, []byte(text))
	if err != nil {
		return err
	}
	if _, err := os.Stat(c.File); !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(fmt.Errorf("%s is there already; delete it, or name another file", c.File), err)
	}
	if err := outfile.Write(c.File, []byte(text), 0o666); err != nil {
		return fmt.Errorf("save %s: %w", c.File, err)
	}
	fmt.Printf("Wrote %s, with %d screens. Put in your measurements, and then run: diorama wall check %[1]s\n", c.File, len(w.Screens))
	return nil
}

type wallCheck struct {
	File string `arg:"" optional:"" default:"wall.toml" help:"The wall file (default ${default})."`
}

func (c *wallCheck) Run() error {
	w, err := wall.Load(c.File)
	if err != nil {
		return err
	}
	size, lens := w.Size(), "the camera's lens"
	if w.Viewer != nil {
		lens = fmt.Sprintf("a viewer at %g", w.Viewer.Position)
	}
	fmt.Printf("%s: %d screens on %d nodes make a picture of %dx%d, for %s.\n\n%s\n", c.File, len(w.Screens), len(w.Nodes()), size.X, size.Y, lens, diagram(w))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "SCREEN\tNODE\tPIXELS\tAT\tEYE\tMONITOR\tGPU")
	for i, part := range w.Layout(size) {
		s := &w.Screens[i]
		_, _ = fmt.Fprintf(table, "%s\t%s\t%dx%d\t%d,%d\t%v\t%s\t%s\n", s.Name, s.Node, s.Pixels.X, s.Pixels.Y, part.Min.X, part.Min.Y, s.Eye, s.Monitor, s.GPU)
	}
	return table.Flush()
}

// diagram draws the screens as boxes, in characters that are twice as high as wide.
func diagram(w *wall.Wall) string {
	const widest, highest = 99, 40
	size := w.Size()
	scale := min(widest/float64(size.X), 2*highest/float64(size.Y), 28/float64(w.Screens[0].Pixels.X))
	columns, rows := max(int(float64(size.X)*scale), 1), max(int(float64(size.Y)*scale/2), 1)
	cells := make([][]rune, rows+1)
	for y := range cells {
		cells[y] = []rune(strings.Repeat(" ", columns+1))
	}
	for i, part := range w.Layout(size) {
		left, right, top, bottom := part.Min.X*columns/size.X, part.Max.X*columns/size.X, part.Min.Y*rows/size.Y, part.Max.Y*rows/size.Y
		for y := top; y <= bottom; y++ {
			cells[y][left], cells[y][right] = '|', '|'
		}
		edge := []rune("+" + strings.Repeat("-", max(right-left-1, 0)) + "+")
		copy(cells[top][left:], edge)
		copy(cells[bottom][left:], edge)
		name := []rune(w.Screens[i].Name)
		name = name[:min(len(name), max(right-left-1, 0))]
		copy(cells[(top+bottom)/2][(left+right+1-len(name))/2:], name)
	}
	var text strings.Builder
	for _, row := range cells {
		text.WriteString(strings.TrimRight(string(row), " ") + "\n")
	}
	return text.String()
}

type wallKeys struct {
	File   string `arg:"" optional:"" default:"wall.toml" help:"The wall file (default ${default})."`
	Output string `short:"o" default:"keys" placeholder:"FOLDER" help:"Where to put them (default ${default}). Those that are there stay."`
}

func (c *wallKeys) Run() error {
	w, err := wall.Load(c.File)
	if err != nil {
		return err
	}
	if err := master.MakeKeys(c.Output, w); err != nil {
		return err
	}
	key := master.KeyOf(c.Output, w.Nodes()[0])
	fmt.Printf(`The keys are in %s. Keep that folder on the master, and give each node its own file from %s.

  master:  PROGRAM --wall %s --listen :4222 --keys %[1]s
  node:    diorama node --nats MASTER --key %[4]s
`, c.Output, filepath.Dir(key), c.File, filepath.Base(key))
	return nil
}

type wallStatus struct {
	NATS     string `name:"nats" placeholder:"URL" help:"The master, or the NATS server that it uses (default: port 4222 of this machine)."`
	Key      string `placeholder:"FILE" help:"The master's key, or any node's, if the wall has keys."`
	WallName string `placeholder:"NAME" help:"The name in the wall file, if it has one. A key has it."`
}

func (c *wallStatus) Run(ctx context.Context) error {
	all, err := master.AskStatus(ctx, &master.StatusOptions{URL: c.NATS, Key: c.Key, Wall: c.WallName})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NODE\tSTATE\tFRAME\tBEHIND\tLAG\tMISSED\tRECEIVED")
	for _, s := range all {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%v\t%d\t%.1f MiB\n", s.Node, s.State, s.Frame, s.Behind, s.Lag.Round(100*time.Microsecond), s.Missed, float64(s.Received)/(1<<20))
	}
	return table.Flush()
}
