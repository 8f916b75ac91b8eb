//go:build !diorama_nowall

package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/interrupt"
)

// showOnWall is Show for --wall.
func (f *Flags) showOnWall(ctx context.Context, scene *frontend.Scene, options diorama.Options) (err error) {
	w, own, err := f.load(f.Size)
	if err != nil {
		return err
	}
	if options.Width, options.Height = 0, 0; f.Output != "" {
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
	m, err := master.Start(scene, w, &master.Options{Listen: f.Listen, URL: f.NATS, Keys: f.Keys, Secret: secret, Patient: f.Output != "", Engine: options})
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
	if f.Output != "" {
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
