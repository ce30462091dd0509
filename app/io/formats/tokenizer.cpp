#include "app/io/formats/tokenizer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

constexpr std::size_t longestToken = 400;

bool isSpace(char letter) { return static_cast<unsigned char>(letter) <= ' ' && letter != '\0'; }

template <class Number>
bool parse(std::string_view token, Number& number) {
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), number);
  // Past the type's range, strtod gives the infinity or the zero that is meant.
  if (error == std::errc::result_out_of_range)
    number = static_cast<Number>(std::strtod(std::string(token).c_str(), nullptr));
  return error != std::errc::invalid_argument && end == token.data() + token.size();
}

}  // namespace

Tokenizer::Tokenizer(InputFile& file, bool comments)
    : Tokenizer(file.path(), [&file](std::span<std::byte> target) { return file.readSome(target); }, comments) {
  file.seek(0);
}

Tokenizer::Tokenizer(std::filesystem::path path, ByteStream stream, bool comments)
    : path_(std::move(path)), stream_(std::move(stream)), comments_(comments) {}

bool Tokenizer::refill(std::size_t keepFrom) {
  linesConsumed_ += std::count(text_.begin(), text_.begin() + static_cast<std::ptrdiff_t>(keepFrom), '\n');
  consumed_ += keepFrom;
  text_.erase(0, keepFrom);
  at_ -= keepFrom;
  tokenStart_ = 0;
  const std::size_t kept = text_.size();
  text_.resize(kept + (64 << 10));
  text_.resize(kept + stream_(std::as_writable_bytes(std::span(text_).subspan(kept))));
  constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
  if (consumed_ == 0 && kept == 0 && text_.starts_with(byteOrderMark))
    text_.replace(0, byteOrderMark.size(), byteOrderMark.size(), ' ');
  return text_.size() > kept;
}

template <class Predicate>
std::string_view Tokenizer::nextUntil(const Predicate& endsToken) {
  for (bool inComment = false; at_ < text_.size() || refill(at_); ++at_) {
    const char letter = text_[at_];
    inComment = (comments_ && letter == '#') || (inComment && letter != '\n' && letter != '\r');
    if (!inComment && !isSpace(letter)) break;
  }
  tokenStart_ = at_;
  do {
    at_ = std::find_if(text_.begin() + static_cast<std::ptrdiff_t>(at_), text_.end(),
                       [&](char letter) { return endsToken(letter) || (letter == '#' && comments_); }) -
          text_.begin();
    if (at_ - tokenStart_ > longestToken) fail("it is not text that a raster can be read from");
  } while (at_ == text_.size() && refill(tokenStart_));
  return std::string_view(text_).substr(tokenStart_, at_ - tokenStart_);
}

std::string_view Tokenizer::next() {
  return nextUntil([](char letter) { return isSpace(letter); });
}

std::string_view Tokenizer::nextLine() {
  return nextUntil([](char letter) { return letter == '\n' || letter == '\r'; });
}

template <class Number>
Number Tokenizer::numberIn(std::string_view token) const {
  if (token.empty()) throw FileError(path_, "the file is truncated; save or copy it again");
  Number number = 0;
  if (parse(token, number)) return number;
  std::string plain(token.substr(token[0] == '+' ? 1 : 0));
  std::ranges::replace(plain, ',', '.');
  // GRASS, R and Microsoft's C library write missing values in these ways.
  if (lowerCase(plain) == "null" || plain == "*" || plain == "NA" || plain.starts_with("1.#") ||
      plain.starts_with("-1.#"))
    return NAN;
  if (!parse(plain, number))
    fail(fmt::format("\"{}\" is not a number; values go between spaces, with no thousands separators", token));
  return number;
}

template float Tokenizer::numberIn(std::string_view) const;
template double Tokenizer::numberIn(std::string_view) const;

void Tokenizer::fail(const std::string& cause) const {
  const auto lines = std::count(text_.begin(), text_.begin() + static_cast<std::ptrdiff_t>(tokenStart_), '\n');
  throw FileError(path_, fmt::format("line {}: {}", linesConsumed_ + lines + 1, cause));
}

}  // namespace heightstack
