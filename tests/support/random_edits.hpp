// Layers and edits of every kind, from a seed.
#pragma once

#include <random>

#include "app/stack/document.hpp"
#include "tests/support/files.hpp"

namespace heightstack::test {

class RandomEdits {
 public:
  /// Writes the files that its layers draw on.
  RandomEdits(const Scratch& scratch, unsigned seed, bool hasWater = false);

  /// Makes about half of the later edits those of shapes, outlines, paint and scatter.
  void includeDrawing() { draws_ = true; }

  Stack stack();
  void edit(Document& document);
  /// Adds a material, or changes one, or moves it.
  void editMaterials(Document& document);

 private:
  std::size_t below(std::size_t end) { return random_() % end; }
  double between(double low, double high) { return low + (high - low) * static_cast<double>(below(100'000)) / 100'000; }
  LayerSettings layer();
  AnyFilter filter();
  void change(LayerSettings& layer);
  void changeMasks(Masks& masks);
  static void dropBrokenMasks(Stack& stack);
  ShapePoints points();
  LayerSettings drawnLayer();
  void paintOn(Paint& paint, bool isMask);
  void draw(LayerSettings& layer);

  std::mt19937 random_;
  bool hasWater_;  ///< Whether most filters and masks are those of water and erosion, which are slow.
  bool draws_ = false;
  std::vector<fs::path> files_;
};

}  // namespace heightstack::test
