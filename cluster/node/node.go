// Package node draws some of a wall's screens, from the frames that a master sends. It
// runs none of the application, and needs none of its files.
//
//   - Join a wall and draw: [Run].
//   - Reach a master on another machine: the URL and Key of [Options].
//   - Draw a scene that has extensions: the Extensions of [Options].
//
// The stock node is the command diorama node. A scene with an extension of its own needs a
// program that links that in, and app.NodeMain makes one.
package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/desktop"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/jobs"
)

// Options configure a node.
type Options struct {
	// Name is the node's in the wall file, and Wall is the wall's own, if that has one. A key has both.
	Name, Wall string
	// URL is that of the NATS server. Empty means port 4222 of this machine.
	URL string
	// Key is the file of this node's key, which any server but one on the loopback needs.
	Key string
	// Secret stands in for a Key, and must be the master's. Empty means the user's own, as it does there.
	Secret string

	// Extensions must include those of the scene, such as terrain's. Only their systems run
	// here: what they fetch comes from the master.
	Extensions []extension.Extension

	// Offscreen opens no windows, for a master that saves pictures. NoGPU also draws
	// nothing, for measuring a network.
	Offscreen, NoGPU bool
	// Software draws on the CPU even if there is a GPU.
	Software bool
	// GPU, if not empty, draws all the screens, whichever the wall gives them. It is a number
	// from 0, or part of a name.
	GPU string
	// NoVSync shows a frame as soon as the master says, where the driver can.
	NoVSync bool

	// Cache is a folder for assets, which several nodes may share. Empty means one in the
	// user's cache folder. CacheBytes bounds it: zero means 4 GiB, and less than zero no cache.
	Cache      string
	CacheBytes int64

	// Logger is told when the node joins and loses its master. Nil means slog's default.
	Logger *slog.Logger
}

// node is all that outlasts a session.
type node struct {
	Options
	server   link.Server
	subjects link.Subjects
	token    string
	instance uint64
	cache    *cache
	pool     *jobs.Pool
	screens

	// current is nil between sessions.
	current atomic.Pointer[session]
	// said is the last thing logged about waiting.
	said string
}

// Run joins the wall and draws, until ctx ends or a window is closed, and then returns nil.
// It waits for a master for as long as it takes, and keeps its last picture meanwhile. It
// returns an error if it is refused, or cannot draw the scene. Unless it is off screen, call
// it from the main goroutine.
func Run(ctx context.Context, options *Options) (err error) {
	n := &node{Options: *cmp.Or(options, &Options{}), instance: rand.Uint64()}
	if n.server, n.subjects, err = link.Find(n.URL, n.Key, n.Secret, n.Wall); err != nil {
		return err
	}
	if key := n.server.Key; key != nil {
		if key.Node == "" || n.Name != "" && n.Name != key.Node {
			return fmt.Errorf("%s is the key of %s", n.Key, cmp.Or(key.Node, "the master"))
		}
		n.Name = key.Node
	}
	if n.Name == "" {
		return errors.New("a node needs its name in the wall file, or its key")
	}
	if err := gpu.FindLibrary(); err != nil && !n.NoGPU {
		return err
	}
	n.token, n.Logger = link.Token(n.Name), cmp.Or(n.Logger, slog.Default()).With("node", n.Name)
	n.cache, n.pool, n.exposed = openCache(n.Cache, n.CacheBytes, n.Logger), jobs.NewPool(0), make(chan struct{}, 1)
	defer n.pool.Close()
	if n.Offscreen || n.NoGPU {
		return n.follow(ctx)
	}
	return desktop.Use(func(d *desktop.Desktop) error { return n.withWindows(ctx, d) })
}

// fatal is an error that joining again would not cure.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// follow has one session after another.
func (n *node) follow(ctx context.Context) (err error) {
	// A name that is taken may be this node's own, from before it was restarted.
	const namePatience, shortestPause, longestPause = 2 * time.Second, 20 * time.Millisecond, 320 * time.Millisecond
	defer func() { err = errors.Join(err, n.closeScreens()) }()
	var taken time.Time
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		began := time.Now()
		err := n.attend(ctx)
		refusal, refused := errors.AsType[*link.Refusal](err)
		_, isFatal := errors.AsType[fatal](err)
		switch {
		case ctx.Err() != nil:
			return nil
		case refused && refusal.Reason == link.Duplicate && (taken.IsZero() || time.Since(taken) < namePatience):
			taken = cmp.Or(taken, began)
		case isFatal:
			return err
		default:
			taken = time.Time{}
			if text := err.Error(); text != n.said {
				n.said = text
				n.Logger.Info("waiting for the master", "reason", text)
			}
		}
		if time.Since(began) > link.Heartbeat {
			pause = shortestPause
		}
		n.rest(ctx, pause)
	}
}

// rest keeps the last picture in the windows.
func (n *node) rest(ctx context.Context, pause time.Duration) {
	for over := time.After(pause); ; {
		select {
		case <-n.exposed:
			_ = n.present() // A window that has failed will do so again in the next session.
		case <-over:
			return
		case <-ctx.Done():
			return
		}
	}
}
