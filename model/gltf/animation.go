package gltf

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/model"
)

type animationJSON struct {
	Name     string
	Channels list[channelJSON]
	Samplers list[keysJSON]
}

type channelJSON struct {
	Sampler whole
	Target  struct {
		Node *whole
		Path string
	}
}

type keysJSON struct {
	Input, Output *whole
	Interpolation string
}

// clips returns a clip for each animation, even one that moves nothing in this scene,
// so that they keep their indices.
func (l *loader) clips() (clips []*model.Clip, err error) {
	for i := range l.doc.Animations {
		clip, err := follow("animations", l.doc.Animations, whole(i), l.clip)
		if err != nil {
			return nil, err
		}
		clips = append(clips, clip)
	}
	return clips, nil
}

func (l *loader) clip(a *animationJSON) (*model.Clip, error) {
	var tracks []model.Track
	for i, channel := range a.Channels {
		track, err := l.track(a, channel)
		if err = cmp.Or(l.files.Context.Err(), err); err != nil {
			return nil, fmt.Errorf("channels[%d]: %w", i, err)
		}
		if track.Node != nil {
			tracks = append(tracks, track)
		}
	}
	return model.NewClip(a.Name, tracks...)
}

// track returns one with no Node for a channel that has nothing to move here, or that
// belongs to an extension.
func (l *loader) track(a *animationJSON, c channelJSON) (t model.Track, err error) {
	if c.Target.Node == nil {
		return t, nil
	}
	index := *c.Target.Node
	if err := checkIndex("nodes", index, len(l.nodes)); err != nil || l.nodes[index] == nil {
		return t, err
	}
	kind, width := "VEC3", 3
	switch c.Target.Path {
	case "translation":
		t.Property = model.Position
	case "scale":
		t.Property = model.Scale
	case "rotation":
		t.Property, kind, width = model.Rotation, "VEC4", 4
	case "weights":
		if t.Property, kind, width = model.Weights, "SCALAR", len(l.nodes[index].Weights); width == 0 {
			return t, nil
		}
	default:
		l.warn(fmt.Sprintf("animations of %.24q are not applied", c.Target.Path))
		return t, nil
	}
	t.Node, t.Target = l.nodes[index], l.nodes[index].Name
	return follow("samplers", a.Samplers, c.Sampler, func(keys *keysJSON) (model.Track, error) {
		err := l.readKeys(&t, keys, kind, width)
		return t, err
	})
}

func (l *loader) readKeys(t *model.Track, keys *keysJSON, kind string, width int) (err error) {
	switch keys.Interpolation {
	case "", "LINEAR":
	case "STEP":
		t.Interpolation = model.Step
	case "CUBICSPLINE":
		t.Interpolation, width = model.Cubic, 3*width
	default:
		return fmt.Errorf("interpolation %.16q does not exist", keys.Interpolation)
	}
	if keys.Input == nil || keys.Output == nil {
		return errors.New("it needs an input and an output")
	}
	if t.Times, err = l.numbers(*keys.Input, "SCALAR"); err != nil {
		return err
	}
	if t.Values, err = l.numbers(*keys.Output, kind); err != nil {
		return err
	}
	if len(t.Times) == 0 || len(t.Values) != width*len(t.Times) {
		return fmt.Errorf("its output has %d numbers for %d times, want %d for each of one or more", len(t.Values), len(t.Times), width)
	}
	for i := 1; i < len(t.Times); i++ {
		if t.Times[i] < t.Times[i-1] {
			return fmt.Errorf("accessors[%d]: times must rise, but %.6g follows %.6g", *keys.Input, t.Times[i], t.Times[i-1])
		}
	}
	return nil
}
