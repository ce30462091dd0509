#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/status.hpp"

namespace heightstack::gpu {
namespace {

struct RangeOfOne {
  const float* heights;
  std::size_t stride;

  __host__ __device__ HeightRange operator()(std::size_t i) const {
    const float height = heights[i * stride];
    return isnan(height) ? HeightRange{.voids = 1} : HeightRange{height, height, 0};
  }
};

struct Join {
  __host__ __device__ HeightRange operator()(const HeightRange& a, const HeightRange& b) const {
    return a.joinedWith(b);
  }
};

}  // namespace

void launchHeightRange(const float* heights, std::size_t count, std::size_t stride, HeightRange* result,
                       std::byte* scratch, std::size_t& scratchBytes, cudaStream_t stream) {
  const auto ranges =
      thrust::make_transform_iterator(thrust::counting_iterator<std::size_t>(0), RangeOfOne{heights, stride});
  checkCuda(cub::DeviceReduce::Reduce(scratch, scratchBytes, ranges, result, count, Join{}, HeightRange{}, stream),
            "find the range of heights");
}

}  // namespace heightstack::gpu
