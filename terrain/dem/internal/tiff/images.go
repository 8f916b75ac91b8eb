package tiff

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"iter"
	"slices"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// The bits of a subfile type.
const (
	isReduced = 1
	isMask    = 4
)

// File is a TIFF file's main image, and the smaller ones and the masks that go with it.
type File struct {
	*Layout
	// mask says which pixels hold data, or is nil. JPEG compression leaves no other way to say so.
	mask   *Layout
	others []*directory
}

func (d *directory) imageSize() image.Point {
	return image.Pt(d.integer(tagWidth, 0), d.integer(tagHeight, 0))
}

func (d *directory) role() int { return d.integer(tagSubfileType, 0) & (isReduced | isMask) }

func widestFirst(a, b *directory) int { return cmp.Compare(b.imageSize().X, a.imageSize().X) }

// Open reads and checks the directory of the first image that is neither an overview nor a mask.
func Open(file *io.SectionReader) (*File, error) {
	all, err := firstPage(file)
	if err != nil {
		return nil, err
	}
	// If all are overviews, as in an .ovr file, the largest stands in.
	slices.SortStableFunc(all, func(a, b *directory) int { return cmp.Or(cmp.Compare(a.role(), b.role()), widestFirst(a, b)) })
	f := &File{others: all[1:]}
	if f.Layout, err = readLayout(all[0]); err != nil {
		return nil, err
	}
	if f.mask, err = f.maskOf(f.Layout); err != nil {
		return nil, fmt.Errorf("the mask: %w", err)
	}
	return f, nil
}

// firstPage returns the directories that come before a second image of full size.
func firstPage(file *io.SectionReader) (all []*directory, err error) {
	const mostImages = 64
	d, err := firstDirectory(file)
	if err != nil {
		return nil, err
	}
	for found := false; len(all) < mostImages && (!found || d.role() != 0); {
		if all, found = append(all, d), found || d.role() == 0; d.next == 0 {
			break
		}
		if d, err = d.following(); err != nil {
			return nil, fmt.Errorf("a mask or overview: %w", err)
		}
	}
	return all, nil
}

func (f *File) maskOf(l *Layout) (*Layout, error) {
	for _, d := range f.others {
		if d.role()&isMask != 0 && d.imageSize() == l.size {
			return readLayout(d)
		}
	}
	return nil, nil
}

// source returns one that makes pixels by a recipe, and has the file's place.
func (f *File) source(s *raster.Source, r recipe) (*raster.Source, error) {
	r.describe(s, f.Layout, f.mask)
	s.Overviews = func() (all []*raster.Source) {
		for l, mask := range f.overviews(r.lossless) {
			all = append(all, r.describe(&raster.Source{}, l, mask))
		}
		return all
	}
	err := f.place(s)
	return s, cmp.Or(f.err, err)
}

// overviews yields, from the largest on, those that can stand in for the image, each with its mask.
// The rest are passed over, since the image can be read without them.
func (f *File) overviews(lossless bool) iter.Seq2[*Layout, *Layout] {
	return func(yield func(l, mask *Layout) bool) {
		last := f.size
		for _, d := range f.others {
			size := d.imageSize()
			// Each side may have been rounded, and an overview that is barely smaller saves nothing.
			skew := int64(size.X)*int64(f.size.Y) - int64(size.Y)*int64(f.size.X)
			if d.role() != isReduced || size.X > last.X-last.X/4 || max(skew, -skew) > int64(f.size.X+f.size.Y) {
				continue
			}
			l, err := readLayout(d)
			if err != nil || l.bands != f.bands || l.bits != f.bits || l.format != f.format || lossless && l.Loss() != "" {
				continue
			}
			mask, err := f.maskOf(l)
			if err != nil || (mask == nil) != (f.mask == nil) {
				continue
			}
			if last = size; !yield(l, mask) {
				return
			}
		}
	}
}
