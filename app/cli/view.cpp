#include "app/cli/commands.hpp"
#include "app/support/system.hpp"
#include "app/ui/window.hpp"

namespace heightstack {

void runView(const Options& options) {
  Inputs inputs = options.inputs;
  if (inputs.paths.empty()) inputs.paths = {sampleFolder() / "stack.toml"};
  try {
    Window(inputs, options.resources).run();
  } catch (const GlUnavailable& reason) {
    throw GlUnavailable(std::string(reason.what()) + "; `heightstack render` and `heightstack build` need no display");
  }
}

}  // namespace heightstack
