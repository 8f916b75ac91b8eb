//go:build unix

package main

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/diorama3d/diorama"
)

// sceneWarmUp is the number of a scene file's frames that are not timed.
const sceneWarmUp = 2

// measureScene times a scene file's frames one by one, each from its first change until the GPU has finished it.
func (r *run) measureScene(ctx context.Context) (_ *figures, err error) {
	start := time.Now()
	scene, err := loadScene(ctx, r.sceneFile)
	if err != nil {
		return nil, err
	}
	var frames []diorama.Stats
	options := diorama.Options{NoGPU: r.noGPU, OnFrame: func(s diorama.Stats) { frames = append(frames, s) }}
	engine, closeEngine, err := r.newEngine(scene, &options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, closeEngine()) }()

	times := make([]time.Duration, sceneWarmUp+r.frames)
	var (
		cpuBefore   time.Duration
		stopProfile func() error
	)
	for i := range times {
		if i == sceneWarmUp {
			cpuBefore, _ = usage()
			if stopProfile, err = r.startProfile(); err != nil {
				return nil, err
			}
		}
		began := time.Now()
		if err := errors.Join(engine.Step(ctx, step), engine.Flush(ctx)); err != nil {
			return nil, err
		}
		times[i] = time.Since(began)
	}
	cpu, peakRSS := usage()
	if err := stopProfile(); err != nil {
		return nil, err
	}
	last, times := frames[len(frames)-1], times[sceneWarmUp:]
	describe(frames[sceneWarmUp:], last)
	f := &figures{
		Engine: "diorama", Workload: strings.TrimSuffix(filepath.Base(r.sceneFile), ".json"), N: last.Entities, Frames: r.frames, Triangles: last.Triangles,
		Setup: milliseconds(frames[0].Finished.Sub(start)), Median: percentile(times, 50), P99: percentile(times, 99),
		CPU: milliseconds((cpu - cpuBefore) / time.Duration(r.frames)), PeakRSS: math.Round(peakRSS*10) / 10,
	}
	if r.picture == "" && !r.errors {
		return f, nil
	}
	picture, err := engine.Image(ctx)
	if err == nil && r.picture != "" {
		err = diorama.SavePNG(r.picture, picture)
	}
	if err == nil && r.errors {
		f.pictureErrors, err = measureErrors(ctx, scene, engine, picture)
	}
	return f, err
}
