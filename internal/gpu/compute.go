package gpu

import (
	"errors"
	"slices"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

func (d *driver) createCompute(p pipelineKey) (wgpu.ComputePipeline, error) {
	shader, giveBack, err := d.shaders.borrow(shaderKey{p.Source, p.Custom}, d.compile)
	if err != nil {
		return 0, err
	}
	defer giveBack()
	layout, err := d.createPipelineLayout(&p)
	if err != nil {
		return 0, err
	}
	defer layout.Release()
	return checked(d, d.device.CreateComputePipeline(p.Label, layout, shader, "compute_main"))
}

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
	if err != nil || pipeline.render == 0 && pipeline.compute == 0 {
		return err
	}
	if pipeline.compute == 0 {
		return errors.New("the pipeline is not a compute one")
	}
	pass := encoder.BeginComputePass()
	defer pass.End()
	pass.SetPipeline(pipeline.compute)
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
