// A code object with no kernel, for a GPU whose kernels are in other bundles.
