package overlay

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
)

func TestTicksAreAtRoundNumbers(t *testing.T) {
	for want, s := range map[string]asset.ColorScale{
		"0.0 0.2 0.4 0.6 0.8 1.0":                               {},
		"0.1 0.2 0.3 0.4 0.5 0.6 0.7":                           {Min: 0.1, Max: 0.7},
		"−20 −10 0 10 20 30":                                    {Min: -23.4, Max: 31},
		"101300.0 101300.2 101300.4 101300.6 101300.8 101301.0": {Min: 101_300, Max: 101_301},
		"0 1e9 2e9 3e9 4e9":                                     {Max: 4.2e9},
		"0.01 0.1 1 10 100":                                     {Min: 0.01, Max: 300, Log: true},
		"2 5 10 20 50":                                          {Min: 1.5, Max: 70, Log: true},
		"1e−12 1e−9 1e−6 1e−3 1e0 1e3":                          {Min: 1e-12, Max: 1e3, Log: true},
		"30 32 34 36 38 40":                                     {Min: 30, Max: 40, Log: true},
		"0.0 2.5 5.0 7.5 10.0":                                  {Max: 10, Bands: 4},
		"0 20 40 60 80":                                         {Max: 80, Bands: 16},
		"1 10 100 1000":                                         {Min: 1, Max: 1000, Log: true, Bands: 3},
	} {
		var labels []string
		for _, tick := range ticksOf(s, 7) {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%+v has the ticks %s, want %s", s, got, want)
		}
	}
}

func TestAnyRangeHasTicksThatSayWhereTheyAre(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		low := random.NormFloat64() * math.Pow(10, 80*random.Float64()-40)
		s := asset.ColorScale{Min: low, Max: low + math.Abs(low)*math.Pow(10, 20*random.Float64()-9), Log: random.IntN(2) == 0, Bands: random.IntN(2) * random.IntN(300)}
		most := 2 + random.IntN(12)
		ticks, last := ticksOf(s, most), -1.0
		if len(ticks) < 2 || len(ticks) > most {
			t.Fatalf("%+v has %d ticks, of at most %d", s, len(ticks), most)
		}
		for _, tick := range ticks {
			said, err := strconv.ParseFloat(strings.ReplaceAll(tick.label, "−", "-"), 64)
			share := s.Share(tick.value)
			// A range may be only a few of a float32's steps, and its ends are then known that roughly.
			from, to := s.Range()
			slack := 1e-5 + 2e-7*math.Abs(from)/(to-from)
			if err != nil || math.Abs(s.Share(said)-share) > 0.01 || share <= last || math.Abs(share-0.5) > 0.5+slack {
				t.Fatalf("%+v has the ticks %v", s, ticks)
			}
			last = share
		}
	}
}
