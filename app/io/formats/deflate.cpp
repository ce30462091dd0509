#include "app/io/formats/deflate.hpp"

#include <isa-l/igzip_lib.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <memory>
#include <stdexcept>

#include "kernels/buffer.hpp"

namespace heightstack {

std::vector<std::byte> deflate(std::span<const std::uint8_t> bytes, Deflated form) {
  const Buffer<std::uint8_t> scratch(cpuBackend(), ISAL_DEF_LVL1_DEFAULT);
  std::vector<std::byte> deflated(bytes.size() + bytes.size() / 8 + 1024);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->level_buf = scratch.data();
  stream->level_buf_size = scratch.size();
  stream->gzip_flag = form == Deflated::zlib ? IGZIP_ZLIB : IGZIP_DEFLATE;
  stream->flush = form == Deflated::part ? FULL_FLUSH : NO_FLUSH;
  stream->end_of_stream = form == Deflated::part ? 0 : 1;
  stream->next_in = const_cast<std::uint8_t*>(bytes.data());
  stream->avail_in = bytes.size();
  stream->next_out = reinterpret_cast<std::uint8_t*>(deflated.data());
  stream->avail_out = deflated.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw std::runtime_error("ISA-L could not compress a block");
  deflated.resize(stream->total_out);
  return deflated;
}

void makeInOrder(int count, const std::function<std::function<void()>(int)>& make) {
  using Finish = std::function<void()>;
  int next = 0;
  const auto deal = [&](tbb::flow_control& control) {
    if (next >= count) control.stop();
    return next++;
  };
  tbb::parallel_pipeline(
      2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
      tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, deal) &
          tbb::make_filter<int, Finish>(tbb::filter_mode::parallel, make) &
          tbb::make_filter<Finish, void>(tbb::filter_mode::serial_in_order, [](const Finish& finish) { finish(); }));
}

void takeDifferences(std::span<const std::uint8_t> bytes, std::uint8_t bias, std::uint8_t* target) {
  target[0] = bytes[0];
  for (std::size_t i = 1; i < bytes.size(); ++i) target[i] = bytes[i] - bytes[i - 1] + bias;
}

}  // namespace heightstack
