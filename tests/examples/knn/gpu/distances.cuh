#pragma once

#include "warp.cuh"

// Each block keeps the query in shared memory, and each of its warps takes a point at a time.
static __global__ void SquaredDistances(const float* points, int count, int dimension,
                                        const float* query, float* distances) {
  extern __shared__ float shared_query[];
  for (int i = threadIdx.x; i < dimension; i += blockDim.x) shared_query[i] = query[i];
  __syncthreads();

  const int warp = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  const int warps = gridDim.x * blockDim.x / warpSize;
  for (size_t point = warp; point < count; point += warps) {
    float sum = 0;
    for (int i = Lane(); i < dimension; i += warpSize) {
      const float difference = points[point * dimension + i] - shared_query[i];
      sum += difference * difference;
    }
    sum = WarpSum(sum);
    if (Lane() == 0) distances[point] = sum;
  }
}
