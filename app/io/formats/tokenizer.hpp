#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/support/input_file.hpp"

namespace heightstack {

/// Splits the text of a raster into tokens at white space of any kind.
class Tokenizer {
 public:
  /// If `comments` is set, text from `#` to the end of its line is skipped.
  Tokenizer(InputFile& file, bool comments);
  /// Reads a stream from its start. Errors name `path`.
  Tokenizer(std::filesystem::path path, ByteStream stream, bool comments);

  /// Returns the next token, which stays valid until the next call. It is empty at the end of the file.
  std::string_view next();
  /// Like next(), but the token runs to the end of its line. Blank lines are skipped.
  std::string_view nextLine();
  /// Makes the next call return the last token again.
  void unread() { at_ = tokenStart_; }
  /// Returns the offset in the file at which the last token ended.
  std::uint64_t position() const { return consumed_ + at_; }

  /// Parses a token with a decimal point or comma. Words such as "null" give NaN. Throws FileError that names the line.
  template <class Number>
  Number numberIn(std::string_view token) const;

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
  std::size_t tokenStart_ = 0;
  std::uint64_t consumed_ = 0;
  std::uint64_t linesConsumed_ = 0;
};

}  // namespace heightstack
