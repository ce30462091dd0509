// The kernels of all operators, written once over the `Floats` of kernels/cell. A back end includes this inside its own
// namespace, after it has defined:
//
//   Launcher      has `pool()`, and `forEachCell(cells, kernel)`, which calls `kernel(column, row)` for each vector.
//   storeMap      writes a vector, as far as the target has cells.
//   loadInside    loads a vector from a row of `count` floats. At least the first lane must lie within the row.
//   loadStrided   loads a vector whose lanes are `stride` floats apart, with 0 for lanes outside the row.
//   firstLaneOf   returns the first lane as a whole number.
//   HEIGHTSTACK_UNROLL_SOME  asks for a loop to be partly unrolled, where that helps.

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
