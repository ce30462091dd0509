// The profile of every layer along a section, in metres.
#pragma once

#include "app/render/canvas.hpp"
#include "app/render/layer_view.hpp"
#include "app/shapes/courses.hpp"

namespace heightstack {

/// Fills what remains of each layer with its colour, and draws the ground after each layer as a line.
Canvas plotSection(const LayerView& layers, const Cut& cut, Rect place, double textSize);

/// Plots the section along a shape's course: the ground beneath it, and its bed in `colour`.
Canvas plotCourse(const Course& course, glm::vec3 colour, Rect place, double textSize);

}  // namespace heightstack
