#include "app/io/formats/pgm.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/io/formats/raw.hpp"
#include "app/io/formats/tokenizer.hpp"

namespace heightstack {
namespace {

std::int64_t wholeNumber(Tokenizer& tokens, double least, double most) {
  const auto number = tokens.numberIn<double>(tokens.next());
  if (!(number >= least && number <= most) || number != std::floor(number)) {
    tokens.fail(fmt::format("{} is not a whole number from {} to {}", number, least, most));
  }
  return static_cast<std::int64_t>(number);
}

/// The tokenizer must be just past the signature.
RasterHeader readHeader(const InputFile& file, Tokenizer& tokens) {
  const std::int64_t width = wholeNumber(tokens, 0, 1e18);
  RasterHeader header{.format = "PGM", .size = checkedSize(file.path(), width, wholeNumber(tokens, 0, 1e18))};
  header.white = static_cast<double>(wholeNumber(tokens, 1, 65535));
  header.type = header.white < 256 ? SampleType::u8 : SampleType::u16;
  if (header.size.cells() > file.size()) file.failAsTruncated();
  return header;
}

class TextPgmReader final : public RasterReader {
 public:
  explicit TextPgmReader(InputFile file) : file_(std::move(file)), tokens_(file_, true) {
    tokens_.next();
    header_ = readHeader(file_, tokens_);
  }

  void read(int firstRow, Planes planes) override {
    std::vector<float> row(header_.size.width);
    for (; nextRow_ < firstRow + planes[0].size.height; ++nextRow_) {
      for (float& sample : row) sample = static_cast<float>(wholeNumber(tokens_, 0, header_.white));
      if (nextRow_ >= firstRow) copySamples(rowOver(row), planes[0].band(nextRow_ - firstRow, 1));
    }
  }

 private:
  InputFile file_;
  Tokenizer tokens_;
  int nextRow_ = 0;
};

}  // namespace

bool isPgm(std::string_view head) {
  if (head.starts_with("\xef\xbb\xbf")) head.remove_prefix(3);
  return (head.starts_with("P2") || head.starts_with("P5")) && head.find_first_of(" \t\r\n#") == 2;
}

ReaderPointer openPgm(Source source) {
  InputFile& file = source.file;
  Tokenizer tokens(file, true);
  if (tokens.next() == "P2") return std::make_unique<TextPgmReader>(std::move(file));

  RasterHeader header = readHeader(file, tokens);
  // One white-space character ends the header, but some writers on Windows make it two.
  std::uint64_t start = tokens.position() + 1;
  const std::uint64_t bytes = header.size.cells() * bytesOf(header.type);
  if (file.size() == start + 1 + bytes && file.head(start + 1).ends_with("\r\n")) ++start;
  if (file.size() < start + bytes) file.failAsTruncated();
  return openBareSamples(std::move(file), std::move(header), start, std::endian::big);
}

}  // namespace heightstack
