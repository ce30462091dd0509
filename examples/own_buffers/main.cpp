#include <cuda_runtime.h>

#include <cstdio>
#include <kernels/layer_table.hpp>

int main() {
  using namespace heightstack;
  const Grid grid{{1024, 1024}};
  cudaStream_t stream{};
  unsigned char* greys{};
  float* heights{};
  if (cudaStreamCreate(&stream) != cudaSuccess) return 77;  // There is no GPU.
  cudaMalloc(&greys, grid.size.cells());
  cudaMalloc(&heights, grid.size.cells() * sizeof(float));
  cudaMemsetAsync(greys, 100, grid.size.cells(), stream);

  const auto gpu = cudaBackendOn(stream);
  const PlaneUse plane{PlaneStore::borrow(*gpu, greys, grid.size, SampleType::u8, grid.size.width)};
  LayerTable table(*gpu, grid);
  table.assign({{.heights = plane}, {.heights = plane, .scale = 3, .blend = Blend::max, .opacity = 0.5}});
  TerrainJob job = table.job();
  job.heights = Field<float>::over(job.rect, heights);
  table.run(job);
  std::printf("%g m\n", gpu->heightRange(heights, grid.size.cells(), 1).high);  // 200 m, halfway from 100 to 300.
}
