#ifndef HEIGHTSTACK_KERNELS

struct Blur {
  static constexpr std::string_view name = "blur";
  static constexpr std::string_view help = "Smooths the ground";
  double radius = 20;

  static constexpr auto settings() {
    return std::tuple{
        Setting(&Blur::radius, {"radius", "The standard deviation of the Gaussian", quantities::distance})};
  }
  Size halo(const Grid& grid) const { return Gaussian::ofMetres(radius, grid).halo(); }
  bool operator==(const Blur&) const = default;
};

#else

inline void run(const Blur& blur, const OperatorJob& job, Launcher& launcher) {
  runGaussian(Gaussian::ofMetres(blur.radius, job.grid), job.grid.size, {job.ground, job.target}, launcher);
}

#endif
