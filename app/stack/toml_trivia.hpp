// A stack file's own text, table by table. The TOML parser drops comments, and people keep notes in them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heightstack {

struct TomlTrivia {
  struct Entry {
    std::string key;
    std::string above;                 ///< The comments and empty lines that precede the entry.
    std::string text;                  ///< The entry's lines, or nothing if it was spread over several statements.
    std::string comment;               ///< The comment that ends its last line.
    std::string inner;                 ///< The comments on its other lines.
    std::optional<std::string> value;  ///< The value as the writer would have spelt it on reading.
  };

  std::string origin;  ///< The table's file and line, such as "island.toml:12".
  std::string above;   ///< The comments and empty lines that precede its header.
  std::string head;    ///< Its header's line, if it has one.
  std::string headComment;
  int depth = 0;  ///< For a layer, the number of groups that its header puts it in.
  std::vector<Entry> entries;
  std::string foot;  ///< The comments directly beneath the table.
  std::string tail;  ///< For the top level, the text that ends the file.
  bool hasCarriageReturns = false;
  int version = 0;  ///< For the top level, the version that the file states, or 0 if it states none.
};

/// A table's trivia in one string, which takes a fraction of the memory.
class PackedTrivia {
 public:
  explicit PackedTrivia(const TomlTrivia& trivia);

  TomlTrivia unpacked() const;

 private:
  std::string fields_;
};

struct FileTrivia {
  TomlTrivia top;
  std::map<std::size_t, TomlTrivia> tables;  ///< The layers and outputs, by their header's line, from 1.
};

/// Returns an upper bound on the number of parts in a dotted key. The text need not be valid TOML.
std::size_t mostPartsOfAKey(std::string_view text);

/// The text must be valid TOML. Origins and values are left unset.
FileTrivia triviaOf(std::string_view text);

}  // namespace heightstack
