// The formats that only GDAL reads.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

inline bool isDted(std::string_view head) {
  return head.starts_with("UHL1") || head.find("UHL1") == 80 || head.find("UHL1") == 160;
}
inline bool isErdas(std::string_view head) { return head.starts_with("EHFA_HEADER_TAG"); }
inline bool isBinarySurfer(std::string_view head) { return head.starts_with("DSBB") || head.starts_with("DSRB"); }
inline bool isVrt(std::string_view head) { return head.find("<VRTDataset") != std::string_view::npos; }
inline bool isNetCdf(std::string_view head) {
  return head.starts_with("CDF\x01") || head.starts_with("CDF\x02") || head.starts_with("\x89HDF\r\n\x1a\n");
}

ReaderPointer openWithGdal(Source source);

}  // namespace heightstack
