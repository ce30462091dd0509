// Parses the file names of elevation products, such as ASTER, ALOS, Copernicus, ArcticDEM and GEBCO.
#pragma once

#include <filesystem>
#include <string>

namespace heightstack {

struct ProductName {
  std::string product;  ///< The stem in lower case, less the parts that say which of the product's files it is.
  std::string model;    ///< The stem's last part if that is "dem", "dsm" or "dtm", and otherwise empty.
  /// The file is a quality layer or a preview, such as ASTER's `_num`, and holds no heights.
  bool isAuxiliary = false;
};

ProductName productNameOf(const std::filesystem::path& file);

}  // namespace heightstack
