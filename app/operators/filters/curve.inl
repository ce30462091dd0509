#ifndef HEIGHTSTACK_KERNELS

/// Fritsch and Butland's monotone cubic. Beyond its ends it follows the first and the last chord.
struct Curve {
  static constexpr std::string_view name = "curve";
  static constexpr std::string_view help = "Reshapes heights by a curve";
  CurvePoints points{{0, 0}, {512, 512}};

  static constexpr auto settings() {
    return std::tuple{
        Setting(&Curve::points, {"points", "Pairs of a height in and a height out", quantities::metres, true})};
  }

  CurvePoints sorted() const {
    CurvePoints all = points;
    std::ranges::sort(all);
    return all;
  }

  std::string problem() const {
    constexpr std::size_t mostPoints = 256;
    if (points.size() < 2 || points.size() > mostPoints) return R"(a curve has from 2 to 256 "points")";
    const CurvePoints all = sorted();
    const auto sharesHeight = [](const auto& a, const auto& b) { return a[0] == b[0]; };
    return std::ranges::adjacent_find(all, sharesHeight) == all.end()
               ? ""
               : R"(two of the curve's "points" have the same height in)";
  }

  HeightCurve curve() const {
    const CurvePoints all = sorted();
    HeightCurve result;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::size_t before = std::max<std::size_t>(i, 1) - 1;
      const std::size_t after = std::min(i, all.size() - 2);
      const auto widthOf = [&](std::size_t chord) { return all[chord + 1][0] - all[chord][0]; };
      const auto slopeOf = [&](std::size_t chord) { return (all[chord + 1][1] - all[chord][1]) / widthOf(chord); };
      const double first = widthOf(before) + 2 * widthOf(after);
      const double second = 2 * widthOf(before) + widthOf(after);
      const bool turns = slopeOf(before) * slopeOf(after) <= 0;
      const double slope = turns ? 0 : (first + second) / (first / slopeOf(before) + second / slopeOf(after));
      result.knots.push_back({all[i][0], all[i][1], slope, slope});
    }
    return result;
  }
  bool operator==(const Curve&) const = default;
};

#endif
