#pragma once

#include <memory>

namespace heightstack {

/// An OpenGL context that needs no display, current on this thread for as long as it lives.
class HeadlessContext {
 public:
  /// Takes the GPU that CUDA uses, or else any other, or else software. Throws GlUnavailable with the reason.
  HeadlessContext();

 private:
  struct Terminate {
    void operator()(void* display) const;
  };

  std::unique_ptr<void, Terminate> display_;  ///< Ending it ends the context.
};

}  // namespace heightstack
