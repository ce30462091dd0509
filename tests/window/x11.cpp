#include "tests/window/x11.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <algorithm>
#include <array>
#include <memory>

namespace heightstack::test {

using Connection = std::unique_ptr<Display, int (*)(Display*)>;

std::vector<unsigned long> pixelsOf(unsigned long window, Rect part) {
  const Connection connection(XOpenDisplay(nullptr), XCloseDisplay);
  const auto [width, height] = part.size();
  XImage* image = XGetImage(connection.get(), window, part.left, part.top, width, height, AllPlanes, ZPixmap);
  std::vector<unsigned long> pixels;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) pixels.push_back(XGetPixel(image, x, y));
  }
  XDestroyImage(image);
  return pixels;
}

// The source's side of the XDND protocol, version 5.
bool dropOnWindow(unsigned long window, const std::filesystem::path& path, const std::function<void()>& pump) {
  const Connection connection(XOpenDisplay(nullptr), XCloseDisplay);
  Display* display = connection.get();
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const Window source = XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  const auto send = [&](const char* message, const std::array<unsigned long, 5>& words) {
    XEvent event{.xclient = {.type = ClientMessage, .window = window, .message_type = atom(message), .format = 32}};
    std::ranges::copy(words, event.xclient.data.l);
    XSendEvent(display, window, False, NoEventMask, &event);
  };

  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  send("XdndEnter", {source, 5UL << 24, atom("text/uri-list")});
  send("XdndPosition", {source, 0, 600UL << 16 | 400, CurrentTime, atom("XdndActionCopy")});
  send("XdndDrop", {source, 0, CurrentTime});

  const std::string uri = "file://" + path.string() + "\r\n";
  for (int attempt = 0; attempt < 500; ++attempt) {
    XSync(display, False);
    pump();
    for (XEvent event; XPending(display) > 0;) {
      XNextEvent(display, &event);
      if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished")) return true;
      if (event.type != SelectionRequest) continue;
      const XSelectionRequestEvent& asked = event.xselectionrequest;
      XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                      reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
      XEvent answer{.xselection = {SelectionNotify, 0, True, display, asked.requestor, asked.selection, asked.target,
                                   asked.property, asked.time}};
      XSendEvent(display, asked.requestor, False, NoEventMask, &answer);
    }
  }
  return false;
}

}  // namespace heightstack::test
