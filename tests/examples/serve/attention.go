package main

// #include "rocm_flash_attention.h"
import "C" // rules_go links the kernels only into a package that has a cgo file.

import (
	"errors"
	"slices"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
	"github.com/rules-rocm/rules_rocm/go/hip"
)

const device = hip.Device(0)

// attend takes one sequence with one head.
func attend(q, k, v [][]float32) ([][]float32, error) {
	var buffers []*hip.Buffer[flashattn.BFloat16]
	var tensors []flashattn.Tensor
	for _, rows := range [][][]float32{q, k, v, q} { // The last is for the output.
		values, err := flatten(rows)
		if err != nil {
			return nil, err
		}
		buffer, err := hip.Upload(device, values)
		if err != nil {
			return nil, err
		}
		defer buffer.Free()
		buffers, tensors = append(buffers, buffer), append(tensors, flashattn.NewTensor(buffer, 1, len(rows), 1, len(rows[0])))
	}
	args := flashattn.ForwardArgs{Q: tensors[0], K: tensors[1], V: tensors[2], Out: tensors[3], Scores: flashattn.Scores{Mask: flashattn.MaskCausal}}
	plan, err := flashattn.PlanForward(device, args)
	if err != nil {
		return nil, err
	}
	workspace, err := hip.Alloc[byte](device, plan.WorkspaceBytes)
	if err != nil {
		return nil, err
	}
	defer workspace.Free()
	args.Workspace = workspace
	if err := flashattn.Forward(device.DefaultStream(), args); err != nil {
		return nil, err
	}
	out, err := buffers[3].Download()
	values := make([]float32, len(out))
	for i, value := range out {
		values[i] = value.Float32()
	}
	return slices.Collect(slices.Chunk(values, len(q[0]))), err
}

func flatten(rows [][]float32) (values []flashattn.BFloat16, err error) {
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row []float32) bool { return len(row) != len(rows[0]) }) {
		return nil, errors.New("q, k and v must each have rows, all of one length")
	}
	for _, value := range slices.Concat(rows...) {
		values = append(values, flashattn.NewBFloat16(value))
	}
	return values, nil
}
