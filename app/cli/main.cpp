#include <tbb/global_control.h>
#include <tbb/info.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <new>

#include "app/cli/command_line.hpp"
#include "app/cli/console.hpp"
#include "app/support/errors.hpp"
#include "app/support/output_file.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"
#include "app/support/wording.hpp"

namespace heightstack {
namespace {

void run(std::vector<std::string> arguments) {
  const std::optional<Call> call = parseCommandLine(std::move(arguments));
  if (!call) return;
  const int cores = tbb::info::default_concurrency();
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism,
                                    std::min(call->options.threads.value_or(cores), cores));
  call->command(call->options);
  if (std::fflush(stdout) != 0) throw FileError("standard output", lastSystemError());
}

int report(bool asJson, int status, const char* cause, const char* advice) {
  std::fprintf(stderr, "heightstack: %s\n%s", printable(wordedAsOptions(cause)).c_str(), advice);
  if (asJson) std::puts(textOf({{"error", cause}, {"exit_status", status}}).c_str());
  return status;
}

}  // namespace
}  // namespace heightstack

// NOLINTNEXTLINE(bugprone-exception-escape): the JSON library throws there only for a type that does not exist.
int main(int argc, char** argv) {
  using namespace heightstack;
  onInterruption([] {
    abandonOutputs();
    std::fputs("\nheightstack: interrupted; unfinished files are removed\n", stderr);
  });
  // A call that cannot be parsed is answered in JSON too.
  const bool asJson = std::count(argv + 1, argv + argc, std::string_view("--json")) > 0;
  const auto fail = [&](int status, const char* cause, const char* advice = "") {
    return report(asJson, status, cause, advice);
  };
  try {
    run({argv + 1, argv + argc});
    return 0;
  } catch (const UsageError& error) {
    return fail(2, error.what(), "See heightstack --help, or heightstack COMMAND --help.\n");
  } catch (const std::bad_alloc&) {
    return fail(1, "out of host memory; try a smaller --size or fewer --layers");
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}
