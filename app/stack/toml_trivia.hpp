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
    std::string above;    ///< The comments and empty lines that precede it.
    std::string text;     ///< Its own lines. Empty if it was spread over several statements, which are not kept.
    std::string comment;  ///< What ends its last line.
    std::string inner;    ///< The comments on its other lines.
    std::optional<std::string> value;  ///< As the writer would have put it then.
  };

  std::string origin;  ///< Such as "island.toml:12".
  std::string above;   ///< The comments and empty lines that precede its header.
  std::string head;    ///< Its header's line, if it has one.
  std::string headComment;
  int depth = 0;  ///< Of a layer: how many groups its header puts it in.
  std::vector<Entry> entries;
  std::string foot;  ///< The comments directly beneath it.
  std::string tail;  ///< Of the top level: what ends the file.
  bool hasCarriageReturns = false;
  int version = 0;  ///< Of the top level: the version that the file states, or 0 if it states none.
};

struct FileTrivia {
  TomlTrivia top;
  std::map<std::size_t, TomlTrivia> tables;  ///< Of layers and outputs, by the line of their header, from 1.
};

/// Or a few more, in any text.
std::size_t mostPartsOfAKey(std::string_view text);

/// The text must be valid TOML. Origins and values are left unset.
FileTrivia triviaOf(std::string_view text);

}  // namespace heightstack
