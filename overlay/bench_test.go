package overlay_test

import (
	"fmt"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"golang.org/x/image/font/gofont/goregular"
)

// benchmark times the application's side of an update, in which draw is called for count items,
// and then for ten times as many.
func benchmark(b *testing.B, count int, draw func(s *stage, count, update int)) {
	for _, count := range []int{count, 10 * count} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s, update := newStage(b, &diorama.Options{Width: 1280, Height: 720, NoGPU: true}), 0
			s.draw = func() {
				update++
				draw(s, count, update)
			}
			s.step()
			for b.Loop() {
				s.Update(0)
			}
		})
	}
}

func benchmarkText(b *testing.B, font *overlay.Font, format string, speed int) {
	benchmark(b, 100, func(s *stage, count, update int) {
		for i := range count {
			s.Text(overlay.Place{Y: float64(i) / float64(count)}, fmt.Sprintf(format, i, float64(speed*update)/10), overlay.Style{Font: font})
		}
	})
}

const latinFormat = "Vehicle %d, at %.1f km/h"

func BenchmarkStillText(b *testing.B)    { benchmarkText(b, nil, latinFormat, 0) }
func BenchmarkChangingText(b *testing.B) { benchmarkText(b, nil, latinFormat, 1) }

func BenchmarkChangingKernedText(b *testing.B) {
	benchmarkText(b, installed(b, cantarell), latinFormat, 1)
}

func BenchmarkFirstText(b *testing.B) {
	for b.Loop() {
		scene := frontend.NewScene()
		overlay.Of(scene).Text(overlay.Place{}, "Vehicle 1, at 12.5 km/h", overlay.Style{Font: testkit.Must(overlay.ParseFont(goregular.TTF))})
		scene.Update(0)
	}
}
