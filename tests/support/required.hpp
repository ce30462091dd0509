#pragma once

#include <optional>
#include <stdexcept>

namespace heightstack::test {

/// Fails the test if there is no value. The linter takes value() for an oversight.
template <class Value>
Value required(const std::optional<Value>& found) {
  if (!found) throw std::runtime_error("a value that the test requires is missing");
  return *found;
}

}  // namespace heightstack::test
