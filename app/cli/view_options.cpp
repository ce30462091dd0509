#include "app/cli/view_options.hpp"

#include "app/cli/values.hpp"

namespace heightstack {

std::vector<ViewOption> optionsFor(ViewSettings& view) {
  using Typed = const std::string&;
  RenderStyle& style = view.style;
  return {
      {"--camera", "AZIMUTH,ELEVATION|top", "Where the camera stands",
       [&view](Typed t) { view.camera = parseDirection(t); }},
      {"--sun", "AZIMUTH,ELEVATION", "Where the sun stands", [&style](Typed t) { style.sun = parseDirection(t); }},
      {"--exaggeration", "X", "Stretches heights in the picture",
       [&style](Typed t) { style.exaggeration = parsePositive(t); }},
      {"--color", choicesOf(colouringNames), "What the ground's colour shows",
       [&style](Typed t) { style.colouring = parseName(t, colouringNames); }},
      {"--ramp", choicesOf(rampNames), "The colours of heights; safe suits colour blindness",
       [&style](Typed t) { style.ramp = parseName(t, rampNames); }},
      {"--thickness", "LAYER", "Colour the ground by this layer's thickness",
       [&style](Typed t) {
         style.colouring = Colouring::thickness;
         style.mappedLayer = t;
       }},
      {"--mask", "LAYER", "Colour the ground by this layer's weight",
       [&style](Typed t) {
         style.colouring = Colouring::mask;
         style.mappedLayer = t;
       }},
      {"--drape", "PICTURE", "Lay a picture over the whole terrain", [&view](Typed t) { view.drape = t; }},
      {"--contours", "METRES|auto", "Draw contour lines this far apart",
       [&style](Typed t) { style.contours = lowerCase(t) == "auto" ? automaticInterval : parsePositive(t); }},
      {"--water", "METRES", "Flood the terrain to this height", [&style](Typed t) { style.water = parseHeight(t); }},
      {"--rivers", "[SQUARE_METRES]", "Draw lakes, and rivers from where this much ground drains",
       [&style](Typed t) { style.rivers = t.empty() || lowerCase(t) == "auto" ? automaticCatchment : parseArea(t); }},
      {"--section", "X0,Y0,X1,Y1", "Cut the block open, in metres from the south-west sample",
       [&style](Typed t) { style.section = parseSection(t); }},
      {"--wireframe", "", "Show the triangles that are drawn", [&style](Typed) { style.wireframe = true; }},
      {"--no-shadows", "", "Leave out cast shadows and ambient occlusion", [&style](Typed) { style.shadows = false; }},
      {"--no-annotations", "", "Leave out the legend, scale bar, north arrow and plot",
       [&style](Typed) { style.annotations = false; }},
  };
}

}  // namespace heightstack
