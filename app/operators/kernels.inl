// The kernels of all operators, written once over the `Floats` of kernels/cell. A back end includes this inside its own
// namespace, after it has defined:
//
//   Launcher       `pool()`, and `forEachCell(cells, kernel)`, which calls `kernel(column, row)` for each vector of
//   cells storeMap       writes a vector, as far as the target has cells loadInside     a vector from a row of `count`
//   floats, of which at least the first lane lies within it loadStrided    likewise with lanes `stride` floats apart,
//   and 0 for those outside it firstLaneOf    as a whole number HEIGHTSTACK_UNROLL_SOME

#define HEIGHTSTACK_KERNELS

// clang-format off
#include "kernels/cell/cell.inl"
#include "app/operators/gaussian.inl"
#include "app/operators/attributes.inl"
#include "generated/filters.inl"
// clang-format on

#undef HEIGHTSTACK_KERNELS

struct RunOperator {
  const OperatorJob* job;
  Launcher* launcher;

  template <class Operator>
  void operator()(const Operator& any) const {
    if constexpr (HasHalo<Operator>) run(any, *job, *launcher);
  }
};
