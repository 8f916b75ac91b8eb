package gltf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/outfile"
	"github.com/diorama3d/diorama/internal/parallel"
)

// destination is where a model is saved, and what may be replaced there.
type destination struct {
	path  string
	place outfile.Place
	// inputs are the files that the model was read from.
	inputs []fs.FileInfo
	// earlier returns the names that the last save to the path took beside it.
	earlier func() map[string]bool
	claimed map[string]bool
}

func openDestination(path string, inputs []string) (*destination, error) {
	place, err := outfile.Locate(path)
	if err != nil {
		return nil, err
	}
	d := &destination{path: path, place: place, claimed: map[string]bool{}}
	d.earlier = sync.OnceValue(d.readEarlier)
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && filepath.IsAbs(input) { // The others are names in an FS.
			d.inputs = append(d.inputs, info)
		}
	}
	if d.isInput(place.Info) {
		return nil, errors.New("the model was read from that file; choose another name")
	}
	return d, nil
}

func (d *destination) isInput(file fs.FileInfo) bool {
	return slices.ContainsFunc(d.inputs, func(input fs.FileInfo) bool { return os.SameFile(input, file) })
}

func (d *destination) readEarlier() map[string]bool {
	if d.place.IsStream() {
		return nil
	}
	// Another program's file may share its neighbours. One that cannot be read names none.
	text, _ := os.ReadFile(d.path)
	if !bytes.HasPrefix(text, []byte(`{"asset":{"version":"2.0","generator":"`+generator+`"`)) {
		return nil
	}
	doc, err := parse(text)
	if err != nil {
		return nil
	}
	names := map[string]bool{}
	for _, name := range doc.neighbours() {
		names[name] = true
	}
	return names
}

// claim returns a path beside the model's that holds nothing, or only what the model's old file needed.
func (d *destination) claim(label, ending string) string {
	// A reader looks beside a link's target first.
	folder, name := filepath.Split(d.place.Path)
	stem := strings.ToValidUTF8(strings.TrimSuffix(name, filepath.Ext(name)), "_") + label
	// Readers take these for the end of a scheme and of a folder, even when they are escaped.
	stem = strings.NewReplacer(":", "_", `\`, "_").Replace(stem)
	for n := 1; ; n++ {
		if name = stem + ending; n > 1 {
			name = fmt.Sprintf("%s-%d%s", stem, n, ending)
		}
		info, err := os.Lstat(folder + name)
		if !d.claimed[name] && (err != nil || info.Mode().IsRegular() && d.earlier()[name] && !d.isInput(info)) {
			d.claimed[name] = true
			return folder + name
		}
	}
}

type outputFile struct {
	path   string
	pieces pieces
}

// replaceAll writes every file before it puts any in its place, and the last one last.
func replaceAll(ctx context.Context, files []outputFile) error {
	// Each waits for the disk, which can take several at once.
	const together = 8
	defer interrupt.Hold(ctx)()
	drafts := make([]*outfile.Draft, len(files))
	for i, file := range files {
		var err error
		if drafts[i], err = outfile.NewDraft(file.path); err != nil {
			return err
		}
		defer drafts[i].Discard()
		if err := file.pieces.writeFile(ctx, drafts[i].Path); err != nil {
			return err
		}
	}
	last := len(drafts) - 1
	err := parallel.For(context.WithoutCancel(ctx), last, together, func(_ context.Context, i int) error { return drafts[i].Commit() })
	if err != nil {
		return err
	}
	return drafts[last].Commit()
}

func (p pieces) writeFile(ctx context.Context, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(p.writeTo(ctx, file), file.Close())
}
