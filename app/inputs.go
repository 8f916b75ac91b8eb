package app

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"
	"github.com/diorama3d/diorama/internal/outfile"
)

// CheckInputs returns an error if -o, a sensor's flag, --record or --trace would write to one of the paths, by
// any spelling or link. A folder stands for all that is or would be in it. [Execute] does this
// for the files on the command line, so call it, before Show, for those that a program finds
// by itself, such as a model's Files.
func (f *Flags) CheckInputs(paths ...string) error {
	if err := f.checkBeside(f.Output); err != nil {
		return err
	}
	return checkWrites(f.writes(f.Output), 1, f.frames(), []write{{"--record", f.Record}, {"--trace", f.Trace}}, slices.Concat(paths, f.files()))
}

// standard is promoted to any command that embeds the flags.
func (f *Flags) standard() *Flags { return f }

// checkArguments takes every file that a command's own arguments and flags name for an input.
func checkArguments(parsed *kong.Context) error {
	var flags *Flags
	var values []*kong.Value
	for node := cmp.Or(parsed.Selected(), parsed.Model.Node); node != nil; node = node.Parent {
		if command, ok := node.Target.Addr().Interface().(interface{ standard() *Flags }); ok {
			flags = cmp.Or(flags, command.standard())
		}
		if values = append(values, node.Positional...); node.Argument != nil {
			values = append(values, node.Argument)
		}
		for _, flag := range node.Flags {
			values = append(values, flag.Value)
		}
	}
	if flags == nil {
		return nil
	}
	var files []string
	for _, value := range values {
		if !slices.Contains([]any{&flags.Output, &flags.Record, &flags.Trace, &flags.Depth, &flags.Normals, &flags.Entities}, value.Target.Addr().Interface()) {
			files = appendFiles(files, value.Target)
		}
	}
	return flags.CheckInputs(files...)
}

// appendFiles leaves folders out, since a program may well save in one that it is given.
func appendFiles(files []string, value reflect.Value) []string {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.String:
		if info, err := os.Stat(value.String()); err == nil && !info.IsDir() {
			files = append(files, value.String())
		}
	case reflect.Slice:
		for i := 0; i < value.Len() && value.Type().Elem().Kind() == reflect.String; i++ {
			files = appendFiles(files, value.Index(i))
		}
	}
	return files
}

// write is a file that a flag asks for.
type write struct{ flag, path string }

// checkWrites refuses two flags that lead to one file, and any that leads to an input.
// The outputs take the frames from first to last.
func checkWrites(outputs []write, first, last int, others []write, inputs []string) error {
	t, names := targets{files: map[stamp][]target{}}, slices.Clone(inputs)
	for _, w := range outputs {
		others = append(others, write{w.flag, Output(w.path).forFrame(first)})
	}
	for _, w := range others {
		if err := t.add(w, true); err != nil {
			return err
		}
	}
	for _, other := range t.absent {
		names = append(names, other.Path)
	}
	for _, w := range outputs {
		for _, path := range Output(w.path).suspects(first, last, names) {
			if err := t.add(write{w.flag, path}, false); err != nil {
				return err
			}
		}
	}
	for i := 0; i < len(inputs) && len(t.folders) > 0; i++ {
		if err := t.checkInput(inputs[i], nil); err != nil {
			return err
		}
	}
	return nil
}

type target struct {
	write
	outfile.Place
	folder fs.FileInfo
}

// stamp is the same for every name of a file. It spares comparing each frame with each tile.
type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// targets are where the writes lead.
type targets struct {
	files  map[stamp][]target
	absent []target
	// folders has one target for each folder that is written in.
	folders []target
}

// add lists a file that is not there yet only if asked to, since there may be very many.
func (t *targets) add(w write, listAbsent bool) error {
	if w.path == "" {
		return nil
	}
	place, err := locate(w.path)
	if err != nil || place.IsStream() {
		return err
	}
	next := target{write: w, Place: place}
	if next.folder, err = os.Stat(filepath.Dir(place.Path)); err != nil {
		return err
	}
	var twin *target
	if place.Info != nil {
		twin = t.at(place.Info)
		// Frames may be hard links to each other, so one stands for them all.
		if twin == nil {
			t.files[stampOf(place.Info)] = append(t.files[stampOf(place.Info)], next)
		}
	} else if twin = find(t.absent, next.sameName); twin == nil && listAbsent {
		t.absent = append(t.absent, next)
	}
	if twin != nil && twin.flag != w.flag {
		return fmt.Errorf("%s needs a file of its own, and %s also writes %s", twin.flag, w.flag, w.path)
	}
	if t.in(next.folder) == nil {
		t.folders = append(t.folders, next)
	}
	return nil
}

func (t target) sameName(other target) bool {
	return os.SameFile(t.folder, other.folder) && filepath.Base(t.Path) == filepath.Base(other.Path)
}

func (t *targets) at(file fs.FileInfo) *target {
	return find(t.files[stampOf(file)], func(other target) bool { return os.SameFile(other.Info, file) })
}

func (t *targets) in(folder fs.FileInfo) *target {
	return find(t.folders, func(other target) bool { return os.SameFile(other.folder, folder) })
}

func find(all []target, matches func(target) bool) *target {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return &all[i]
	}
	return nil
}

// checkInput follows links as a reader would. Above are the folders that led to the path.
func (t *targets) checkInput(path string, above []fs.FileInfo) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil // Whoever reads it will say so.
	}
	if !info.IsDir() {
		if hit := t.at(info); hit != nil {
			return fmt.Errorf("%s %s would replace the input %s; choose another name", hit.flag, hit.path, path)
		}
		return nil
	}
	if hit := t.in(info); hit != nil {
		return fmt.Errorf("%s %s would write in the input %s; choose another folder", hit.flag, hit.path, path)
	}
	if slices.ContainsFunc(above, func(folder fs.FileInfo) bool { return os.SameFile(folder, info) }) {
		return nil
	}
	entries, _ := os.ReadDir(path) // What cannot be listed is not read either.
	for _, entry := range entries {
		if err := t.checkInput(path+string(filepath.Separator)+entry.Name(), append(above, info)); err != nil {
			return err
		}
	}
	return nil
}
