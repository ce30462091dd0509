#ifndef HEIGHTSTACK_KERNELS

struct FillPits {
  static constexpr std::string_view name = "fill-pits";
  static constexpr std::string_view help = "Fills hollows until they drain";
  static constexpr double work = routingOctaves;
  std::optional<double> seaLevel;

  static constexpr auto settings() { return std::tuple{Setting(&FillPits::seaLevel, seaLevelInfo)}; }
  WholeMaps transform(const WholeGround& ground, const ComputeContext& context) const {
    return {drainPits(ground, 0, seaLevel, context)};
  }
  bool operator==(const FillPits&) const = default;
};

#endif
