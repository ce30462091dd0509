#ifndef HEIGHTSTACK_KERNELS

/// Each edge fades towards the mirror image of the opposite one, which makes their heights agree. A short correction
/// then removes the crease, which makes their slopes agree.
struct Tileable {
  static constexpr std::string_view name = "tileable";
  static constexpr std::string_view help = "Makes opposite edges match";
  double width = 500;

  static constexpr auto settings() {
    return std::tuple{
        Setting(&Tileable::width, {"width", "How far in from each edge the ground may change", quantities::distance})};
  }

  /// Changes the two ends of one line of cells. Each is given from its edge inward, and is `step` floats to a cell.
  static void join(float* near, float* far, std::ptrdiff_t step, int count, double cells) {
    for (int i = 0; i < count; ++i) {
      const double t = i == 0 ? 1 : 1 - i / cells;
      const double share = t * t * (3 - 2 * t) / 2;
      const double a = near[i * step];
      const double b = far[-i * step];
      if (std::isnan(a + b)) continue;
      near[i * step] = static_cast<float>((1 - share) * a + share * b);
      far[-i * step] = static_cast<float>((1 - share) * b + share * a);
    }
    const int length = std::min(count, 3);
    const double crease = count < 2 ? 0 : (1.0 * near[step] - near[0] + far[-step] - far[0]) / 2;
    for (int i = 1; i < length && !std::isnan(crease); ++i) {
      const auto change = static_cast<float>(crease * i * (length - i) * (length - i) / ((length - 1) * (length - 1)));
      near[i * step] -= change;
      far[-i * step] -= change;
    }
  }

  WholeMaps transform(const WholeGround& ground, const ComputeContext& /*context*/) const {
    joinEdges(ground.heights, ground.grid);
    return {ground.heights};
  }

  void joinEdges(const SpillableRaster& ground, const Grid& grid) const {
    const Rect all = ground.cells();
    const double columns = std::min(width / grid.cellWidth, (all.right - 1) / 2.0);
    const double rows = std::min(width / grid.cellHeight, (all.bottom - 1) / 2.0);
    const auto countOf = [](double cells) { return std::max(static_cast<int>(std::ceil(cells)), 1); };
    forEachBand(all, ground.bandRows(), [&](Rect band) {
      const Piece piece = ground.read(band);
      for (int y = band.top; y < band.bottom; ++y)
        join(piece.floats().at(0, y), piece.floats().at(all.right - 1, y), 1, countOf(columns), columns);
      ground.write(band, piece.rows);
    });
    // Strips of columns keep both edges within the memory of one band.
    const int count = countOf(rows);
    const int strip =
        static_cast<int>(std::clamp(1.0 * ground.bandRows() * all.right / (2 * count), 1.0, 1.0 * all.right));
    for (int left = 0; left < all.right; left += strip) {
      const Piece north = ground.read(all.within({left, 0, left + strip, count}));
      const Piece south = ground.read(north.cells.withRows(all.bottom - count, all.bottom));
      for (int x = left; x < north.cells.right; ++x)
        join(north.floats().at(x, 0), south.floats().at(x, all.bottom - 1), north.floats().pitch, count, rows);
      ground.write(north.cells, north.rows);
      ground.write(south.cells, south.rows);
    }
  }
  bool operator==(const Tileable&) const = default;
};

#endif
