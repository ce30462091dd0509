#pragma once

#include <memory>

namespace heightstack {

/// An OpenGL context that needs no display, current on this thread for as long as it lives.
class HeadlessContext {
 public:
  /// Uses CUDA's GPU if it can, then any other GPU, and then software. Throws GlUnavailable with the reason.
  HeadlessContext();

 private:
  struct Terminate {
    void operator()(void* display) const;
  };

  std::unique_ptr<void, Terminate> display_;  ///< Terminating the display also destroys the context.
};

}  // namespace heightstack
