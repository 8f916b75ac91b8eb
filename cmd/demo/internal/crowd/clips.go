package crowd

import (
	"errors"
	"math"

	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// activity is a clip, and the metres a second at which its feet pass over the ground.
type activity struct {
	clip  *model.Clip
	speed float64
}

type activities struct{ idle, wave, cheer, walk, run activity }

func newActivities() (*activities, error) {
	var errs []error
	loop := func(name string, seconds, speed float64, poseAt func(float64) pose) activity {
		clip, err := sampleClip(name, seconds, poseAt)
		errs = append(errs, err)
		return activity{clip, speed}
	}
	all := &activities{
		idle:  loop("idle", 5, 0, idling),
		wave:  loop("wave", 0.8, 0, waving),
		cheer: loop("cheer", 0.75, 0, cheering),
		walk:  loop("walk", 1.05, 1.35, walking),
		run:   loop("run", 0.7, 3.6, running),
	}
	return all, errors.Join(errs...)
}

// sampleClip makes keys from a loop of poses. The last repeats the first.
func sampleClip(name string, seconds float64, poseAt func(phase float64) pose) (*model.Clip, error) {
	const spans = 24
	var (
		times     []float64
		positions []mgl64.Vec3
		rotations [jointCount][]mgl64.Quat
	)
	for key := range spans + 1 {
		share := float64(key) / spans
		p := poseAt(2 * math.Pi * share)
		times, positions = append(times, seconds*share), append(positions, mgl64.Vec3{0, p.hipHeight(), 0})
		for j, turn := range p.turns {
			rotations[j] = append(rotations[j], mgl64.AnglesToQuat(turn.X(), turn.Y(), turn.Z(), mgl64.XYZ))
		}
	}
	tracks := []model.Track{model.PositionTrack(skeleton[hips].name, times, positions...)}
	for j, bone := range skeleton {
		tracks = append(tracks, model.RotationTrack(bone.name, times, rotations[j]...))
	}
	return model.NewClip(name, tracks...)
}

// pose is a figure at one moment. Each function below gives one for a phase of its
// loop, from 0 to 2π.
type pose struct {
	// turns are radians about X, Y and Z. About X, a hanging limb swings forward.
	turns [jointCount]mgl64.Vec3
	// lift is the height of the lower foot above the ground.
	lift float64
}

// arm swings an arm forward, raises it sideways and bends its elbow.
func (p *pose) arm(s side, swing, raise, bend float64) {
	p.turns[shoulder.on(s)] = mgl64.Vec3{swing, 0, float64(s) * raise}
	p.turns[elbow.on(s)] = mgl64.Vec3{bend, 0, 0}
}

// leg swings a leg forward and bends its knee. The foot stays level until it trails.
func (p *pose) leg(s side, swing, bend float64) {
	p.turns[thigh.on(s)][0], p.turns[knee.on(s)][0] = swing, -bend
	p.turns[ankle.on(s)][0] = min(bend-swing, 0.4)
}

// hipHeight is that at which the longer leg reaches the ground, plus the lift.
func (p *pose) hipHeight() float64 {
	longest := 0.0
	for _, s := range sides {
		upper, lower := p.turns[thigh.on(s)].X(), p.turns[knee.on(s)].X()
		longest = max(longest, (hipY-kneeY)*math.Cos(upper)+(kneeY-ankleY)*math.Cos(upper+lower))
	}
	return ankleY + longest + p.lift
}

func idling(phase float64) (p pose) {
	sway := math.Sin(phase)
	p.turns[chest] = mgl64.Vec3{0.02 * math.Sin(2*phase), 0.12 * sway, 0.03 * sway}
	p.turns[head][1] = 0.5 * math.Sin(phase+0.6)
	for _, s := range sides {
		p.arm(s, 0.05*float64(s)*sway, 0.09, 0.2)
	}
	return p
}

func waving(phase float64) (p pose) {
	swing := math.Sin(phase)
	p.turns[chest][2] = 0.08 + 0.03*swing
	p.arm(left, 0, 0.1, 0.25)
	p.arm(right, 0, 2.2+0.15*swing, 0)
	p.turns[rightElbow][2] = 0.6 + 0.5*swing
	return p
}

func cheering(phase float64) (p pose) {
	rise := math.Sin(phase)
	crouch := max(0, -rise)
	p.lift = 0.24 * max(0, rise)
	p.turns[chest][0], p.turns[head][0] = -0.25*crouch, 0.2
	for _, s := range sides {
		p.arm(s, 0, 2.5+0.25*rise, 0.3)
		p.leg(s, 0.55*crouch, 1.1*crouch)
	}
	return p
}

func walking(phase float64) (p pose) {
	p.turns[chest] = mgl64.Vec3{-0.04, -0.12 * math.Sin(phase), 0}
	p.turns[head][1] = 0.1 * math.Sin(phase)
	for _, s := range sides {
		forward, passing := float64(s)*math.Sin(phase), float64(s)*math.Cos(phase+0.45)
		p.leg(s, 0.08+0.42*forward, 0.1+0.95*math.Pow(max(0, passing), 2))
		p.arm(s, -0.42*forward, 0.08, 0.35-0.2*forward)
	}
	return p
}

func running(phase float64) (p pose) {
	p.lift = 0.1 * math.Pow(math.Sin(phase), 2)
	p.turns[chest] = mgl64.Vec3{-0.24, -0.2 * math.Sin(phase), 0}
	p.turns[head] = mgl64.Vec3{0.18, 0.18 * math.Sin(phase), 0}
	for _, s := range sides {
		forward, passing := float64(s)*math.Sin(phase), float64(s)*math.Cos(phase+0.45)
		p.leg(s, 0.25+0.7*forward, 0.4+1.4*max(0, passing))
		p.arm(s, -0.75*forward, 0.14, 1.5-0.2*forward)
	}
	return p
}
