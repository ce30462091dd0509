#include "app/stack/toml_trivia.hpp"

#include <algorithm>
#include <utility>

namespace heightstack {
namespace {

/// A header, a key with its value, a comment on a line of its own, or an empty line.
struct Statement {
  std::string text;
  std::string comment;
  std::string inner;

  char opening() const { return text[text.find_first_not_of(" \t")]; }
};

std::size_t lengthOfString(std::string_view text) {
  const char quote = text[0];
  const std::string delimiter(text.starts_with(std::string(3, quote)) ? 3 : 1, quote);
  std::size_t end = delimiter.size();
  while (end < text.size() && !text.substr(end).starts_with(delimiter))
    end += quote == '"' && text[end] == '\\' ? 2 : 1;
  // A long string may end in quotes of its own.
  return std::min(text.find_first_not_of(quote, end), text.size());
}

/// Removes the first statement from the text, which must end in a line feed.
Statement takeStatement(std::string_view& text) {
  Statement statement;
  std::size_t end = 0;
  for (int depth = 0; end < text.size() && (text[end] != '\n' || depth > 0);) {
    const char letter = text[end];
    if (letter == '#') {
      const std::size_t start = depth > 0 || end == 0 ? end : text.find_last_not_of(" \t", end - 1) + 1;
      end = text.find('\n', end);
      (depth > 0 ? statement.inner : statement.comment)
          .append(text.substr(start, end - start))
          .append(depth > 0 ? "\n" : "");
      continue;
    }
    depth += (letter == '[' || letter == '{' ? 1 : 0) - (letter == ']' || letter == '}' ? 1 : 0);
    end += letter == '"' || letter == '\'' ? lengthOfString(text.substr(end)) : 1;
  }
  statement.text = text.substr(0, end + 1);
  text.remove_prefix(statement.text.size());
  return statement;
}

/// Returns the parts of a dotted key, or of a header's.
std::vector<std::string> keysOf(std::string_view statement) {
  std::vector<std::string> keys(1);
  for (const char letter : statement.substr(0, statement.find_first_of("=]"))) {
    if (letter == '.') keys.emplace_back();
    if (!std::string_view(".[ \t\"'").contains(letter)) keys.back() += letter;
  }
  return keys;
}

class TriviaScanner {
 public:
  void take(const Statement& statement) {
    const std::size_t line = std::exchange(line_, line_ + std::ranges::count(statement.text, '\n'));
    const char opening = statement.opening();
    if (opening == '\n' || opening == '#') {
      if (opening == '\n' && !firstGap_) firstGap_ = pending_.size();
      pending_ += statement.text;
      return;
    }
    const std::vector<std::string> keys = keysOf(statement.text);
    // The parts that name layers come first, as in [layer.layer.mask].
    const auto levels = std::max<std::size_t>(
        std::ranges::find_if(keys, [](const std::string& key) { return key != "layer"; }) - keys.begin(), 1);
    if (opening == '[' && keys.size() == levels) {
      table_->foot += takeUpToGap();
      table_ = &file_.tables[line];
      *table_ = {.above = std::exchange(pending_, {}),
                 .head = statement.text,
                 .headComment = statement.comment,
                 .depth = static_cast<int>(levels) - 1};
      if (keys[0] == "layer") openLayers_.resize(levels);
      if (keys[0] == "layer") openLayers_.back() = table_;
      inner_.clear();
    } else if (opening == '[' || keys.size() > 1 || !inner_.empty()) {
      if (opening == '[') inner_ = keys[levels];
      if (opening == '[' && keys[0] == "layer" && levels <= openLayers_.size() && openLayers_[levels - 1] != nullptr)
        table_ = openLayers_[levels - 1];
      addToSubtable(inner_.empty() ? keys[0] : inner_, statement);
    } else {
      table_->entries.push_back(
          {keys[0], std::exchange(pending_, {}), statement.text, statement.comment, statement.inner});
    }
    firstGap_.reset();
  }

  FileTrivia finish() {
    firstGap_ = firstGap_.value_or(pending_.size());
    table_->foot += takeUpToGap();
    file_.top.tail = pending_;
    return std::move(file_);
  }

 private:
  /// Comments that an empty line separates from the next table belong to the one above them.
  std::string takeUpToGap() {
    std::string lines = pending_.substr(0, firstGap_.value_or(0));
    pending_.erase(0, lines.size());
    return lines;
  }

