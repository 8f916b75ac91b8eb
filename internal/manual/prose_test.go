package manual

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// anchors names a page's headings as GitHub does.
func (p page) anchors() (names []string) {
	for _, line := range p.prose {
		if strings.HasPrefix(line, "#") {
			title := strings.ToLower(strings.TrimLeft(line, "# "))
			names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-"))
		}
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	hold(t, func(p page) []error {
		return p.checkProse(link, func(address string) error {
			if strings.Contains(address, "://") {
				return nil
			}
			file, anchor, _ := strings.Cut(address, "#")
			target := p
			if file != "" {
				file = path.Join(path.Dir(p.path), file)
				if _, err := os.Stat(filepath.Join(root, file)); err != nil || anchor == "" {
					return err
				}
				target = parsePage(file, read(t, file))
			}
			if !slices.Contains(target.anchors(), anchor) {
				return fmt.Errorf("%s has no heading #%s", target.path, anchor)
			}
			return nil
		})
	}, map[string]string{
		"[a](nowhere.md)":        "nowhere.md",
		"![a](nowhere.jpg)":      "nowhere.jpg",
		"[a](scenes.md#nowhere)": "no heading #nowhere",
		"# Here\n[a](#there)":    "no heading #there",
	})
}

func TestTheREADMEListsEveryPage(t *testing.T) {
	readme := read(t, "README.md")
	for _, p := range pages(t)[1:] {
		if !strings.Contains(readme, "]("+p.path+")") {
			t.Errorf("README.md has no link to %s", p.path)
		}
	}
}

func TestAScriptDrawsEveryPicture(t *testing.T) {
	script, picture := read(t, "scripts/pictures.sh"), regexp.MustCompile(`\((?:docs/)?(\w+)(?:/\w+)?\.jpg\)`)
	drawn := func(name string) error {
		if !strings.Contains(script, "\t"+name+")") {
			return fmt.Errorf("scripts/pictures.sh does not draw %s", name)
		}
		return nil
	}
	hold(t, func(p page) []error { return p.checkProse(picture, drawn) }, map[string]string{"![a](other.jpg)": "other"})
}

// sources joins the product's code. Reading it also tells go test's cache that these tests depend on it.
func sources(t *testing.T) string {
	t.Helper()
	var all strings.Builder
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			all.WriteString(read(t, name))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

// A table headed "Diorama says" quotes messages in its first column, with … for what varies.
func TestQuotedMessagesAreInTheCode(t *testing.T) {
	code, span := sources(t), regexp.MustCompile("`([^`]+)`")
	inCode := func(message string) error {
		for part := range strings.SplitSeq(message, "…") {
			if part = strings.TrimSpace(part); !strings.Contains(code, part) {
				return fmt.Errorf("no code says %q", part)
			}
		}
		return nil
	}
	hold(t, func(p page) []error {
		quotes, inTable := page{path: p.path, prose: make([]string, len(p.prose))}, false
		for i, line := range p.prose {
			if inTable = strings.HasPrefix(line, "| Diorama says |") || inTable && line != ""; inTable {
				quotes.prose[i], _, _ = strings.Cut(line[1:], "|")
			}
		}
		return quotes.checkProse(span, inCode)
	}, map[string]string{"| Diorama says | Do |\n|---|---|\n| `the scene … lacks a lens` | This |": "lacks a lens"})
}
