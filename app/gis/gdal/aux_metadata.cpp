#include "app/gis/gdal/aux_metadata.hpp"

#include <cpl_minixml.h>

#include <cmath>

#include "app/gis/gdal/crs.hpp"
#include "app/support/errors.hpp"

namespace heightstack::gdal {

AuxMetadata readAuxMetadata(const std::filesystem::path& auxXml) {
  const CPLXMLTreeCloser tree(CPLParseXMLFile(absolute(auxXml).string().c_str()));
  const CPLXMLNode* root = tree ? CPLGetXMLNode(tree.get(), "=PAMDataset") : nullptr;
  if (root == nullptr) throw FileError(auxXml, "it is not valid XML of GDAL's; correct it, or remove it");
  AuxMetadata aux;
  if (const CPLStringList terms(CSLTokenizeString2(CPLGetXMLValue(root, "GeoTransform", ""), ",", 0));
      terms.size() == 6) {
    Affine transform;
    for (int i = 0; i < 6; ++i) transform.terms[i] = CPLAtof(terms[i]);
    if (transform != Affine{}) aux.transform = transform;
  }
  try {
    if (const char* text = CPLGetXMLValue(root, "SRS", ""); *text != 0) aux.crs = crsFrom(text);
  } catch (const std::invalid_argument& reason) {
    throw FileError(auxXml, std::string(reason.what()) + "; correct the file, or remove it");
  }
  if (const char* text = CPLGetXMLValue(root, "PAMRasterBand.NoDataValue", nullptr)) aux.nodata = CPLAtofM(text);
  if (aux.nodata && std::isnan(*aux.nodata)) aux.nodata.reset();
  aux.scale = CPLAtofM(CPLGetXMLValue(root, "PAMRasterBand.Scale", "1"));
  aux.offset = CPLAtofM(CPLGetXMLValue(root, "PAMRasterBand.Offset", "0"));
  aux.unit = CPLGetXMLValue(root, "PAMRasterBand.UnitType", "");
  return aux;
}

}  // namespace heightstack::gdal
