// Package app gives a program the standard flags, which choose between showing
// its scene in a window, saving a picture or a video with no display, and running on
// a wall of machines. Any of them can be recorded.
//
//   - A program with no flags of its own: [Main].
//   - One that has some: embed [Flags] in a struct, and pass that to [Execute].
//   - A wall's node, or a replay, for a scene with extensions of its own: [NodeMain].
//   - Depth, normals and entities, beside a picture: [SensorFlags].
//   - Keep -o from replacing what the program reads: [Flags.CheckInputs].
//   - Open the GPU while the program reads its files: [Flags.OpenEarly].
//   - Time to save after Ctrl-C: [Hold].
package app

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"reflect"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/interrupt"
)

// Main runs a scene as the command line says. Call it from main. On an error it
// prints that and exits.
func Main(title string, scene *frontend.Scene) {
	Execute(&program{title: title, scene: scene}, title+": opens a window, or with -o saves a picture or a video.")
}

type program struct {
	Flags
	title string
	scene *frontend.Scene
}

func (p *program) Run(ctx context.Context) error { return p.Show(ctx, p.title, p.scene) }

// Execute fills in command, a pointer to a struct with the tags of
// github.com/alecthomas/kong, from the command line, and calls its method, or
// that of the chosen subcommand, Run(context.Context) error. The context ends on
// Ctrl-C, SIGTERM or SIGHUP, and the program exits if Run has not returned half a second
// later, unless [Hold] delays that. Call it from main. On an error it prints that and exits.
//
// If the command embeds [Flags], they may not write to a file that any other of its arguments names.
func Execute(command any, description string) {
	quietenMesa()
	slog.SetDefault(newLogger(slog.LevelInfo))
	ctx, stop := interruptible()
	defer stop()

	parser := kong.Must(command, append(verbatim(), kong.Description(description), kong.WithHyphenPrefixedParameters(true),
		kong.PostBuild(shortenSensorFlags), kong.BindTo(ctx, (*context.Context)(nil)))...)
	parsed, err := parser.Parse(gathered(parser, os.Args[1:]))
	if err != nil {
		parser.FatalIfErrorf(fmt.Errorf("%w (--help lists the choices)", err))
	}
	parser.FatalIfErrorf(checkArguments(parsed))
	limited, lift := interrupt.Enforce(ctx, grace, func(welcome bool) {
		if !welcome {
			parser.FatalIfErrorf(context.Cause(ctx))
		}
		os.Exit(0)
	})
	defer lift()
	parsed.BindTo(limited, (*context.Context)(nil))
	parser.FatalIfErrorf(parsed.Run())
}

// verbatim keeps the bytes of text arguments. Kong's own mappers pass them through JSON, which
// spoils a file's name that is not UTF-8.
func verbatim() []kong.Option {
	text := kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
		token, err := ctx.Scan.PopValue("string")
		if err != nil {
			return err
		}
		if output, ok := target.Addr().Interface().(*Output); ok {
			return output.UnmarshalText([]byte(token.String()))
		}
		target.SetString(token.String())
		return nil
	})
	return []kong.Option{kong.KindMapper(reflect.String, text), kong.TypeMapper(reflect.TypeFor[Output](), text)}
}

// Hold keeps Ctrl-C from ending the program until release is called, once, so that it can
// save its work. The context is Run's, or one made from that. A second Ctrl-C still ends it.
func Hold(ctx context.Context) (release func()) { return interrupt.Hold(ctx) }

// grace leaves the rest of a second for removing drafts and for the exit itself.
const grace = time.Second / 2

// interruptible returns a context that ends on Ctrl-C, or when the system or the terminal ends the program.
func interruptible() (context.Context, context.CancelFunc) {
	// These stay caught to the end, since a closing terminal and timeout(1) each send theirs twice.
	endings := []os.Signal{syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // It is, under nohup.
		endings = append(endings, syscall.SIGHUP)
	}
	ended, stopEndings := signal.NotifyContext(context.Background(), endings...)
	ctx, stop := signal.NotifyContext(ended, os.Interrupt)
	// A second Ctrl-C then ends a program that is slow to notice the first.
	context.AfterFunc(ctx, stop)
	return ctx, func() { stop(); stopEndings() }
}

func newLogger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: dropTime}))
}

// quietenMesa turns off the layer with which Mesa asks a desktop which GPU to use. On a machine
// with no desktop, it only prints a misleading error, and with no choice of GPU it only takes time.
func quietenMesa() {
	gpus, _ := filepath.Glob("/dev/dri/renderD*") // Fails only on a malformed pattern.
	if (os.Getenv("XDG_RUNTIME_DIR") == "" || len(gpus) < 2) && os.Getenv("MESA_VK_DEVICE_SELECT") == "" {
		_ = os.Setenv("NODEVICE_SELECT", "1") // Fails only on a malformed name.
	}
}

func dropTime(groups []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey && len(groups) == 0 {
		return slog.Attr{}
	}
	return a
}
