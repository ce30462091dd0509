#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/support/input_file.hpp"

namespace heightstack {

/// The words of a text raster, between white space of any kind.
class Tokenizer {
 public:
  /// With `comments`, from `#` to the end of a line is one.
  Tokenizer(InputFile& file, bool comments);
  /// Reads a stream from its start. Errors name `path`.
  Tokenizer(std::filesystem::path path, ByteStream stream, bool comments);

  /// Empty at the end of the file. It holds until the next call.
  std::string_view next();
  /// Like next(), but the token runs to the end of its line. Blank lines are skipped.
  std::string_view nextLine();
  /// Makes next() give its last word again.
  void unread() { at_ = wordStart_; }
  /// Where in the file the last word ended.
  std::uint64_t position() const { return consumed_ + at_; }

  /// A decimal comma does as well as a point, and words such as "null" are NaN. Throws FileError with the word's line.
  template <class Number>
  Number numberIn(std::string_view word) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  bool refill(std::size_t keepFrom);
  template <class Predicate>
  std::string_view nextUntil(const Predicate& endsToken);

  std::filesystem::path path_;
  ByteStream stream_;
  bool comments_;
  std::string text_;
  std::size_t at_ = 0;
  std::size_t wordStart_ = 0;
  std::uint64_t consumed_ = 0;
  std::uint64_t linesConsumed_ = 0;
};

}  // namespace heightstack
