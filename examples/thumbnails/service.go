package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"log"
	"net/http"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/jobs"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/studio"
)

const (
	// atOnce bounds the memory in use. Without a GPU, a model takes about three times its own
	// to draw, so that by default a request may take 2 GB or more.
	atOnce = 4
	side   = 256 // pixels
	// expansion bounds what a compressed upload may become, as a multiple of the largest upload.
	// Real scans and textures need about this much.
	expansion = 16
)

// errModel marks the faults of an upload, which statusOf tells from ours.
var errModel = errors.New("bad model")

type service struct {
	options diorama.Options
	limit   int64
	turns   chan struct{}
}

func newService(device *diorama.Device, pool *jobs.Pool, limit int64) http.Handler {
	mux := http.NewServeMux()
	options := diorama.Options{Width: side, Height: side, Device: device, Jobs: pool}
	mux.Handle("POST /thumbnail/{name...}", &service{options, limit, make(chan struct{}, atOnce)})
	return mux
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	picture, err := s.thumbnail(w, r)
	if err != nil {
		log.Printf("%q: %v", r.URL.Path, err)
		http.Error(w, err.Error(), statusOf(err))
		return
	}
	w.Header().Set("Content-Type", "image/png")
	if err := png.Encode(w, picture); err != nil {
		log.Printf("%q: %v", r.URL.Path, err)
	}
}

func (s *service) thumbnail(w http.ResponseWriter, r *http.Request) (image.Image, error) {
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	// Taking a turn before reading bounds the memory that uploads hold, too.
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for a turn: %w", ctx.Err())
	}

	scene, err := s.stage(ctx, w, r)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errModel, err)
	}
	picture, err := diorama.Render(ctx, scene, &s.options)
	if _, ok := errors.AsType[diorama.Problem](err); ok {
		return nil, fmt.Errorf("%w: %w", errModel, err)
	}
	return picture, err
}

// stage reads the upload, which can name no file of the server's, and puts it in a studio.
func (s *service) stage(ctx context.Context, w http.ResponseWriter, r *http.Request) (*frontend.Scene, error) {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.limit))
	if err != nil {
		return nil, err
	}
	m, err := formats.Decode(ctx, r.PathValue("name"), data, &model.Options{MaxBytes: expansion * s.limit})
	if err != nil {
		return nil, err
	}
	for _, warning := range m.Warnings[:min(len(m.Warnings), 10)] {
		w.Header().Add("Model-Warning", fmt.Sprintf("%+.200q", warning))
	}
	return studio.NewScene(m, &studio.Options{Width: side, Height: side})
}

func statusOf(err error) int {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return http.StatusServiceUnavailable
	case errors.Is(err, formats.ErrUnknown):
		return http.StatusUnsupportedMediaType
	case errors.Is(err, errModel):
		return http.StatusUnprocessableEntity
	}
	return http.StatusInternalServerError
}
