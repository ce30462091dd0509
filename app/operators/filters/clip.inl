#ifndef HEIGHTSTACK_KERNELS

/// It leaves heights as they are, and its layer's mask and place make the voids.
struct Clip {
  static constexpr std::string_view name = "clip";
  static constexpr std::string_view help = "Cuts away the ground outside its mask";

  static constexpr auto settings() { return std::tuple{}; }
  static HeightCurve curve() { return {{{0, 0, 1, 1}}}; }
  bool operator==(const Clip&) const = default;
};

#endif
