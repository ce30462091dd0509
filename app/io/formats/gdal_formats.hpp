// Opens the formats that only GDAL reads.
#pragma once

#include "app/io/formats.hpp"

namespace heightstack {

inline bool isDted(std::string_view head) {
  return head.starts_with("UHL1") || head.find("UHL1") == 80 || head.find("UHL1") == 160;
}
inline bool isErdas(std::string_view head) { return head.starts_with("EHFA_HEADER_TAG"); }
inline bool isBinarySurfer(std::string_view head) { return head.starts_with("DSBB") || head.starts_with("DSRB"); }
inline bool isVrt(std::string_view head) { return head.contains("<VRTDataset"); }
inline bool isNetCdf(std::string_view head) {
  return head.starts_with("CDF\x01") || head.starts_with("CDF\x02") || head.starts_with("CDF\x05") ||
         head.starts_with("\x89HDF\r\n\x1a\n");
}

inline bool isWebP(std::string_view head) { return head.starts_with("RIFF") && head.find("WEBPVP8") == 8; }
inline bool isJpeg2000(std::string_view head) { return head.find("jP  \r\n\x87\n") == 4; }

/// Returns whether a GDAL driver recognises the file. It returns false in a build without GDAL.
bool gdalIdentifies(const std::filesystem::path& path);
/// Returns whether an Esri or ENVI header lies beside a file of bare samples.
bool hasHeaderBeside(const std::filesystem::path& path);

ReaderPointer openWithGdal(Source source);

}  // namespace heightstack
