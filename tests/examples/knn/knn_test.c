#include "knn.h"

#include <stdio.h>
#include <stdlib.h>

enum { kCount = 5000, kDimension = 100 };

// Small whole numbers, so that every sum is exact in any order.
static float points[kCount][kDimension], query[kDimension];
static int found[kCount], expected[kCount];

static float Distance(int point) {
  float sum = 0;
  for (int i = 0; i < kDimension; ++i) {
    sum += (points[point][i] - query[i]) * (points[point][i] - query[i]);
  }
  return sum;
}

static int Compare(const void* left, const void* right) {
  const int a = *(const int*)left, b = *(const int*)right;
  return Distance(a) != Distance(b) ? (int)(Distance(a) - Distance(b)) : a - b;
}

int main(void) {
  for (int i = 0; i < kDimension; ++i) query[i] = rand() % 32;
  for (int point = 0; point < kCount; ++point) {
    for (int i = 0; i < kDimension; ++i) points[point][i] = rand() % 32;
    expected[point] = point;
  }
  qsort(expected, kCount, sizeof(int), Compare);

  // Asking for every point checks the whole of the sort.
  const char* error = knn_search(points[0], kCount, kDimension, query, kCount, found);
  for (int i = 0; i < kCount && error == NULL; ++i) {
    if (found[i] != expected[i]) error = "the order is not the CPU's";
  }
  if (error == NULL && knn_search(points[0], 1, kDimension, query, 2, found) == NULL) {
    error = "it found two points among one";
  }
  puts(error == NULL ? "the order is the CPU's" : error);
  return error != NULL;
}
