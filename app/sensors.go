package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/alecthomas/kong"
	"github.com/diorama3d/diorama/sensor"
)

// SensorFlags are those of [Flags] that save package sensor's pictures, with or without -o. Like
// that, each may have a frame's number in its name, as in OUT%04d.png.
//
// [Execute] calls them --depth, --normals and --entities. Where a program has a flag of one of
// those names, that one is --sensor-depth, and so on.
type SensorFlags struct {
	Depth    string `name:"sensor-depth" placeholder:"OUT.tif" help:"Save depth as 32-bit floats, in metres along the view's axis, and 0 where nothing is."`
	Normals  string `name:"sensor-normals" placeholder:"OUT.png" help:"Save normals in the camera's space, as colours."`
	Entities string `name:"sensor-entities" placeholder:"OUT.png" help:"Save a 24-bit id for each entity or instance, and their names and the camera in OUT.json."`
}

// shortenSensorFlags gives them their usual names, unless the program has taken those.
func shortenSensorFlags(parser *kong.Kong) error {
	var flags []*kong.Flag
	err := kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok {
			flags = append(flags, flag)
		}
		return next(nil)
	})
	for _, name := range []string{"depth", "normals", "entities"} {
		taken := slices.ContainsFunc(flags, func(f *kong.Flag) bool { return f.Name == name || slices.Contains(f.Aliases, name) })
		for _, f := range flags {
			if !taken && f.Name == "sensor-"+name {
				f.Name = name
			}
		}
	}
	return err
}

// sensor returns nil if no picture is wanted.
func (s SensorFlags) sensor() *sensor.Sensor {
	if s == (SensorFlags{}) {
		return nil
	}
	return &sensor.Sensor{NoDepth: s.Depth == "", NoNormals: s.Normals == "", NoEntities: s.Entities == ""}
}

func (s SensorFlags) saveFrame(ctx context.Context, frame int, p *sensor.Pictures) error {
	return p.Save(ctx, sensor.Files{Depth: Output(s.Depth).forFrame(frame), Normals: Output(s.Normals).forFrame(frame), Entities: Output(s.Entities).forFrame(frame)})
}

// lead returns the first of the outputs, which all take the same frames. It is empty if there is none.
func (s SensorFlags) lead(picture Output) Output {
	return cmp.Or(picture, Output(s.Depth), Output(s.Normals), Output(s.Entities))
}

// writes lists the outputs, of which some may be empty.
func (s SensorFlags) writes(picture Output) []write {
	return []write{
		{"-o", string(picture)}, {"--depth", s.Depth}, {"--normals", s.Normals}, {"--entities", s.Entities},
		{"the table of --entities", sensor.Files{Entities: s.Entities}.Table()},
	}
}

func (s SensorFlags) checkBeside(picture Output) error {
	all := slices.DeleteFunc(s.writes(picture), func(w write) bool { return w.path == "" })
	for _, w := range all {
		endings := map[string][]string{"--depth": {".tif", ".tiff"}, "--normals": {".png"}, "--entities": {".png"}}[w.flag]
		if endings == nil {
			continue
		}
		if err := checkOutput(w.path, endings...); err != nil {
			return fmt.Errorf("%s: %w", w.flag, err)
		}
		switch o, example := Output(w.path), "OUT%04d"+endings[0]; {
		case len(o.numbers()) > 1:
			return fmt.Errorf("%s: %q has a frame number too many: name frames like %s", w.flag, o, example)
		case !o.Moving() && s.lead(picture).Moving():
			return fmt.Errorf("%s takes every frame, so %s needs a frame number, as in %s", all[0].flag, w.flag, example)
		case o.Moving() && !s.lead(picture).Moving():
			return fmt.Errorf("%s takes every frame, so %s needs a frame number too", w.flag, all[0].flag)
		}
	}
	return nil
}
