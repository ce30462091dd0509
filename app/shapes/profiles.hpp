// The heights of beds along lines. Each function sets the `bed` of every course that has any ground or pin, and returns
// notes on what it could not keep to.
#pragma once

#include <string>
#include <vector>

#include "app/shapes/courses.hpp"

namespace heightstack {

/// Roads follow the ground by least squares within their grade, and have one height wherever they meet.
std::vector<std::string> gradeRoads(Network& network, const Shape& shape);
/// Rivers lie under the `lowest` ground of their beds, and never rise, also where one joins another.
std::vector<std::string> gradeRivers(Network& network, const Shape& shape, std::vector<std::vector<double>> lowest);
void gradeRidges(Network& network, const Shape& shape);

}  // namespace heightstack
