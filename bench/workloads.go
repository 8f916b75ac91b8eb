//go:build unix

package main

import (
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// workloads fill a field and say what changes in it. Chain and fan are ours alone.
var workloads = map[string]func(*field){
	"static": (*field).plant, "views": (*field).plant, "visible": (*field).plant,
	"sparse": sparse, "moving": moving, "churn": churn, "tree": tree, "chain": chain, "fan": fan,
}

func newScene(workload string, n int) (*frontend.Scene, error) {
	f := newField(n)
	workloads[workload](f)
	cameras, eye, target := 1, circle{0.4, 0.17}, circle{0.5, 0}
	switch workload {
	case "views":
		cameras = 4
	case "visible":
		eye, target = circle{2.8, 1.6}, circle{}
	}
	return f.scene, f.watch(cameras, eye, target)
}

func sparse(f *field) {
	f.plant()
	f.eachFrame(func(frame int, _ frontend.Tick) {
		f.eachPicked(frame, func(i int) { f.transforms.Mut(f.entities[i]).Position = f.moved(i, frame) })
	})
}

// sway is what a moving cube knows of itself.
type sway struct {
	x, z  float32
	phase uint32
}

func moving(f *field) {
	cubes := ecs.NewMap3[components.Transform, components.Drawable, sway](f.scene.World())
	cubes.SpawnBatch(f.n, func(rows ecs.Rows3[components.Transform, components.Drawable, sway]) {
		f.fill(rows.A.Write(), rows.B.Write())
		sways := rows.C.Write()
		for i, place := range rows.A.Read() {
			sways[i] = sway{float32(place.Position.X()), float32(place.Position.Z()), uint32(i)}
		}
	})
	query := ecs.NewQuery2[components.Transform, sway](f.scene.World())
	f.eachFrame(func(frame int, t frontend.Tick) {
		query.Parallel(t.Jobs, func(rows ecs.Rows2[components.Transform, sway]) {
			places := rows.A.Write()
			for i, s := range rows.B.Read() {
				offset, at := &f.offsets[(s.phase+uint32(frame))%64], &places[i].Position
				at[0], at[1], at[2] = float64(s.x)+offset[0], offset[1], float64(s.z)+offset[2]
			}
		})
	})
}

func churn(f *field) {
	f.plant()
	f.eachFrame(func(frame int, _ frontend.Tick) {
		f.eachPicked(frame, func(i int) {
			f.scene.Destroy(f.entities[i])
			f.entities[i] = f.cubes.Spawn(components.Transform{Position: f.moved(i, frame)}, f.drawables[(i+frame)%8])
		})
	})
}

// level is the height of an inner node above the cubes.
type level uint8

// tree groups the cubes in threes by threes, again and again, and turns every group.
func tree(f *field) {
	f.plant()
	top, span := level(0), 1
	for span < f.side {
		top, span = top+1, span*3
	}
	nodes := ecs.NewMap2[components.Transform, level](f.scene.World())
	var grow func(k level, span, column, row int, parent ecs.Entity, parentPivot mgl64.Vec3)
	grow = func(k level, span, column, row int, parent ecs.Entity, parentPivot mgl64.Vec3) {
		if column >= f.side || row*f.side+column >= f.n {
			return
		}
		pivot := f.grid(float64(column)+float64(span-1)/2, float64(row)+float64(span-1)/2)
		e := f.entities[row*f.side+column]
		if k > 0 {
			e = nodes.Spawn(components.Transform{}, k)
		}
		f.transforms.Mut(e).Position = pivot.Sub(parentPivot)
		f.scene.SetParent(e, parent)
		for child := 0; k > 0 && child < 9; child++ {
			grow(k-1, span/3, column+child%3*span/3, row+child/3*span/3, e, pivot)
		}
	}
	grow(top, span, 0, 0, 0, mgl64.Vec3{})

	query, turns := ecs.NewQuery2[components.Transform, level](f.scene.World()), make([]mgl64.Quat, top+1)
	f.eachFrame(func(frame int, t frontend.Tick) {
		for k := range turns {
			turns[k] = mgl64.QuatRotate(0.5*math.Sin(0.05*float64(frame)+float64(k))/math.Pow(3, float64(k)), mgl64.Vec3{0, 1, 0})
		}
		query.Parallel(t.Jobs, func(rows ecs.Rows2[components.Transform, level]) {
			places := rows.A.Write()
			for i, k := range rows.B.Read() {
				places[i].Rotation = turns[k]
			}
		})
	})
}

// chain makes each cube the child of the one before, under a root that moves.
func chain(f *field) {
	f.plant()
	parent, from := f.movingRoot(), mgl64.Vec3{}
	for i, e := range f.entities {
		f.transforms.Mut(e).Position = f.home(i).Sub(from)
		f.scene.SetParent(e, parent)
		parent, from = e, f.home(i)
	}
}

// fan makes every cube a child of one root that moves.
func fan(f *field) {
	f.plant()
	root := f.movingRoot()
	for _, e := range f.entities {
		f.scene.SetParent(e, root)
	}
}

func (f *field) movingRoot() ecs.Entity {
	root := f.transforms.Spawn(components.Transform{})
	f.eachFrame(func(frame int, _ frontend.Tick) { f.transforms.Mut(root).Position = f.offsets[frame%64] })
	return root
}
