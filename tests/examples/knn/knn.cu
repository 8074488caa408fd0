#include <cuda_runtime.h>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <stdexcept>
#include <string>

#include "gpu/distances.cuh"
#include "knn.h"

static void Search(const float* points, int count, int dimension, const float* query, int k,
                   int* nearest) {
  if (k < 1 || k > count || dimension < 1 || dimension > 8192) {
    throw std::invalid_argument("k must be from 1 to count, and dimension from 1 to 8192");
  }
  thrust::device_vector<float> device_points(points, points + size_t(count) * dimension);
  thrust::device_vector<float> device_query(query, query + dimension), distances(count);
  SquaredDistances<<<8, 256, dimension * sizeof(float)>>>(device_points.data().get(), count,
                                                          dimension, device_query.data().get(),
                                                          distances.data().get());
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(error));
  }
  thrust::device_vector<int> order(count);
  thrust::sequence(order.begin(), order.end());
  thrust::stable_sort_by_key(distances.begin(), distances.end(), order.begin());
  thrust::copy_n(order.begin(), k, nearest);
}

const char* knn_search(const float* points, int count, int dimension, const float* query, int k,
                       int* nearest) try {
  Search(points, count, dimension, query, k, nearest);
  return nullptr;
} catch (const std::exception& error) {
  thread_local std::string message;
  message = error.what();
  return message.c_str();
}
