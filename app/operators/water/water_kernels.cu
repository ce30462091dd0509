// The kernels of routing on the GPU, where each thread takes one number.
#include "app/operators/water/drainage.hpp"
#include "app/operators/water/reversal.hpp"
#include "kernels/cuda/status.hpp"

namespace heightstack::water {

constexpr int blockThreads = 256;

template <class Kernel>
__global__ void __launch_bounds__(blockThreads) forEachIndexOf(const __grid_constant__ Kernel kernel, Index count) {
  const Index i = static_cast<Index>(blockIdx.x * blockThreads + threadIdx.x);
  if (i >= count) return;
  if constexpr (TakesSpans<Kernel>) {
    kernel(i, i + 1);
  } else {
    kernel(i);
  }
}

template <class Kernel>
void forEachIndexOnGpu(Backend& backend, Index count, const Kernel& kernel) {
  forEachIndexOf<<<divideUp(count, blockThreads), blockThreads, 0, backend.stream()>>>(kernel, count);
  checkCuda(cudaGetLastError(), "route water");
}

template void forEachIndexOnGpu(Backend&, Index, const Fill<Index>&);
template void forEachIndexOnGpu(Backend&, Index, const Fill<std::uint64_t>&);
template void forEachIndexOnGpu(Backend&, Index, const FollowLinks&);
template void forEachIndexOnGpu(Backend&, Index, const CountDonors&);
template void forEachIndexOnGpu(Backend&, Index, const WalkDown&);
template void forEachIndexOnGpu(Backend&, Index, const Collect<ListUnfinished>&);
template void forEachIndexOnGpu(Backend&, Index, const GatherUnfinished&);
template void forEachIndexOnGpu(Backend&, Index, const ScatterFinished&);
template void forEachIndexOnGpu(Backend&, Index, const DoubleLinks&);
template void forEachIndexOnGpu(Backend&, Index, const StartNodes&);
template void forEachIndexOnGpu(Backend&, Index, const OfferEdges&);
template void forEachIndexOnGpu(Backend&, Index, const MergeAlongEdges&);
template void forEachIndexOnGpu(Backend&, Index, const SplitComponents&);
template void forEachIndexOnGpu(Backend&, Index, const RaiseLevels&);
template void forEachIndexOnGpu(Backend&, Index, const LinkCells&);
template void forEachIndexOnGpu(Backend&, Index, const Collect<NumberPits>&);
template void forEachIndexOnGpu(Backend&, Index, const Collect<FindSaddles>&);
template void forEachIndexOnGpu(Backend&, Index, const ReversePaths&);
template void forEachIndexOnGpu(Backend&, Index, const LinkSplitters&);
template void forEachIndexOnGpu(Backend&, Index, const MarkSplitters&);
template void forEachIndexOnGpu(Backend&, Index, const ReverseStretches&);
template void forEachIndexOnGpu(Backend&, Index, const LoadCargo&);
template void forEachIndexOnGpu(Backend&, Index, const WriteCells&);

}  // namespace heightstack::water
