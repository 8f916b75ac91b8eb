package arbiter

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Trail is the component that holds where an emitter has lately been, for the particles that it
// leaves behind. Only the scene changes it. It is in parts, so that a new pose changes little of it.
type Trail struct {
	// Pages hold the older poses, and are in no order. One that has expired is empty, until it is used again.
	Pages []TrailPage
	// The first Count of Recent are the newest.
	Recent [8]TrailPose
	Count  int
}

// TrailPage is some poses in order of time. They are immutable.
type TrailPage struct {
	// Number puts the pages in order.
	Number int
	Poses  []TrailPose
}

// TrailPose is an emitter's place in the world at one of the scene's times.
type TrailPose struct {
	Time     float64
	Position mgl64.Vec3
	Rotation mgl64.Quat
	Scale    mgl64.Vec3
}

// Add appends a pose. It may drop those that are not needed to interpolate from a time on.
func (t *Trail) Add(pose TrailPose, since float64) {
	if t.Count == len(t.Recent) {
		t.turnPage(since)
	}
	t.Recent[t.Count] = pose
	t.Count++
}

func (t *Trail) turnPage(since float64) {
	// A page must stay while the next one cannot give the pose before since, and the velocity there.
	first, last := 0, 0
	for _, page := range t.Pages {
		if last = max(last, page.Number); len(page.Poses) > 1 && page.Poses[1].Time < since {
			first = max(first, page.Number)
		}
	}
	pages := slices.Clone(t.Pages)
	for i := range pages {
		if pages[i].Number < first {
			pages[i] = TrailPage{}
		}
	}
	free := slices.IndexFunc(pages, func(p TrailPage) bool { return p.Number == 0 })
	if free < 0 {
		free, pages = len(pages), append(pages, TrailPage{})
	}
	pages[free] = TrailPage{last + 1, slices.Clone(t.Recent[:])}
	for pages[len(pages)-1].Number == 0 {
		pages = pages[:len(pages)-1]
	}
	t.Pages, t.Count = pages, 0
}

// AppendTo appends all the poses, oldest first.
func (t *Trail) AppendTo(poses []TrailPose) []TrailPose {
	pages := slices.Clone(t.Pages)
	slices.SortStableFunc(pages, func(a, b TrailPage) int { return cmp.Compare(a.Number, b.Number) })
	for _, page := range pages {
		poses = append(poses, page.Poses...)
	}
	return append(poses, t.Recent[:min(max(t.Count, 0), len(t.Recent))]...)
}
