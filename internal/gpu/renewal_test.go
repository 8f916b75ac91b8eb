package gpu

import (
	"errors"
	"sync"
	"testing"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit"
)

// useShapes makes and releases n textures, of all widths from 1 and of this height.
func useShapes(c *Context, n, height int) error {
	f := &frame.Frame{}
	for i := 1; i <= n; i++ {
		f.Textures = append(f.Textures, frame.Texture{ID: frame.ID(i), Format: frame.RGBA8, Width: i, Height: height})
		f.Releases = append(f.Releases, frame.ID(i))
	}
	return run(c, f).Err
}

// canary is a spare in a driver's cache, which only the closing of the driver releases.
type canary struct{ released bool }

func (c *canary) Release() { c.released = true }

func plantCanary(t *testing.T, d *Device) *canary {
	c := &canary{}
	testkit.OK(t, d.thread.Do("plant", func() error {
		_, giveBack, err := d.driver.pipelines.borrow(pipelineKey{}, func(pipelineKey) (object, error) { return c, nil })
		giveBack()
		return err
	}))
	return c
}

func TestOnlyAWornDriverIsReplaced(t *testing.T) {
	for name, c := range map[string]struct{ shapes, heights, drivers int }{
		"the same few shapes": {8, 1, 1},
		"ever new shapes":     {mostShapes / leastServed / 2, 1000, 2},
		"one large scene":     {mostShapes, 1, 3},
	} {
		t.Run(name, func(t *testing.T) {
			d, drivers := openDevice(t), map[*driver]*canary{}
			for i := range 3 * leastServed {
				context := openContext(t, d, nil)
				if drivers[d.driver] == nil {
					drivers[d.driver] = plantCanary(t, d)
				}
				testkit.OK(t, useShapes(context, c.shapes, 1+i%c.heights))
				testkit.OK(t, context.Close())
			}
			if len(drivers) != c.drivers {
				t.Errorf("%d drivers were used, want %d", len(drivers), c.drivers)
			}
			for old, canary := range drivers {
				if closed := canary.released; closed != (old != d.driver) {
					t.Errorf("closed is %t, and newest is %t", closed, old == d.driver)
				}
			}
		})
	}
}

func TestAContextOutlivesTheRenewalOfItsDevice(t *testing.T) {
	d := openDevice(t)
	kept, first, canary := openContext(t, d, nil), d.driver, plantCanary(t, d)
	var requests sync.WaitGroup
	for height := range 3 * leastServed {
		requests.Go(func() {
			c, err := d.NewContext(nil)
			if err == nil {
				err = errors.Join(useShapes(c, mostShapes/leastServed, 1+height), c.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	requests.Wait()
	stillWorks(t, openContext(t, d, nil))
	if d.driver == first {
		t.Fatal("the driver was not replaced")
	}
	stillWorks(t, kept)
	testkit.OK(t, kept.Close())
	if !canary.released {
		t.Error("the old driver outlived its last context")
	}
}
