package gltf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/model"
)

// notesJSON is what saving notes in the extras of a node or of the asset, under notesKey. It is a
// stored format: to change it, raise notesVersion, add a fixture, and go on reading the old ones.
type notesJSON struct {
	Version int        `json:"version"`
	Bare    bool       `json:"bare,omitempty"`
	Noise   bool       `json:"noise,omitempty"`
	Stand   *standJSON `json:"stand,omitempty"`
	// Notices are those of a model that has several, since the asset has room for one.
	Notices list[noticeJSON] `json:"notices,omitempty"`
}

const notesKey, notesVersion = "diorama", 1

type noticeJSON struct {
	Name      string          `json:"name,omitempty"`
	Copyright string          `json:"copyright,omitempty"`
	Extras    json.RawMessage `json:"extras,omitempty"`
}

// splitExtras parts the notes from what others put there, which may be anything.
func (l *loader) splitExtras(extras json.RawMessage) (others json.RawMessage, notes notesJSON) {
	if string(extras) == "null" {
		return nil, notes
	}
	var members map[string]json.RawMessage
	if !bytes.Contains(extras, []byte(notesKey)) || json.Unmarshal(extras, &members) != nil {
		return extras, notes
	}
	err := json.Unmarshal(members[notesKey], &notes)
	if notes.Version == 0 {
		return extras, notesJSON{}
	}
	if err != nil || notes.Version != notesVersion {
		l.warn(fmt.Sprintf("extras.%s is damaged, or of a later version than %d, and is not applied", notesKey, notesVersion))
		notes = notesJSON{}
	}
	if delete(members, notesKey); len(members) > 0 {
		others, _ = json.Marshal(members) // They have just been parsed.
	}
	return others, notes
}

// soundExtras returns nil for those that would spoil the file.
func (w *writer) soundExtras(extras json.RawMessage, kind, name string) json.RawMessage {
	if len(extras) > 0 && !json.Valid(extras) {
		w.warn("extras that are not JSON are left out, as in %s", label(kind, name))
		return nil
	}
	return extras
}

// addNotes puts them among some sound extras.
func (w *writer) addNotes(extras *json.RawMessage, notes notesJSON) (err error) {
	var members map[string]json.RawMessage
	if len(*extras) > 0 && json.Unmarshal(*extras, &members) != nil {
		w.warn("extras that are not an object are left out of nodes that are bare or noise")
	}
	if members == nil {
		members = map[string]json.RawMessage{}
	}
	notes.Version = notesVersion
	if members[notesKey], err = json.Marshal(notes); err == nil {
		*extras, err = json.Marshal(members)
	}
	return err
}

func (w *writer) addNotices() error {
	var notices []noticeJSON
	for _, n := range w.model.Notices {
		notices = append(notices, noticeJSON{n.Name, n.Copyright, w.soundExtras(n.Extras, "notice", n.Name)})
	}
	asset := &w.doc.Asset
	if asset.Copyright = copyrightOf(notices); len(notices) > 1 {
		return w.addNotes(&asset.Extras, notesJSON{Notices: notices})
	}
	if len(notices) == 1 {
		asset.Extras = notices[0].Extras
	}
	return nil
}

// copyrightOf has a line for each holder.
func copyrightOf(notices []noticeJSON) remark {
	var lines []string
	seen := map[string]bool{"": true}
	for _, n := range notices {
		if !seen[n.Copyright] {
			lines, seen[n.Copyright] = append(lines, n.Copyright), true
		}
	}
	return remark(strings.Join(lines, "\n"))
}

// notices returns those that were noted, and then whatever else the asset says.
func (l *loader) notices() (notices []model.Notice) {
	extras, notes := l.splitExtras(l.doc.Asset.Extras)
	own := noticeJSON{Extras: extras}
	if l.doc.Asset.Copyright != copyrightOf(notes.Notices) {
		own.Copyright = string(l.doc.Asset.Copyright)
	}
	for _, n := range append(notes.Notices, own) {
		if n.Copyright != "" || len(n.Extras) > 0 {
			notices = append(notices, model.Notice{Name: n.Name, Copyright: n.Copyright, Extras: n.Extras})
		}
	}
	return notices
}

// remark is a string that no picture depends on, so that any other type is no error.
type remark string

func (r *remark) UnmarshalJSON(text []byte) error {
	_ = json.Unmarshal(text, (*string)(r))
	return nil
}

// present says only that a key has a value, and not an empty one.
type present bool

func (p *present) UnmarshalJSON(text []byte) error {
	*p = present(string(text) != "null" && len(bytes.Trim(text, "{}"+jsonWhitespace)) > 0)
	return nil
}

// unread names the data that a file has for other programs, and that a model has no place for.
func (d *document) unread() (kinds []string) {
	const mostNamed = 8
	var attributes []string
	extras := bool(d.Extras) || slices.ContainsFunc(d.Scenes, func(s sceneJSON) bool { return bool(s.Extras) }) ||
		slices.ContainsFunc(d.Materials, func(m materialJSON) bool { return bool(m.Extras) })
	for _, mesh := range d.Meshes {
		extras = extras || mesh.Extras.others
		for _, p := range mesh.Primitives {
			extras, attributes = extras || bool(p.Extras), p.appendUnread(attributes)
		}
	}
	slices.Sort(attributes)
	if attributes = slices.Compact(attributes); len(attributes) > mostNamed {
		attributes = append(attributes[:mostNamed], "…")
	}
	if len(attributes) > 0 {
		kinds = append(kinds, fmt.Sprintf("the vertex attributes %.24q", attributes))
	}
	if extras {
		kinds = append(kinds, "extras other than those of the asset and the nodes")
	}
	if slices.ContainsFunc(d.ExtensionsUsed, func(name string) bool { return strings.HasPrefix(name, "KHR_xmp") }) {
		kinds = append(kinds, "XMP metadata, which may hold a licence")
	}
	return kinds
}

func (p *primitiveJSON) appendUnread(attributes []string) []string {
	for name := range p.Attributes {
		if strings.HasPrefix(name, "_") || strings.HasPrefix(name, "COLOR_") && name != color0.String() {
			attributes = append(attributes, name)
		}
	}
	return attributes
}
