// What a picture shows of the layers that made its vertices: strata, a map, and a section's profile.
#pragma once

#include <chrono>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/render/layer_map.hpp"
#include "app/render/strata.hpp"
#include "app/render/transect.hpp"
#include "app/render/vertex_buffer.hpp"
#include "app/terrain/terrain.hpp"

namespace heightstack {

struct LayerKey {
  std::string name;
  glm::vec3 colour{0};  ///< sRGB.

  bool operator==(const LayerKey&) const = default;
};

/// Of the layers in use, bottom first.
std::vector<LayerKey> keysOf(const Terrain& terrain);
/// Or else the top one. There must be one.
std::size_t layerNamed(const std::vector<LayerKey>& keys, const std::string& name);

class LayerView {
 public:
  /// Makes what the look needs, and makes again what the vertices' changes have touched. `composite` is the one that
  /// they were built from, and it waits until they are. Says whether anything changed.
  bool follow(Composite& composite, const std::vector<LayerKey>& keys, const VertexBuffer& vertices,
              const RenderStyle& style, std::chrono::milliseconds limit = std::chrono::hours(1));
  /// Whether follow() ran out of time.
  bool isStale() const { return map_ && map_->isStale(); }
  bool follows(const VertexBuffer& vertices) const { return revision_.buffer == vertices.revision().buffer; }

  const std::vector<LayerKey>& keys() const { return keys_; }
  /// The keys' colours, for shaders.
  GLuint palette() const { return palette_.name(); }
  /// Null with fewer than two layers.
  const Strata* strata() const { return strata_.get(); }
  /// Null unless the look needs one and it is ready.
  const LayerMap* map() const { return map_ && map_->isWhole() ? map_.get() : nullptr; }
  /// At even steps over the plotted part of the cut. It is empty without one.
  const Transect& profile() const { return profile_; }

 private:
  void takeKeys(const std::vector<LayerKey>& keys, const Grid& grid);
  bool followMap(Composite& composite, const RenderStyle& style, Rect changed, std::chrono::milliseconds limit);
  void sampleProfile(Composite& composite);

  VertexBuffer::Revision revision_;
  std::vector<LayerKey> keys_;
  gl::Object palette_;
  std::unique_ptr<Strata> strata_;
  std::unique_ptr<LayerMap> map_;
  std::optional<Cut> cut_;
  Transect profile_;
};

}  // namespace heightstack