  /// A table in dotted keys, or under a header of its own, is saved on one line beneath its comments.
  void addToSubtable(const std::string& key, const Statement& statement) {
    std::vector<TomlTrivia::Entry>& entries = table_->entries;
    auto entry = std::ranges::find(entries, key, &TomlTrivia::Entry::key);
    if (entry == entries.end()) entry = entries.insert(entry, {key});
    pending_.erase(0, pending_.find_first_not_of('\n'));
    entry->above += std::exchange(pending_, {}) + statement.inner;
    if (!statement.comment.empty()) entry->above += statement.comment.substr(statement.comment.find('#')) + "\n";
  }

  FileTrivia file_;
  TomlTrivia* table_ = &file_.top;
  std::string inner_;  ///< The key of the subtable whose header came last.
  std::string pending_;
  std::vector<TomlTrivia*> openLayers_;  ///< The last layer at each depth.
  std::size_t line_ = 1;
  std::optional<std::size_t> firstGap_;
};

/// Visits the fields of trivia in the order in which they are packed. `Trivia` may be const.
template <class Trivia, class Visitor>
void forEachField(Trivia& trivia, Visitor& visit) {
  for (auto* text : {&trivia.origin, &trivia.above, &trivia.head, &trivia.headComment, &trivia.foot, &trivia.tail})
    visit(*text);
  visit(trivia.depth);
  visit(trivia.hasCarriageReturns);
  visit(trivia.version);
  visit(trivia.entries);
  for (auto& entry : trivia.entries) {
    for (auto* text : {&entry.key, &entry.above, &entry.text, &entry.comment, &entry.inner}) visit(*text);
    visit(entry.value);
  }
}

/// A number takes seven bits of each byte, and the top bit says that more follow. A text follows its length.
struct FieldPacker {
  std::string packed;

  void operator()(std::size_t number) {
    for (; number >= 128; number /= 128) packed += static_cast<char>(128 + number % 128);
    packed += static_cast<char>(number);
  }
  void operator()(const std::string& text) {
    (*this)(text.size());
    packed += text;
  }
  void operator()(const std::optional<std::string>& text) {
    (*this)(text ? 1 : 0);
    if (text) (*this)(*text);
  }
  void operator()(const std::vector<TomlTrivia::Entry>& entries) { (*this)(entries.size()); }
};

struct FieldUnpacker {
  std::string_view packed;

  std::size_t takeNumber() {
    std::size_t number = 0;
    for (int shift = 0;; shift += 7) {
      const std::size_t byte = static_cast<unsigned char>(packed.front());
      packed.remove_prefix(1);
      number += (byte % 128) << shift;
      if (byte < 128) return number;
    }
  }
  void operator()(int& number) { number = static_cast<int>(takeNumber()); }
  void operator()(bool& flag) { flag = takeNumber() != 0; }
  void operator()(std::string& text) {
    const std::size_t size = takeNumber();
    text = packed.substr(0, size);
    packed.remove_prefix(size);
  }
  void operator()(std::optional<std::string>& text) {
    if (takeNumber() != 0) (*this)(text.emplace());
  }
  void operator()(std::vector<TomlTrivia::Entry>& entries) { entries.resize(takeNumber()); }
};

}  // namespace

PackedTrivia::PackedTrivia(const TomlTrivia& trivia) {
  FieldPacker packer;
  forEachField(trivia, packer);
  fields_ = std::move(packer.packed);
  fields_.shrink_to_fit();
}

TomlTrivia PackedTrivia::unpacked() const {
  TomlTrivia trivia;
  FieldUnpacker unpacker{fields_};
  forEachField(trivia, unpacker);
  return trivia;
}

std::size_t mostPartsOfAKey(std::string_view text) {
  std::size_t most = 1;
  for (std::size_t at = 0, parts = 1; at < text.size();) {
    const char letter = text[at];
    if (letter == '.') most = std::max(most, ++parts);
    if (letter == '\n' || letter == ',') parts = 1;
    if (letter == '#') {
      at = text.find('\n', at);
    } else {
      at += letter == '"' || letter == '\'' ? lengthOfString(text.substr(at)) : 1;
    }
  }
  return most;
}

FileTrivia triviaOf(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::string lines(text);
  const bool hasCarriageReturns = std::erase(lines, '\r') > 0;
  if (!lines.empty() && !lines.ends_with('\n')) lines += '\n';
  TriviaScanner scanner;
  for (std::string_view rest = lines; !rest.empty();) scanner.take(takeStatement(rest));
  FileTrivia file = scanner.finish();
  file.top.hasCarriageReturns = hasCarriageReturns;
  return file;
}

}  // namespace heightstack
