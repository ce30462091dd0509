#include "tests/support/program.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace heightstack::test {
namespace {

std::string shellWord(const std::string& word) {
  std::string quoted = " '";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

fs::path programPath() { return fs::read_symlink("/proc/self/exe").parent_path() / "heightstack"; }

Outcome runShell(const std::string& command) {
  const Scratch scratch;
  const int status =
      std::system(("{ " + command + "; } >" + shellWord(scratch / "out") + " 2>" + shellWord(scratch / "err")).c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, readText(scratch / "out"), readText(scratch / "err")};
}

Outcome run(const std::vector<std::string>& arguments, const std::string& before) {
  std::string command = before + shellWord(programPath());
  for (const std::string& argument : arguments) command += shellWord(argument);
  return runShell(command);
}

nlohmann::json runForJson(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Outcome outcome = run(arguments);
  if (outcome.status != 0) throw std::runtime_error("the program failed: " + outcome.err);
  return nlohmann::json::parse(outcome.out);
}

}  // namespace heightstack::test
