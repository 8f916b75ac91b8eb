//go:build !diorama_nowall

package app

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/malloc"
)

// showOnWall is Show for --wall.
func (f *Flags) showOnWall(ctx context.Context, scene *frontend.Scene, options diorama.Options) (err error) {
	w, own, err := f.load(f.Size)
	if err != nil {
		return err
	}
	if options.Width, options.Height = 0, 0; f.saves() {
		size := cmp.Or(f.Size, Size{own.X, own.Y})
		if err := f.Output.checkSize(size); err != nil {
			return err
		}
		options.Width, options.Height = size.Width, size.Height
	}
	// Nodes that are started here need no secret that outlasts them.
	var secret string
	if f.startsNodes() {
		options.Logger, secret = slog.New(warningsOnly{options.Logger.Handler()}), rand.Text()
	}
	m, err := master.Start(scene, w, &master.Options{Listen: f.Listen, URL: f.NATS, Keys: f.Keys, Secret: secret, Patient: f.saves(), Engine: options})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	if f.startsNodes() {
		var nodes *localNodes
		if ctx, nodes, err = f.startNodes(ctx, w, m.URL(), secret, scene); err != nil {
			return err
		}
		defer interrupt.BeforeExit(ctx, nodes.abort)()
		defer func() { err = cmp.Or(nodes.stop(), err) }()
	}
	if f.saves() {
		return f.shoot(ctx, m.Engine())
	}
	slog.Info("the wall is running", "url", m.URL(), "nodes", len(w.Nodes()))
	return m.Engine().Run(ctx)
}

// warningsOnly spares the log the comings and goings of nodes that the user did not start.
type warningsOnly struct{ slog.Handler }

func (w warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}

const (
	// orderVariable makes this program a node of the one that started it.
	orderVariable = "DIORAMA_LOCAL_NODE"
	// failureMark comes before its error, on standard output.
	failureMark = "\x00node: "
	mostLocal   = 64
)

// order is what a master tells a node that it starts. It goes in the environment, which unlike
// the arguments is hidden from other users.
type order struct {
	Name, Wall, URL, Key, Secret, GPU string
	Offscreen, Software, NoVSync      bool
	// AtShow says that the scene has extensions of its own, so the program must get as far as showing it.
	AtShow bool
	// KeepFreedMemory passes on a choice of the program's main function, which a node may never reach.
	KeepFreedMemory bool
}

// A local node takes over before main, which may load files or open ports that only the master should.
func init() { becomeNode(nil) }

// becomeNode never returns if the program was started as a node, and this is the time to be one.
func becomeNode(scene *frontend.Scene) {
	var o order
	if json.Unmarshal([]byte(os.Getenv(orderVariable)), &o) != nil || o.AtShow && scene == nil {
		return
	}
	options := &node.Options{
		Name: o.Name, Wall: o.Wall, URL: o.URL, Key: o.Key, Secret: o.Secret,
		Offscreen: o.Offscreen, Software: o.Software, GPU: o.GPU, NoVSync: o.NoVSync,
		Extensions: withStock(nil), CacheBytes: -1, Logger: newLogger(slog.LevelWarn),
	}
	if scene != nil {
		options.Extensions = withStock(scene.Extensions())
	}
	if o.KeepFreedMemory {
		malloc.KeepFreedMemory()
	}
	quietenMesa()
	ctx, stop := interruptible()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // It ends with the master, however that does.
		stop()
	}()
	if err := node.Run(ctx, options); err != nil {
		fmt.Print(failureMark, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// localNodes are the processes of a wall that runs on one machine.
type localNodes struct {
	inputs  []io.Closer
	kill    context.CancelFunc
	running sync.WaitGroup
	alive   atomic.Int32
	// end stops the show, and failure is why, if that was an error.
	end      context.CancelFunc
	stopping atomic.Bool
	failure  atomic.Pointer[error]
}

// startNodes returns a context that ends when the show should.
func (f *Flags) startNodes(ctx context.Context, w *wall.Wall, url, secret string, scene *frontend.Scene) (context.Context, *localNodes, error) {
	names := w.Nodes()
	if len(names) > mostLocal {
		return ctx, nil, fmt.Errorf("the wall has %d nodes, and up to %d are started on one machine; start your own, with --listen", len(names), mostLocal)
	}
	program, err := os.Executable()
	if err != nil {
		return ctx, nil, err
	}
	l := &localNodes{}
	var life context.Context
	life, l.kill = context.WithCancel(context.Background())
	ctx, l.end = context.WithCancel(ctx)
	l.alive.Store(int32(len(names)))
	o := order{Wall: w.Name, URL: url, Secret: secret, Offscreen: f.saves(), Software: f.Software, GPU: f.GPU, NoVSync: f.NoVSync}
	o.AtShow = slices.ContainsFunc(scene.Extensions(), func(e extension.Extension) bool { return !isStock(e) })
	o.KeepFreedMemory = malloc.KeepsFreedMemory()
	for _, o.Name = range names {
		if f.Keys != "" {
			o.Key = master.KeyOf(f.Keys, o.Name)
		}
		if err := l.start(ctx, exec.CommandContext(life, program, os.Args[1:]...), o); err != nil {
			return ctx, nil, errors.Join(err, l.stop())
		}
	}
	return ctx, l, nil
}

func (l *localNodes) start(show context.Context, cmd *exec.Cmd, o order) error {
	encoded, err := json.Marshal(o)
	if err != nil {
		return err
	}
	var said bytes.Buffer
	cmd.Args[0], cmd.Env, cmd.Stdout, cmd.Stderr = os.Args[0], append(os.Environ(), orderVariable+"="+string(encoded)), &said, os.Stderr
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("start the node %q: %w", o.Name, err)
	}
	l.inputs = append(l.inputs, input)
	l.running.Go(func() {
		err := cmd.Wait()
		// A wall goes on without a node that was killed, but a picture cannot.
		if last := l.alive.Add(-1) == 0; l.stopping.Load() || cmd.ProcessState.ExitCode() < 0 && !o.Offscreen && !last {
			return
		}
		if _, reason, _ := strings.Cut(said.String(), failureMark); err != nil {
			l.failure.CompareAndSwap(nil, new(fmt.Errorf("the node %q has stopped: %s", o.Name, cmp.Or(reason, err.Error()))))
		} else if show.Err() == nil {
			slog.Info("a node was closed, which ends the wall", "node", o.Name)
		}
		l.end()
	})
	return nil
}

// stop ends the nodes, and returns the failure of any that ended the show.
func (l *localNodes) stop() error {
	l.stopping.Store(true)
	for _, input := range l.inputs {
		_ = input.Close() // It is closed already if the node has ended.
	}
	defer time.AfterFunc(700*time.Millisecond, l.kill).Stop()
	l.running.Wait()
	l.kill()
	l.end()
	if failure := l.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// abort kills the nodes, which write no files.
func (l *localNodes) abort() {
	l.stopping.Store(true)
	l.kill()
	l.running.Wait()
}

func isStock(e extension.Extension) bool {
	return slices.ContainsFunc(withStock(nil), func(stock extension.Extension) bool { return stock.Name == e.Name })
}
