#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "kernels/backend.hpp"

namespace heightstack {

/// The move-only owner of uninitialised values in a back end's memory.
template <class Value>
class Buffer {
  static_assert(std::is_trivially_copyable_v<Value>);

 public:
  Buffer() = default;
  Buffer(Backend& backend, std::size_t count)
      : memory_(count > 0 ? backend.allocate(count * sizeof(Value)) : nullptr, Release{&backend}), count_(count) {}

  static Buffer uploaded(Backend& backend, std::span<const Value> values) {
    Buffer buffer(backend, values.size());
    backend.copy(std::as_bytes(values), buffer.memory_.get());
    return buffer;
  }

  std::vector<Value> downloaded() const {
    std::vector<Value> values(size());
    if (memory_)
      memory_.get_deleter().backend->copy(std::as_bytes(span()), reinterpret_cast<std::byte*>(values.data()));
    return values;
  }

  Value* data() const { return reinterpret_cast<Value*>(memory_.get()); }
  std::size_t size() const { return memory_ ? count_ : 0; }
  std::span<Value> span() const { return {data(), size()}; }

 private:
  struct Release {
    Backend* backend;
    void operator()(std::byte* memory) const noexcept { backend->release(memory); }
  };

  std::unique_ptr<std::byte, Release> memory_;
  std::size_t count_ = 0;
};

}  // namespace heightstack
