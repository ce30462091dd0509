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
  glm::vec3 colour{0};  ///< The layer's colour, in sRGB.

  bool isNested = false;  ///< It lies in a group that is one stratum, and so has none of its own.

  bool operator==(const LayerKey&) const = default;
};

/// These return the keys of the layers and of the materials in use, bottom first. No two have one name.
std::vector<LayerKey> keysOf(const Terrain& terrain);
std::vector<LayerKey> materialKeysOf(const Terrain& terrain);
/// Returns the named layer, or the top layer if none has that name. `keys` must not be empty.
std::size_t layerNamed(const std::vector<LayerKey>& keys, const std::string& name);

class LayerView {
 public:
  /// Call this before follow(), if there are any.
  void setMaterials(std::vector<LayerKey> materials) { materials_ = std::move(materials); }
  /// Builds what the style needs, and rebuilds what changes to the vertices have touched. `composite` is the one that
  /// the vertices were built from, and nothing is done until they are built. Returns whether anything changed.
  bool follow(Composite& composite, const std::vector<LayerKey>& keys, const VertexBuffer& vertices,
              const RenderStyle& style, std::chrono::milliseconds limit = std::chrono::hours(1));
  /// Returns whether follow() ran out of time.
  bool isStale() const { return map_ && map_->isStale(); }
  bool follows(const VertexBuffer& vertices) const { return revision_.buffer == vertices.revision().buffer; }

  const std::vector<LayerKey>& keys() const { return keys_; }
  const std::vector<LayerKey>& materials() const { return materials_; }
  /// Takes the number of a layer, or of a material after them.
  const LayerKey& keyOf(std::size_t layer) const {
    return layer < keys_.size() ? keys_[layer] : materials_[layer - keys_.size()];
  }
  /// Returns the keys' colours, for shaders.
  GLuint palette() const { return palette_.name(); }
  /// Returns the strata, or null if there are fewer than two layers.
  const Strata* strata() const { return strata_.get(); }
  /// Returns the map, or null unless the style needs one and it is ready.
  const LayerMap* map() const { return map_ && map_->isWhole() ? map_.get() : nullptr; }
  /// Returns the heights at even steps over the plotted part of the cut. The profile is empty if there is no cut.
  const Transect& profile() const { return profile_; }
  /// Returns the profile with the ground beneath each erosion lowered to what that left of it.
  const Transect& cutStrata() const { return cutStrata_; }

 private:
  void takeKeys(const std::vector<LayerKey>& keys, const Grid& grid);
  bool followMap(Composite& composite, const RenderStyle& style, Rect changed, std::chrono::milliseconds limit);
  void sampleProfile(Composite& composite);

  VertexBuffer::Revision revision_;
  std::vector<LayerKey> keys_;
  std::vector<LayerKey> materials_;
  gl::Object palette_;
  std::unique_ptr<Strata> strata_;
  std::unique_ptr<LayerMap> map_;
  std::optional<Cut> cut_;
  Transect profile_;
  Transect cutStrata_;
};

}  // namespace heightstack
