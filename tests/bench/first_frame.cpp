// Opens the window on the sample, and prints the seconds until a frame with its terrain is on the screen.
#include <fmt/core.h>

#include <chrono>

#include "app/support/system.hpp"
#include "app/ui/window.hpp"

int main(int argc, char** argv) {
  using namespace heightstack;
  const auto start = std::chrono::steady_clock::now();
  Window window({.paths = {argc > 1 ? argv[1] : sampleFolder() / "stack.toml"}}, {});
  for (window.frame(); window.workspace().vertices() == nullptr && window.isBusy(); window.frame())
    Platform::waitForEvents(1.0 / 60);
  glFinish();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  fmt::print("{:.2f} s to the first frame, on {}\n{}", taken.count(), gl::rendererName(), window.workspace().error());
}
