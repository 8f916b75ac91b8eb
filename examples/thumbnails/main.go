// Thumbnails is an HTTP service that turns a model into a PNG, framed and lit.
// The path's extension gives the format, and the body is the file:
//
//	curl --data-binary @duck.glb -o duck.png http://127.0.0.1:8080/thumbnail/duck.glb
//
// A model of several files comes as a .zip. What it lacks is told in Model-Warning headers.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/jobs"
)

// patience bounds a request, from its wait for a turn to its answer.
const patience = time.Minute

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "address to listen on")
	limit := flag.Int64("max-bytes", 32<<20, "largest upload")
	flag.Parse()
	diorama.KeepFreedMemory() // A server may have no GPU.
	if err := run(*address, *limit); err != nil {
		log.Fatal(err)
	}
}

func run(address string, limit int64) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first Ctrl-C lets the requests under way finish, and a second does not.
	context.AfterFunc(ctx, stop)

	// Opening a device and compiling its shaders is the slow part, so requests share one.
	device, err := diorama.OpenDevice(nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, device.Close()) }()
	pool := jobs.NewPool(0)
	defer pool.Close()

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Printf("drawing on %s, at http://%s", device.Info().Name, listener.Addr())
	return serve(ctx, listener, newService(device, pool, limit))
}

// serve answers until ctx ends, and then finishes the requests under way: the device
// cannot close while they use it.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadTimeout: patience, WriteTimeout: 2 * patience}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*patience)
	defer cancel()
	return errors.Join(err, server.Shutdown(grace))
}
