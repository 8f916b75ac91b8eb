package overlay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/go-gl/mathgl/mgl64"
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

func BenchmarkChangingArabicText(b *testing.B) {
	benchmarkText(b, installed(b, amiri), "المركبة %d بسرعة %.1f كم", 1)
}

func BenchmarkBoxes(b *testing.B) {
	benchmark(b, 1000, func(s *stage, count, update int) {
		for c, i := s.Picture(), 0; i < count; i++ {
			c.Rect(overlay.Box{X: float64((i*37 + update) % 1200), Y: float64(i % 680), Width: 60, Height: 40}, overlay.ShapeStyle{})
		}
	})
}

func BenchmarkLine(b *testing.B) {
	var points []mgl64.Vec2
	benchmark(b, 10_000, func(s *stage, count, update int) {
		points = points[:0]
		for i := range count {
			points = append(points, mgl64.Vec2{1280 * float64(i) / float64(count), float64((i + update) % 720)})
		}
		s.Picture().Line(overlay.ShapeStyle{}, points...)
	})
}

func BenchmarkTextures(b *testing.B) {
	texture := asset.NewTexture(noise(640, 480))
	benchmark(b, 10, func(s *stage, count, update int) {
		for i := range count {
			s.Picture().Texture(overlay.Box{X: float64(i + update%9), Width: 160}, texture, overlay.ImageStyle{})
		}
	})
}

func BenchmarkOpenChoice(b *testing.B) {
	choices, chosen := numbered(100_000), 0
	benchmark(b, 10_000, func(s *stage, count, update int) {
		if s.Panel(overlay.PanelOptions{}, func(p *overlay.Panel) { p.Choice("", &chosen, choices[:count]) }); update == 2 {
			dioramatest.Click(s.Scene, 100, buttonY)
		}
	})
}

// BenchmarkTyping changes one letter in each update, in a field of some bytes.
func BenchmarkTyping(b *testing.B) {
	var text string
	benchmark(b, 1000, func(s *stage, count, update int) {
		if update == 1 {
			text = strings.Repeat("some ", count/5)
		}
		if s.Panel(overlay.PanelOptions{}, func(p *overlay.Panel) { p.TextField("", &text) }); update == 2 {
			dioramatest.Click(s.Scene, 100, buttonY)
		}
		dioramatest.Press(s.Scene, frontend.KeyBackspace)
		dioramatest.Type(s.Scene, string(rune('À'+update%150)))
	})
}
