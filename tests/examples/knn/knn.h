#ifndef KNN_H_
#define KNN_H_

#ifdef __cplusplus
extern "C" {
#endif

// Writes the indices of the k points that are nearest to the query, the nearest first. `points` has
// `count` rows of `dimension` values, at most 8,192. All pointers are to host memory. Returns NULL,
// or a message that lasts until this thread's next call.
const char* knn_search(const float* points, int count, int dimension, const float* query, int k,
                       int* nearest);

#ifdef __cplusplus
}
#endif

#endif  // KNN_H_
