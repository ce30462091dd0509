#ifndef HEIGHTSTACK_KERNELS

struct FillVoids {
  static constexpr std::string_view name = "fill-voids";

  static constexpr auto settings() { return std::tuple{}; }
  static void transform(const SpillableRaster& ground, const Grid& /*grid*/) { fillVoids(ground); }
  bool operator==(const FillVoids&) const = default;
};

#endif
