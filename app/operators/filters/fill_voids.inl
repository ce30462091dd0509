#ifndef HEIGHTSTACK_KERNELS

struct FillVoids {
  static constexpr std::string_view name = "fill-voids";
  static constexpr std::string_view help = "Closes holes in the data";

  static constexpr auto settings() { return std::tuple{}; }
  static WholeMaps transform(const WholeGround& ground, const ComputeContext& /*context*/) {
    fillVoids(ground.heights);
    return {ground.heights};
  }
  bool operator==(const FillVoids&) const = default;
};

#endif
