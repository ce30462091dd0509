// The kernels of all operators, written once over the `Floats` of kernels/cell. A back end includes this inside its own
// namespace, after it has defined these:
//
// - Launcher has `pool()`, and `forEachCell(cells, kernel)`, which calls `kernel(column, row)` for each vector of
//   cells. A kernel may have `batch<Count>(column, row)` instead, for so many vectors, `vectorStep` columns apart.
// - Launcher also has `forEachTile(cells, mostRows, kernel)`, which calls `kernel(tile, team)` for tiles of at most
//   `tileColumns` by `mostRows` cells. The TileTeam has `scratchFloats` of fast memory at `scratch`, `hasVoid`, and a
//   `forEachCell` that returns when all cells are done, and may do a cell twice.
// - storeMap writes a vector, as far as the target has cells.
// - loadInside and storeInside move one vector of a batch. Only a batch of one may pass the end of its row, and its
//   first lane never does.
// - loadStrided gives lanes that are `stride` floats apart, and 0 for those outside the row.
// - Spread gives each lane four floats of a row from its own index on. Indices rise by 0 or 1 from lane to lane.
// - firstLaneOf gives a vector's first lane as a whole number.
// - HEIGHTSTACK_UNROLL_SOME precedes a loop whose length is not fixed.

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
