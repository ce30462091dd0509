#ifndef HEIGHTSTACK_KERNELS

struct Breach {
  static constexpr std::string_view name = "breach";
  static constexpr std::string_view help = "Cuts outlets through the dams of hollows";
  static constexpr double work = routingOctaves;
  std::optional<double> maxDepth;
  std::optional<double> seaLevel;

  static constexpr auto settings() {
    return std::tuple{
        Setting(&Breach::maxDepth, {"max_depth", "The deepest cut; unset, there is no limit", quantities::rise}),
        Setting(&Breach::seaLevel, seaLevelInfo)};
  }
  WholeMaps transform(const WholeGround& ground, const ComputeContext& context) const {
    return {drainPits(ground, maxDepth.value_or(HeightRange::infinity), seaLevel, context)};
  }
  bool operator==(const Breach&) const = default;
};

#endif
