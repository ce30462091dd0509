#ifndef HEIGHTSTACK_KERNELS

struct Sharpen {
  static constexpr std::string_view name = "sharpen";
  static constexpr std::string_view help = "Brings out small detail";
  double radius = 20;
  double amount = 1;

  static constexpr auto settings() {
    return std::tuple{
        Setting(&Sharpen::radius, {"radius", "The size of the features that are strengthened", quantities::distance}),
        Setting(&Sharpen::amount, {"amount", "How much of their height is added again", {-100, 100}})};
  }
  Size halo(const Grid& grid) const { return Gaussian::ofMetres(radius, grid).halo(); }
  bool operator==(const Sharpen&) const = default;
};

#else

inline void run(const Sharpen& sharpen, const OperatorJob& job, Launcher& launcher) {
  runGaussian(Gaussian::ofMetres(sharpen.radius, job.grid), job.grid.size,
              {job.ground, job.target, 1, static_cast<float>(sharpen.amount)}, launcher);
}

#endif
