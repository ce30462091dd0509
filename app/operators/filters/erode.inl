#ifndef HEIGHTSTACK_KERNELS

struct Erode {
  static constexpr std::string_view name = "erode";
  static constexpr std::string_view help = "Wears valleys and gullies, and lays down fans";
  static constexpr double work = 400;
  static constexpr bool movesSoil = true;
  double strength = 0.5;
  std::optional<double> size;
  double deposition = 0.5;
  double hardness = 0;
  std::optional<double> seaLevel;
  int seed = 0;

  static constexpr auto settings() {
    return std::tuple{
        Setting(&Erode::strength, {"strength", "How long the water works", quantities::share}),
        Setting(&Erode::size,
                {"size", "The width of the largest valleys; unset, an eighth of the terrain", quantities::length}),
        Setting(&Erode::deposition,
                {"deposition", "How much is laid down as fans and valley floors", quantities::share}),
        Setting(&Erode::hardness, {"hardness", "How far hard beds stand out as cliffs and ledges", quantities::share}),
        Setting(&Erode::seaLevel, seaLevelInfo),
        Setting(&Erode::seed, {"seed", "Another number gives other valleys", quantities::seed})};
  }
  WholeMaps transform(const WholeGround& ground, const ComputeContext& context) const {
    return erode(ground, {strength, size, deposition, hardness, seaLevel, seed}, context);
  }
  bool operator==(const Erode&) const = default;
};

#endif
