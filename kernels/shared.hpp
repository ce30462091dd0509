#pragma once

#include <memory>
#include <utility>

namespace heightstack {

/// An unchanging value, or none. Copies share it, so they cost little to hold and to compare.
template <class Value>
class Shared {
 public:
  Shared() = default;
  explicit Shared(Value value) : value_(std::make_shared<const Value>(std::move(value))) {}

  explicit operator bool() const { return value_ != nullptr; }
  const Value& operator*() const { return *value_; }
  const Value* operator->() const { return value_.get(); }
  const std::shared_ptr<const Value>& pointer() const { return value_; }
  /// Compares values.
  bool operator==(const Shared& other) const {
    return value_ == other.value_ || (value_ && other.value_ && *value_ == *other.value_);
  }

 private:
  std::shared_ptr<const Value> value_;
};

}  // namespace heightstack
