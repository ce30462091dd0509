#include "app/render/headless_context.hpp"

#include "app/render/gl.hpp"
//
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <vector>

namespace heightstack {
namespace {

template <class Function>
Function extension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Ranks a device, lowest first: CUDA's first GPU, other CUDA GPUs, any other GPU, and then software.
int rankOf(EGLDeviceEXT device) {
  const char* text = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, EGL_EXTENSIONS);
  const std::string_view extensions = text ? text : "";
  if (extensions.contains("EGL_MESA_device_software")) return 3;
  if (!extensions.contains("EGL_NV_device_cuda")) return 2;
  EGLAttrib cudaDevice = -1;
  extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(device, EGL_CUDA_DEVICE_NV, &cudaDevice);
  return cudaDevice == 0 ? 0 : 1;
}

std::vector<EGLDeviceEXT> devicesBestFirst() {
  const auto query = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  if (query == nullptr || query(static_cast<EGLint>(devices.size()), devices.data(), &count) == EGL_FALSE) return {};
  devices.resize(count);
  std::ranges::sort(devices, {}, rankOf);
  return devices;
}

bool makeContextCurrent(EGLDisplay display) {
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
  constexpr EGLint version[] = {
      EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

}  // namespace

void HeadlessContext::Terminate::operator()(void* display) const {
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display);
}

HeadlessContext::HeadlessContext() {
  const std::vector<EGLDeviceEXT> devices = devicesBestFirst();
  for (EGLDeviceEXT device : devices) {
    display_.reset(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    if (display_ && makeContextCurrent(display_.get())) {
      gl::load(eglGetProcAddress);
      return;
    }
  }
  throw GlUnavailable(
      std::string(devices.empty() ? "EGL finds no device to draw on" : "no EGL device offers OpenGL 4.5") +
      "; install the GPU's driver, or Mesa's libegl-mesa0 and libgl1-mesa-dri");
}

}  // namespace heightstack
