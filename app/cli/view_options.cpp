#include "app/cli/view_options.hpp"

#include "app/cli/values.hpp"

namespace heightstack {

std::vector<ViewOption> optionsFor(ViewSettings& view) {
  using Typed = const std::string&;
  Look& look = view.look;
  return {
      {"--camera", "AZIMUTH,ELEVATION|top", "Where the camera stands",
       [&view](Typed t) { view.camera = parseDirection(t); }},
      {"--sun", "AZIMUTH,ELEVATION", "Where the sun stands", [&look](Typed t) { look.sun = parseDirection(t); }},
      {"--exaggeration", "X", "Stretches heights in the picture",
       [&look](Typed t) { look.exaggeration = parsePositive(t); }},
      {"--color", choicesOf(colouringNames), "What the ground's colour shows",
       [&look](Typed t) { look.colouring = parseName(t, colouringNames); }},
      {"--ramp", choicesOf(rampNames), "The colours of heights; safe suits colour blindness",
       [&look](Typed t) { look.ramp = parseName(t, rampNames); }},
      {"--thickness", "LAYER", "Colour the ground by this layer's thickness",
       [&look](Typed t) {
         look.colouring = Colouring::thickness;
         look.thicknessOf = t;
       }},
      {"--drape", "PICTURE", "Lay a picture over the whole terrain", [&view](Typed t) { view.drape = t; }},
      {"--contours", "METRES|auto", "Draw contour lines this far apart",
       [&look](Typed t) { look.contours = lowerCase(t) == "auto" ? automaticInterval : parsePositive(t); }},
      {"--water", "METRES", "Flood the terrain to this height", [&look](Typed t) { look.water = parseHeight(t); }},
      {"--section", "X0,Y0,X1,Y1", "Cut the block open, in metres from the south-west sample",
       [&look](Typed t) { look.section = parseSection(t); }},
      {"--wireframe", "", "Show the triangles that are drawn", [&look](Typed) { look.wireframe = true; }},
      {"--no-shadows", "", "Leave out cast shadows and ambient occlusion", [&look](Typed) { look.shadows = false; }},
      {"--no-annotations", "", "Leave out the legend, scale bar, north arrow and plot",
       [&look](Typed) { look.annotations = false; }},
  };
}

}  // namespace heightstack
