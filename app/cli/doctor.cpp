#include <fmt/core.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/export/output_plan.hpp"
#include "app/gis/gis.hpp"
#include "app/io/formats.hpp"
#include "app/render/headless_context.hpp"
#include "app/render/interop.hpp"
#include "app/ui/platform.hpp"

namespace heightstack {
namespace {

struct Finding {
  std::string key;
  std::string subject;
  bool available;
  std::string detail;  ///< The thing that was found, or the reason why it is unavailable.
};

Finding attempt(const std::string& key, const std::string& subject, const std::function<std::string()>& find) {
  try {
    return {key, subject, true, find()};
  } catch (const std::exception& reason) {
    return {key, subject, false, reason.what()};
  }
}

std::string describe(const Backend& backend) {
  return fmt::format("{}, {} free", backend.description(), describeBytes(backend.freeBytes()));
}

std::string tryInterop() {
  cudaBackend();
  const gl::Object buffer = gl::makeBuffer(sizeof(float6), GL_DYNAMIC_DRAW);
  shareWithCuda({&buffer, 1})->whileMapped([](std::span<void* const> /*vertices*/) {});
  return "the kernel writes straight into OpenGL's buffers";
}

/// CUDA shares buffers with only one of GLX and EGL in a process. The window comes first, since a hybrid laptop draws
/// it on another GPU.
template <class Context>
Finding examine(const std::string& key, const std::string& subject, std::optional<Finding>& interop) {
  return attempt(key, subject, [&] {
    const Context context;
    if (!interop) interop = attempt("interop", "Interop", tryInterop);
    return gl::rendererName();
  });
}

struct HiddenWindow {
  Platform platform{false};
};

}  // namespace

void runDoctor(const Options& options) {
  std::vector<Finding> findings{{"cpu", "CPU", true, describe(cpuBackend())},
                                attempt("cuda", "CUDA", [] { return describe(cudaBackend()); })};
  std::optional<Finding> interop;
  findings.push_back(examine<HiddenWindow>("window_gl", "Window GL", interop));
  findings.push_back(examine<HeadlessContext>("headless_gl", "Headless GL", interop));
  findings.push_back(interop.value_or(Finding{"interop", "Interop", false, "there is no OpenGL context"}));
  if (interop && !interop->available) findings.back().detail += ", so vertices are copied";
  findings.push_back({"reads", "Reads", true, inputFormatNames(false)});
  const std::string needingGdal = "some GeoTIFFs, " + inputFormatNames(true);
  findings.push_back(attempt("gdal", "GDAL", [&] { return gis().version() + ", for " + needingGdal; }));
  if (!findings.back().available)
    findings.back().detail = "cannot read " + needingGdal + ", since " + findings.back().detail;
  findings.push_back({"writes", "Writes", true, exportExtensions() + " .toml"});

  Json json{{"version", HEIGHTSTACK_VERSION}};
  for (const Finding& finding : findings) {
    json[finding.key] = {{"available", finding.available}, {"detail", finding.detail}};
    if (!options.json)
      printLine(fmt::format("{:<12} {:<4} {}", finding.subject, finding.available ? "yes" : "no", finding.detail));
  }
  if (options.json) printJson(json);
}

}  // namespace heightstack
