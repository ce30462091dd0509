// What happens to a cell, written once. Each back end includes this inside its own namespace, so that it is compiled
// for that processor's instructions, after it has defined:
//
//   Floats, Bits, lanes      a float or a vector of them, with + - * / == < > <= >=; the same of 32-bit words
//   the operations on them   as in kernels/cpu/floats.inl
//   Batch                    cells of one row: `column`, `row`, and how many `vectors` of lanes. The i-th vector starts
//                            at `columnOf(i)`, and has its heights at `heights[i * stride]`
//   maxBatchVectors          the most that a batch has
//   Block                    some `batches`, with `batch(n)` and its `heights(n)`, that take each layer together;
//                            `nextLayer`, which passes over those that miss it, and `partOf`, which fits a batch to one
//   Fetched<Sample>          a batch's samples, on their way from memory: the i-th vector as [i], or `times` a scale
//   Neighbours               for each lane, four floats of a strip from that lane's index on; [n] gives the n-th
//   Gathered<Sample, Count>  for each lane, Count samples of a plane from that lane's place on
//   fetchedWhole, put, loadWithin, storeWithin
//   layersAtOnce             how many layers to load together
//   HEIGHTSTACK_CELL, HEIGHTSTACK_STAGE (which need not be inlined), HEIGHTSTACK_LAMBDA, HEIGHTSTACK_UNROLL,
//   HEIGHTSTACK_ROLLED
//
// Every operation that reaches a height is exactly rounded, so all back ends give the same bits.

using BatchValues = Floats[maxBatchVectors];

// clang-format off
#include "kernels/cell/blend.inl"
#include "kernels/cell/interpolate.inl"
#include "kernels/cell/resample.inl"
#include "kernels/cell/outline.inl"
#include "kernels/cell/sample.inl"
#include "kernels/cell/noise.inl"
#include "kernels/cell/vertex.inl"
#include "kernels/cell/maps.inl"
#include "kernels/cell/masks.inl"
#include "kernels/cell/shape.inl"
#include "kernels/cell/sum.inl"
#include "kernels/cell/composite.inl"
// clang-format on
