package tiff

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// A survey decodes about usualReach pixels, and up to longestReach of a file whose blocks are few or huge.
const usualReach, longestReach = 1 << 22, 1 << 26

// survey takes pixels from all over the image. The painter tells which of them show.
func (f *File) survey(ctx context.Context, r recipe, p painter, into *raster.Survey) error {
	into.MayBePhotograph = f.sampleType == sampleType{formatUnsigned, 16}
	// Without tables, painting leaves the row's values in the reader.
	linear := raster.Linear(f.white())
	p.look = func() look { return look{colors: linear, opacity: linear} }
	r.convert = p.paint
	reader, windows := r.reader(f.Layout, f.mask), f.surveyWindows()
	pixels, area := make([]raster.Pixel, f.block.X), 0
	for _, w := range windows {
		area += w.Dx() * w.Dy()
	}
	step := int(math.Sqrt(float64(area)/raster.SurveyPixels)) + 1
	for _, w := range windows {
		// A window that is thinner than a step makes up for it along its row.
		down := min(step, w.Dy())
		across := step * step / down
		for y := w.Min.Y + down/2; y < w.Max.Y; y += down {
			if err := reader.read(ctx, image.Rect(w.Min.X, y, w.Max.X, y+1), pixels[:w.Dx()]); err != nil {
				return err
			}
			for x := y / down % min(across, w.Dx()); x < w.Dx(); x += across {
				if pixels[x] != 0 {
					into.Add(reader.pixelAt(x, p.noData))
				}
			}
		}
	}
	return nil
}

// pixelAt returns the values of one in the row that was last painted.
func (r *rowReader) pixelAt(x int, noData float64) (bands [3]float64, alpha float64) {
	for i := range bands {
		if bands[i] = r.numbers[i][x]; bands[i] == noData {
			bands[i] = math.NaN()
		}
	}
	if len(r.row) > 3 {
		alpha = r.numbers[3][x]
	}
	return bands, alpha
}

// surveyWindows returns the first rows of some blocks, in the file's order.
func (l *Layout) surveyWindows() (windows []image.Rectangle) {
	across, down := l.blocks()
	count := min(max(usualReach/l.block.X/l.block.Y, 64), 512)
	if l.decodedWhole() {
		count = min(count, longestReach/l.block.X/l.block.Y)
	}
	picked, reach := pickBlocks(l.counts[:across*down], count), usualReach
	if across*down <= count {
		reach = longestReach
	}
	for _, index := range picked {
		size, corner := l.block, image.Pt(index%across*l.block.X, index/across*l.block.Y)
		if l.compression != uncompressed {
			size.Y = min(size.Y, max(1, reach/len(picked)/size.X))
		}
		windows = append(windows, image.Rectangle{corner, corner.Add(size)}.Intersect(image.Rectangle{Max: l.size}))
	}
	return windows
}

// pickBlocks returns up to count, spread evenly over the bytes. So it finds the data in a file that is mostly nodata.
func pickBlocks(sizes []uint64, count int) (picked []int) {
	ends, total := make([]uint64, len(sizes)), uint64(0)
	for i, size := range sizes {
		total += size
		ends[i] = total
	}
	for i := range min(count, len(sizes)) {
		if len(sizes) > count {
			// Steps of the golden ratio never fall in with the rows of blocks.
			_, share := math.Modf(float64(i+1) * math.Phi)
			i, _ = slices.BinarySearch(ends, uint64(share*float64(total)))
		}
		picked = append(picked, i)
	}
	slices.Sort(picked)
	return slices.Compact(picked)
}
