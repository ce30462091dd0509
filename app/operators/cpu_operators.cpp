// Operators that have a halo, on the CPU.
#include <tbb/parallel_for.h>

#include <cstdint>
#include <limits>
#include <type_traits>

#include "app/operators/operators.hpp"
#include "kernels/tiling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/operators/cpu_operators.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each instruction set.
//
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace heightstack::operators::HWY_NAMESPACE {
namespace {

#include "app/operators/cpu_launcher.inl"
//
#include "app/operators/kernels.inl"

void runAny(const AnyOperator& any, const OperatorJob& job, MapPool& pool) {
  Launcher launcher(pool);
  visitOperator(RunOperator{&job, &launcher}, any);
}

}  // namespace
}  // namespace heightstack::operators::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace heightstack {
namespace operators {

namespace {

HWY_EXPORT(runAny);

void dispatch(const AnyOperator& any, const OperatorJob& job, MapPool& pool) {
  HWY_DYNAMIC_DISPATCH(runAny)(any, job, pool);
}

}  // namespace
}  // namespace operators

void runOperatorOnCpu(const AnyOperator& any, const OperatorJob& job, MapPool& pool) {
  operators::dispatch(any, job, pool);
}

}  // namespace heightstack
#endif
