// The steps of operators that work on the whole grid, on the CPU.
#include <tbb/parallel_for.h>

#include <cstdint>
#include <limits>
#include <type_traits>

#include "app/operators/grid_kernels.hpp"
#include "kernels/job.hpp"
#include "kernels/tiling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/operators/cpu_grid_kernels.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
//
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace heightstack::operators::HWY_NAMESPACE {
namespace {

#include "app/operators/cpu_launcher.inl"
#include "app/operators/grid_kernels.inl"

void launchAny(MapPool& pool, Rect cells, const GridKernel& kernel) {
  std::visit(LaunchKernel{Launcher(pool), cells}, kernel);
}

}  // namespace
}  // namespace heightstack::operators::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace heightstack {
namespace operators {
namespace {

HWY_EXPORT(launchAny);

void dispatch(MapPool& pool, Rect cells, const GridKernel& kernel) {
  HWY_DYNAMIC_DISPATCH(launchAny)(pool, cells, kernel);
}

}  // namespace
}  // namespace operators

void launchOnCpu(MapPool& pool, Rect cells, const GridKernel& kernel) { operators::dispatch(pool, cells, kernel); }

}  // namespace heightstack
#endif
