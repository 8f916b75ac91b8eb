package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/model"
)

type animationJSON struct {
	Name     string
	Channels list[channelJSON]
	Samplers list[keysJSON]
}

type channelJSON struct {
	Sampler whole `write:"always"`
	Target  struct {
		Node *whole
		Path string
	}
}

type keysJSON struct {
	Input, Output *whole
	Interpolation string
}

// trackPaths and interpolations are glTF's names for those of a track.
var (
	trackPaths     = []string{model.Position: "translation", model.Rotation: "rotation", model.Scale: "scale", model.Weights: "weights"}
	interpolations = []string{model.Linear: "LINEAR", model.Step: "STEP", model.Cubic: "CUBICSPLINE"}
)

// valueTypes are the accessor types of each property's values.
var valueTypes = []string{model.Position: "VEC3", model.Rotation: "VEC4", model.Scale: "VEC3", model.Weights: "SCALAR"}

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
	property := slices.Index(trackPaths, c.Target.Path)
	if property < 0 {
		l.warn(fmt.Sprintf("animations of %.24q are not applied", c.Target.Path))
		return t, nil
	}
	t.Property = model.Property(property)
	width := t.Width()
	if t.Property == model.Weights {
		if width = len(l.nodes[index].Weights); width == 0 {
			return t, nil
		}
	}
	t.Node, t.Target = l.nodes[index], l.nodes[index].Name
	return follow("samplers", a.Samplers, c.Sampler, func(keys *keysJSON) (model.Track, error) {
		err := l.readKeys(&t, keys, valueTypes[property], width)
		return t, err
	})
}

func (l *loader) readKeys(t *model.Track, keys *keysJSON, kind string, width int) (err error) {
	interpolation := slices.Index(interpolations, cmp.Or(keys.Interpolation, interpolations[model.Linear]))
	if interpolation < 0 {
		return fmt.Errorf("interpolation %.16q does not exist", keys.Interpolation)
	}
	if t.Interpolation = model.Interpolation(interpolation); t.Interpolation == model.Cubic {
		width *= 3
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
