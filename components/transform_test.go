package components_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

type vec = mgl64.Vec3

func wantNear(t *testing.T, what string, got, want vec) {
	t.Helper()
	if !(got.Sub(want).Len() < 1e-7) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func top(t components.Transform) vec { return t.Rotation.Rotate(vec{0, 1, 0}) }

func TestFaceInRandomDirections(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	next := func() vec { return vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	for i := 0; i < 1000 && !t.Failed(); i++ {
		eye, target, up := next(), next(), next()
		front := target.Sub(eye).Normalize()
		transform := components.Transform{Position: eye, Scale: vec{1, 2, 3}}
		transform.Face(target, up)
		wantNear(t, "front", transform.Front(), front)
		wantNear(t, "top", top(transform), up.Sub(front.Mul(up.Dot(front))).Normalize())
		wantNear(t, "position", transform.Position, eye)
		wantNear(t, "scale", transform.Scale, vec{1, 2, 3})

		camera := components.LookAt(eye, target)
		wantNear(t, "eye in the view", mgl64.TransformCoordinate(eye, camera.Matrix().Inv()), vec{})
		wantNear(t, "a point in the view", mgl64.TransformCoordinate(up, camera.Matrix().Inv()),
			mgl64.TransformCoordinate(up, mgl64.LookAtV(eye, target, vec{0, 1, 0})))
	}
}

func TestLookAtAlongTheAxes(t *testing.T) {
	for front, want := range map[vec]vec{
		{1, 0, 0}: {0, 1, 0}, {-1, 0, 0}: {0, 1, 0}, {0, 0, 1}: {0, 1, 0}, {0, 0, -1}: {0, 1, 0},
		{0, -1, 0}: {0, 0, -1}, {0, 1, 0}: {0, 0, 1}, {0, -1, -1e-10}: {0, 0, -1}, {1e-15, -1, 0}: {0, 0, -1},
	} {
		transform := components.LookAt(vec{}, front.Mul(6.4e6))
		wantNear(t, "front", transform.Front(), front)
		wantNear(t, "top", top(transform), want)
	}
}

func TestFaceWithAnUnhelpfulUp(t *testing.T) {
	for _, front := range []vec{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, vec{1, 1, 1}.Normalize()} {
		for _, up := range []vec{{}, front, front.Mul(-3)} {
			transform := components.At(0, 0, 0)
			transform.Face(front, up)
			wantNear(t, "front", transform.Front(), front)
		}
	}
}

func TestFacingItselfChangesNothing(t *testing.T) {
	before := components.LookAt(vec{1, 2, 3}, vec{})
	after := before
	if after.Face(after.Position, vec{0, 1, 0}); after != before {
		t.Errorf("%v became %v", before, after)
	}
}

func TestRotateIsAboutTheParentsAxes(t *testing.T) {
	transform := components.At(1, 2, 3)
	transform.RotateY(math.Pi / 2)
	wantNear(t, "front after Y", transform.Front(), vec{-1, 0, 0})
	transform.RotateZ(math.Pi / 2)
	wantNear(t, "front after Z", transform.Front(), vec{0, -1, 0})
	transform.RotateX(math.Pi / 2)
	wantNear(t, "front after X", transform.Front(), vec{0, 0, -1})
	transform.Rotate(2*math.Pi/3, vec{5, 5, 5})
	wantNear(t, "front after the diagonal", transform.Front(), vec{-1, 0, 0})
	wantNear(t, "position", transform.Position, vec{1, 2, 3})
}

func TestZeroRotationMeansNone(t *testing.T) {
	transform := components.Transform{Position: vec{1, 2, 3}, Scale: vec{2, 2, 2}}
	wantNear(t, "a placed point", mgl64.TransformCoordinate(vec{1, 0, 0}, transform.Matrix()), vec{3, 2, 3})
	wantNear(t, "front", transform.Front(), vec{0, 0, -1})
	transform.RotateY(math.Pi / 2)
	wantNear(t, "front after turning", transform.Front(), vec{-1, 0, 0})
}

func TestMatrixScalesThenRotatesThenMoves(t *testing.T) {
	transform := components.At(10, 0, 0).Scaled(-2, 1, 1)
	transform.RotateZ(math.Pi / 2)
	transform.Rotation = transform.Rotation.Scale(3)
	wantNear(t, "a placed point", mgl64.TransformCoordinate(vec{1, 0, 0}, transform.Matrix()), vec{10, -2, 0})
}

func TestAPositionAloneKeepsItsSizeWhenTurned(t *testing.T) {
	for name, turn := range map[string]func(*components.Transform){
		"not at all": func(*components.Transform) {},
		"RotateY":    func(t *components.Transform) { t.RotateY(1) },
		"Face":       func(t *components.Transform) { t.Face(vec{}, vec{0, 1, 0}) },
	} {
		got, want := components.Transform{Position: vec{1, 2, 3}}, components.At(1, 2, 3)
		turn(&got)
		if turn(&want); got.Matrix() != want.Matrix() {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	if got := (components.Transform{}).Scaled(0, 0, 0).Matrix(); got != (mgl64.Mat4{15: 1}) {
		t.Errorf("scaled to nothing, it has the matrix %v", got)
	}
}

func TestAModelFacesAlongItsPlusZ(t *testing.T) {
	for _, to := range []vec{{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-0.6, 0.8, 0}} {
		place := components.At(1, 2, 3)
		place.FaceModel(place.Position.Add(to), vec{0, 1, 0})
		place.FaceModel(place.Position, vec{0, 1, 0})
		m := place.Matrix()
		if m.Col(2).Vec3().Sub(to).Len()+place.ModelFront().Sub(to).Len()+math.Abs(m.Col(0).Y()) > 1e-12 || m.Col(1).Y() <= 0 {
			t.Errorf("facing %v, it has the matrix %v and the front %v", to, m, place.ModelFront())
		}
	}
}
