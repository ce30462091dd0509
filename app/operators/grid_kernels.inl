// The kernels of grid_kernels.hpp. A back end includes this inside its own namespace, after its launcher.

#include "kernels/cell/cell.inl"

/// A cell and its eight neighbours, in the order of columnStep. They are NaN where the map has no cell.
struct Neighbourhood {
  Floats here;
  Floats around[8];

  HEIGHTSTACK_CELL Neighbourhood(const MapView& map, int column, int row) {
    const Rect cells = map.cells;
    if (column > cells.left && column + lanes < cells.right && row > cells.top && row + 1 < cells.bottom) {
      const float* middle = map.field.at(column, row);
      here = loadSamples(middle);
      HEIGHTSTACK_UNROLL
      for (int n = 0; n < 8; ++n) around[n] = loadSamples(middle + rowStep(n) * map.field.pitch + columnStep(n));
    } else {
      here = loadMap(map, column, row);
      HEIGHTSTACK_UNROLL
      for (int n = 0; n < 8; ++n) around[n] = loadMap(map, column + columnStep(n), row + rowStep(n));
    }
  }
};

// clang-format off
#include "app/operators/water/descent.inl"
#include "app/operators/erosion/resample.inl"
#include "app/operators/erosion/runoff.inl"
#include "app/operators/erosion/scree.inl"
#include "app/operators/materials.inl"
// clang-format on

HEIGHTSTACK_CELL void runCell(const GatherCells& job, int column, int row) {
  const Floats columns = loadMap(job.columns, column, row);
  const Mask isListed = columns == columns;
  storeMap(job.target, column, row,
           gatherMap(job.source, select(isListed, columns, splat(0)),
                     select(isListed, loadMap(job.rows, column, row), splat(0))));
}

template <class Job>
struct KernelOf {
  Job job;

  HEIGHTSTACK_CELL void operator()(int column, int row) const { runCell(job, column, row); }
};

struct LaunchKernel {
  Launcher launcher;
  Rect cells;

  template <class Job>
  void operator()(const Job& job) const {
    launcher.forEachCell(cells, KernelOf<Job>{job});
  }
  void operator()(const MixMaterials& job) const {
    if (job.colours.data != nullptr) return launcher.forEachCell(cells, MaterialKernel<true>{job});
    launcher.forEachCell(cells, MaterialKernel<false>{job});
  }
};
