#ifndef HEIGHTSTACK_KERNELS

/// Treads lie at the multiples of the step, and risers half way between them, so the mean height is kept.
struct Terrace {
  static constexpr std::string_view name = "terrace";
  static constexpr std::string_view help = "Cuts slopes into steps";
  double step = 20;
  double sharpness = 0.6;

  static constexpr auto settings() {
    return std::tuple{
        Setting(&Terrace::step, {"step", "The height from one tread to the next", {1e-4, maxMetres, "m", {}, true}}),
        Setting(&Terrace::sharpness, {"sharpness", "The share of each step that is level", quantities::share})};
  }
  HeightCurve curve() const {
    const double half = sharpness * step / 2;
    // With no treads a riser has the ground's own slope, and the filter changes nothing.
    const double slope = 1 - sharpness;
    return {{{half, 0, 0, slope}, {step - half, step, slope, 0}}, step};
  }
  bool operator==(const Terrace&) const = default;
};

#endif
