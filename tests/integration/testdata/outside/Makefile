made: sum_test.hip
	hipcc --offload-arch=gfx90a $< -o $@
