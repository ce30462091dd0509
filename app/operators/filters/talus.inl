#ifndef HEIGHTSTACK_KERNELS

struct Talus {
  static constexpr std::string_view name = "talus";
  static constexpr std::string_view help = "Lets steep slopes collapse into scree";
  static constexpr double work = 250;
  static constexpr bool movesSoil = true;
  double angle = 35;

  static constexpr auto settings() {
    return std::tuple{Setting(&Talus::angle, {"angle", "The steepest slope that stands", {1, 89, "°"}})};
  }
  WholeMaps transform(const WholeGround& ground, const ComputeContext& context) const {
    return {collapseSlopes(ground, angle, context)};
  }
  bool operator==(const Talus&) const = default;
};

#endif
