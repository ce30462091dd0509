// Files name a port that the test itself listens on, and nothing may knock at it.
#include <arpa/inet.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "tests/support/gdal_tools.hpp"

namespace heightstack::test {
namespace {

/// Counts connections on the loopback interface, and hangs up on each.
class Listener {
 public:
  Listener() : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t length = sizeof(address);
    if (socket_ < 0 || bind(socket_, generic, length) != 0 || listen(socket_, 16) != 0 ||
        getsockname(socket_, generic, &length) != 0)
      throw std::runtime_error("cannot listen");
    port_ = ntohs(address.sin_port);
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (pollfd waiting{socket_, POLLIN}; !stop.stop_requested();) {
        if (poll(&waiting, 1, 20) <= 0) continue;
        ++connections_;
        close(accept(socket_, nullptr, nullptr));
      }
      close(socket_);
    });
  }

  std::string url() const { return fmt::format("http://127.0.0.1:{}", port_); }
  int takeCount() { return connections_.exchange(0); }

 private:
  int socket_;
  int port_ = 0;
  std::atomic<int> connections_ = 0;
  std::jthread thread_;
};

std::string vrtOver(const std::string& source, const std::string& srs = "") {
  return fmt::format(
      R"(<VRTDataset rasterXSize="2" rasterYSize="2">{}<GeoTransform>0,1,0,2,0,-1</GeoTransform><VRTRasterBand dataType="Float32" band="1">)"
      R"(<SimpleSource><SourceFilename>{}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
      srs, source);
}

using NetworkTest = GdalTest;

TEST_F(NetworkTest, NoFileOpensAnAddress) {
  Listener listener;
  const std::string url = listener.url();
  const std::string escaped = "http%3A%2F%2F" + url.substr(7);
  for (const std::string& source :
       {"/vsicurl/" + url + "/a.tif", url + "/a.tif", "/vsicurl_streaming/" + url + "/a.tif",
        "/vsicurl?url=" + escaped + "%2Fa.tif", "/vsizip//vsicurl/" + url + "/a.zip/a.tif",
        "NETCDF:\"" + url + "/a.nc\":z", "/vsiwebhdfs/" + url + "/webhdfs/v1/a.tif"}) {
    SCOPED_TRACE(source);
    writeText(scratch / "inner.vrt", vrtOver(source));
    writeText(scratch / "outer.vrt", vrtOver("inner.vrt"));
    shell("no_proxy=127.0.0.1 gdalinfo -checksum outer.vrt || true");
    EXPECT_GT(listener.takeCount(), 0) << "GDAL left to itself does connect";

    EXPECT_THAT(heightstack("info inner.vrt").err, testing::HasSubstr("network address"));
    EXPECT_EQ(heightstack("build outer.vrt -o out.tif").status, 1);
    EXPECT_EQ(listener.takeCount(), 0);
  }

  writeGrid("t.tif", {{2, 2}, {0, 2}, 1, ""}, [](Point /*place*/) { return 5; });
  writeText(scratch / "t.tif.ovr", vrtOver("/vsicurl/" + url + "/a.tif"));
  writeText(scratch / "t.tif.msk", vrtOver("/vsicurl/" + url + "/a.tif"));
  writeText(scratch / "srs.vrt", vrtOver("t.tif", "<SRS>" + url + "/crs</SRS>"));
  writeText(scratch / "t.asc", "ncols 1 nrows 1 xllcorner 0 yllcorner 0 cellsize 1 5");
  writeText(scratch / "t.prj", url + "/crs");
  for (const char* input : {"t.tif", "srs.vrt", "t.asc"}) heightstack(std::string("info ") + input);
  EXPECT_EQ(listener.takeCount(), 0);
}

}  // namespace
}  // namespace heightstack::test
