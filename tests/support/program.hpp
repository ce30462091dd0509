// Runs the real program, which lies beside the tests.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace heightstack::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

std::filesystem::path programPath();

/// `before` is shell text that goes before the program's name, such as limits and variables.
Outcome run(const std::vector<std::string>& arguments, const std::string& before = "");

/// Runs any line of shell.
Outcome runShell(const std::string& command);

/// Adds --json, and throws unless the program succeeds.
nlohmann::json runForJson(std::vector<std::string> arguments);

}  // namespace heightstack::test
