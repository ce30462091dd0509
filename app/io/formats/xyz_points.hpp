// Parses the lines of an XYZ file.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "app/io/formats/tokenizer.hpp"

namespace heightstack {

struct XyzPoint {
  double x;
  double y;
  float z;
};

/// Fields are parted by white space, commas or semicolons. A header line may name the columns, in any order.
class XyzParser {
 public:
  /// Throws NotAHeightmap if the text does not start as a list of points.
  XyzParser(const std::filesystem::path& path, ByteStream stream);

  /// Returns nothing at the end of the text. Throws FileError for a line that is no point.
  std::optional<XyzPoint> next();
  /// Throws FileError that names the line of the last point.
  [[noreturn]] void fail(const std::string& cause) const { lines_.fail(cause); }

 private:
  Tokenizer lines_;
  bool commasSeparate_ = false;
  std::array<std::size_t, 3> columns_{0, 1, 2};
  std::vector<std::string_view> fields_;
};

/// Returns the number of fields on a line if all are numbers, and otherwise 0.
std::size_t countOfNumbersIn(std::string_view line);

}  // namespace heightstack
