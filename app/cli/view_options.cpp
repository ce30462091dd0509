#include "app/cli/view_options.hpp"

#include "app/cli/values.hpp"

namespace heightstack {
namespace {

/// "none" takes back what a stack file's view has set.
template <class Parse>
auto unlessNone(const std::string& text, const Parse& parse) {
  return lowerCase(text) == "none" ? std::nullopt : std::optional(parse(text));
}

double parseInterval(const std::string& text) {
  return lowerCase(text) == "auto" ? automaticInterval : parsePositive(text);
}
double parseCatchment(const std::string& text) {
  return text.empty() || lowerCase(text) == "auto" ? automaticCatchment : parseArea(text);
}

void colourBy(RenderStyle& style, Colouring colouring, const std::string& layer) {
  style.colouring = colouring;
  style.mappedLayer = layer;
}

}  // namespace

std::vector<ViewOption> viewOptions() {
  using View = ViewSettings&;
  using Typed = const std::string&;
  return {
      {"--image-size", "WxH", "In pixels (1920x1080)", [](View v, Typed t) { v.imageSize = parseSize(t); }, true},
      {"--frames", "N", "A turntable: OUT_0000.png and on", [](View v, Typed t) { v.frames = parseCount(t, 1); }, true},
      {"--camera", "AZIMUTH,ELEVATION|top", "Where the camera stands",
       [](View v, Typed t) { v.camera = parseDirection(t); }},
      {"--sun", "AZIMUTH,ELEVATION", "Where the sun stands", [](View v, Typed t) { v.style.sun = parseDirection(t); }},
      {"--exaggeration", "X", "Stretches heights in the picture",
       [](View v, Typed t) { v.style.exaggeration = parsePositive(t); }},
      {"--color", choicesOf(colouringNames), "What the ground's colour shows",
       [](View v, Typed t) {
         const Colouring colouring = parseName(t, colouringNames);
         if (colouring != v.style.colouring) colourBy(v.style, colouring, "");
       }},
      {"--ramp", choicesOf(rampNames), "The colours of heights; safe suits colour blindness",
       [](View v, Typed t) {
         v.style.ramp = parseName(t, rampNames);
         if (v.style.colouring == Colouring::materials) v.style.colouring = Colouring::height;
       }},
      {"--thickness", "LAYER", "Colour the ground by this layer's thickness",
       [](View v, Typed t) { colourBy(v.style, Colouring::thickness, t); }},
      {"--mask", "LAYER", "Colour the ground by this layer's weight",
       [](View v, Typed t) { colourBy(v.style, Colouring::mask, t); }},
      {"--drape", "PICTURE|none", "Lay a picture over the whole terrain",
       [](View v, Typed t) { v.drape = t == "none" ? "" : t; }},
      {"--contours", "METRES|auto|none", "Draw contour lines this far apart",
       [](View v, Typed t) { v.style.contours = unlessNone(t, parseInterval); }},
      {"--water", "METRES|none", "Flood the terrain to this height",
       [](View v, Typed t) { v.style.water = unlessNone(t, parseHeight); }},
      {"--rivers", "[SQUARE_METRES|none]", "Draw lakes, and rivers from where this much ground drains",
       [](View v, Typed t) { v.style.rivers = unlessNone(t, parseCatchment); }},
      {"--section", "X0,Y0,X1,Y1|none", "Cut the block open, in metres from the south-west sample",
       [](View v, Typed t) { v.style.section = unlessNone(t, parseSection); }},
      {"--wireframe", "", "Show the triangles that are drawn", [](View v, Typed) { v.style.wireframe = true; }},
      {"--no-shadows", "", "Leave out cast shadows and ambient occlusion",
       [](View v, Typed) { v.style.shadows = false; }},
      {"--no-annotations", "", "Leave out the legend, scale bar, north arrow and plot",
       [](View v, Typed) { v.style.annotations = false; }},
  };
}

}  // namespace heightstack
