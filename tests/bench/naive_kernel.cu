// The classic first attempt at buildTerrain, as a peer: each layer is added straight into the vertices, and a second
// kernel does the normals. Usage: naive_kernel SIDE LAYERS u16|f32. It prints the median time in milliseconds.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "kernels/buffer.hpp"
#include "kernels/cuda/status.hpp"

namespace heightstack {
namespace {

constexpr unsigned blockThreads = 256;

__device__ std::size_t thisCell() { return static_cast<std::size_t>(blockIdx.x) * blockThreads + threadIdx.x; }

template <class Sample>
__global__ void fillWithNoise(Sample* samples, std::size_t count) {
  if (thisCell() < count) samples[thisCell()] = static_cast<Sample>(thisCell() * 2654435761U >> 9 & 0xffff);
}

template <class Sample>
__global__ void sumLayers(Sample* const* layers, int count, std::size_t side, float6* out) {
  const std::size_t c = thisCell();
  if (c >= side * side) return;
  out[c].pos = {static_cast<float>(c % side), static_cast<float>(side - 1 - c / side), 0};
  for (int i = 0; i < count; ++i) out[c].pos.z += layers[i][c];
}

__global__ void addNormals(std::size_t side, float6* out) {
  const std::size_t c = thisCell();
  if (c >= side * side) return;
  const float x = (out[c % side > 0 ? c - 1 : c].pos.z - out[c % side + 1 < side ? c + 1 : c].pos.z) / 2;
  const float y = (out[c / side + 1 < side ? c + side : c].pos.z - out[c >= side ? c - side : c].pos.z) / 2;
  const float z = rsqrtf(x * x + y * y + 1);
  out[c].normal = {x * z, y * z, z};
}

template <class Sample>
double medianSeconds(std::size_t side, int count) {
  Backend& gpu = cudaBackend();
  const std::size_t cells = side * side;
  const auto blocks = static_cast<unsigned>(divideUp<std::size_t>(cells, blockThreads));
  std::vector<Buffer<Sample>> layers;
  std::vector<Sample*> pointers;
  for (int i = 0; i < count; ++i) {
    pointers.push_back(layers.emplace_back(gpu, cells).data());
    fillWithNoise<<<blocks, blockThreads, 0, cudaStreamPerThread>>>(pointers.back(), cells);
  }
  const auto table = Buffer<Sample*>::uploaded(gpu, pointers);
  const Buffer<float6> vertices(gpu, cells);
  std::vector<double> times(9);
  for (double& seconds : times) {
    seconds = gpu.secondsFor([&] {
      sumLayers<<<blocks, blockThreads, 0, cudaStreamPerThread>>>(table.data(), count, side, vertices.data());
      addNormals<<<blocks, blockThreads, 0, cudaStreamPerThread>>>(side, vertices.data());
    });
    checkCuda(cudaGetLastError(), "run the naive kernels");
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace
}  // namespace heightstack

int main(int argc, char** argv) {
  if (argc != 4) return std::fputs("usage: naive_kernel SIDE LAYERS u16|f32\n", stderr), 2;
  const auto time =
      std::string(argv[3]) == "u16" ? heightstack::medianSeconds<std::uint16_t> : heightstack::medianSeconds<float>;
  std::printf("%f\n", 1000 * time(std::stoul(argv[1]), std::stoi(argv[2])));
}
