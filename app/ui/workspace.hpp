// What the window has open: a stack that panels edit, and the terrain and vertices that follow it.
#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/inputs.hpp"
#include "app/render/vertex_buffer.hpp"
#include "app/terrain/terrain.hpp"

namespace heightstack {

/// Slow work runs on other threads, and a failure leaves what was open as it was. It needs a current GL context.
class Workspace {
 public:
  /// Starts to open the inputs.
  Workspace(Inputs inputs, Resources resources);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// Opens other files with the same options, in place of any that are still loading.
  void open(std::vector<std::filesystem::path> paths);
  void cancelLoading();

  struct Changes {
    bool opened = false;  ///< Another terrain has its first whole set of vertices.
    bool vertices = false;
  };
  /// Brings the terrain a step nearer the stack, within a frame's time.
  Changes advance();

  /// Whether advance() has more to do.
  bool isBusy() const;
  /// From 0 to 1, while files load.
  std::optional<float> loadingProgress() const;
  bool isChangingLayout() const { return relaying_.valid(); }

  /// What panels may show of the terrain, which itself belongs to another thread while its layout changes.
  struct Facts {
    std::vector<std::filesystem::path> paths;
    Plan plan;
    std::string processor;
    Device device = Device::cpu;
    std::string fallbackReason;
    std::vector<std::string> notes;
    Layout layout = Layout::table;
    std::size_t bytesRead = 0;
    std::size_t bytesResident = 0;
  };

  Stack& stack() { return stack_; }
  const Facts& facts() const { return facts_; }
  /// Null until something is open and built.
  const VertexBuffer* vertices() const { return justOpened_ ? nullptr : vertices_.get(); }

  const std::string& error() const { return error_; }
  void setError(std::string message) { error_ = std::move(message); }

 private:
  void startRequested();
  void startLoading();
  void finishLoading();
  void finishRelaying();
  void followStack();
  void noteUpdate();
  void close();

  Inputs inputs_;
  Resources resources_;
  Stack stack_;
  Facts facts_;
  std::string error_;
  std::unique_ptr<Terrain> terrain_;
  std::unique_ptr<VertexBuffer> vertices_;
  bool justOpened_ = false;

  std::vector<std::filesystem::path> requested_;  ///< To be opened once a cancelled load has stopped.
  std::unique_ptr<Progress> progress_;
  std::future<std::unique_ptr<Terrain>> loading_;
  std::future<void> relaying_;
};

}  // namespace heightstack
