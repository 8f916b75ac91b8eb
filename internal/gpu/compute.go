package gpu

import (
	"errors"
	"slices"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// usePipeline finds a pipeline, and notes its fault, if it has one, once in the frame.
func (e *executor) usePipeline(id frame.ID, fl *flight) (sharedPipeline, error) {
	p, err := lookUp[sharedPipeline](e.objects, "pipeline", id)
	if p.fault != nil && !slices.Contains(fl.result.Faults, p.fault) {
		fl.result.Faults = append(fl.result.Faults, p.fault)
	}
	return p, err
}

func (e *executor) dispatch(encoder wgpu.CommandEncoder, d *frame.Dispatch, fl *flight) error {
	pipeline, err := e.usePipeline(d.Pipeline, fl)
	if err != nil || pipeline.handle == nil {
		return err
	}
	compute, ok := pipeline.handle.(wgpu.ComputePipeline)
	if !ok {
		return errors.New("the pipeline is not a compute one")
	}
	pass := encoder.BeginComputePass()
	defer pass.End()
	pass.SetPipeline(compute)
	for i, binding := range d.Groups {
		if binding.Group == 0 {
			break
		}
		g, err := lookUp[*group](e.objects, "bind group", binding.Group)
		if err != nil {
			return err
		}
		pass.SetBindGroup(i, g.BindGroup, choose(g.dynamic, []uint32{binding.Offset}, nil)...)
	}
	pass.Dispatch(d.Workgroups)
	return nil
}
