// What happens to a cell, written once. Each back end includes this inside its own namespace, so that it is compiled
// for that processor's instructions, after it has defined:
//
//   Floats, lanes            a float or a vector of them, with + - * == < >
//   splat, countFrom, select, isVoid, minimum, maximum, inverseSquareRoot, loadSamples, store
//   Batch                    neighbouring cells of one row: `column`, `row`, and how many `vectors` of lanes
//   maxBatchVectors          the most that a batch has
//   Block                    some `batches`, with `batch(n)` and its `heights(n)`, that take each layer together
//   Fetched<Sample>          a batch's samples, on their way from memory: the i-th vector as [i], or `times` a scale
//   Neighbours               for each lane, four floats of a strip from that lane's index on; [n] gives the n-th
//   layersAtOnce<Sample>     how many layers to load together
//   HEIGHTSTACK_CELL, HEIGHTSTACK_UNROLL, HEIGHTSTACK_ROLLED
//
// Every operation that reaches a height is exactly rounded, so all back ends give the same bits.

using BatchValues = Floats[maxBatchVectors];

// clang-format off
#include "kernels/cell/blend.inl"
#include "kernels/cell/interpolate.inl"
#include "kernels/cell/sample.inl"
#include "kernels/cell/composite.inl"
#include "kernels/cell/vertex.inl"
// clang-format on
