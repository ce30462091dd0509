#include "app/cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>

#include "app/cli/values.hpp"
#include "app/cli/view_options.hpp"
#include "app/export/output_plan.hpp"
#include "app/stack/settings.hpp"
#include "app/support/paths.hpp"
#include "app/support/system.hpp"

namespace heightstack {
namespace {

using Text = const std::string&;

constexpr Named<std::optional<Device>> deviceChoices[] = {
    {"auto", std::nullopt}, {nameOf(Device::cuda), Device::cuda}, {nameOf(Device::cpu), Device::cpu}};

/// Declares one command's options, in the groups that commands share.
class CommandOptions {
 public:
  CommandOptions(CLI::App& program, Call& call, const char* name, Command command, const char* help)
      : app_(program.add_subcommand(name, help)), options_(&call.options) {
    app_->callback([&call, command] { call.command = command; });
  }

  CommandOptions& inputs(bool required) {
    Options& o = *options_;
    const auto take = [&o](const std::vector<std::string>& paths) {
      for (Text path : paths)
        o.inputs.paths.push_back(isThere(path) ? std::filesystem::path(path) : withHomeExpanded(path));
    };
    app_->add_option_function<std::vector<std::string>>("INPUT", take,
                                                        "Folders, heightmaps and stack files, bottom first")
        ->type_name("")
        ->required(required);
    app_->add_option("--exclude", o.inputs.excludes, "Leave these files of a folder out")
        ->type_name("GLOB")
        ->allow_extra_args(false);
    app_->add_option("--set", o.inputs.overrides, "Override a key of a named layer, as in peaks.noise.seed=7")
        ->type_name("LAYER.KEY=VALUE")
        ->allow_extra_args(false);
    LayerDefaults& layer = o.inputs.layerDefaults;
    StackOptions& stack = o.inputs.stackDefaults;
    choice("--layout", layoutNames, stack.layout, "The memory layout of the layers");
    add("--layers", "N", "Use the lowest N top-level layers",
        [&stack](Text t) { stack.layerLimit = parseCount(t, 0); });
    choice("--blend", blendNames, layer.blend, "How each file above the base is applied");
    add("--range", "LO,HI", "Metres of black and of white in images (0,512)",
        [&layer](Text t) { layer.range = parseRange(t); });
    choice("--unit", unitNames, layer.unit, "Of the files' heights, in place of what they state");
    choice("--positive", positiveNames, layer.positive, "Whether the files hold heights (up) or depths (down)");
    add("--extent", "METRES", "Length of the long side (4096)",
        [&stack](Text t) { stack.grid.extent = {parsePositive(t)}; });
    add("--size", "WxH", "The grid of the result", [&stack](Text t) { stack.grid.size = parseSize(t); });
    add("--cell-size", "METRES|finest", "Of the result, on the ground",
        [&stack](Text t) { stack.grid.cellSize = parseCellSize(t); });
    add("--crs", "CRS", "Of the result, such as EPSG:32633 (the base's)", [&stack](Text t) { stack.grid.crs = t; });
    add("--bounds", "X0,Y0,X1,Y1|union|intersection|LAYER", "The result's outer edges, in its CRS",
        [&stack](Text t) { stack.grid.bounds = parseBounds(t); });
    add("--clip", "OUTLINE", "Make voids outside the polygons of a vector file",
        [&stack](Text t) { stack.clip = withHomeExpanded(t); });
    choice("--encoding", encodingNames, layer.hints.encoding, "Of heights that are packed into colours");
    add("--variable", "NAME", "Of files and archives that hold several rasters",
        [&layer](Text t) { layer.hints.variable = t; });
    add("--raw-size", "WxH", "The size of RAW files that are not square",
        [&layer](Text t) { layer.hints.rawSize = parseSize(t); });
    choice("--byte-order", byteOrderNames, layer.hints.byteOrder, "Of RAW files");
    return resources();
  }

  CommandOptions& resources() {
    Options& o = *options_;
    choice("--device", deviceChoices, o.resources.device,
           "auto takes the faster for the job; cuda fails rather than fall back");
    add("--memory", "SIZE", "The most to use, such as 512M (most of what is free)",
        [&o](Text t) { o.resources.memory = parseBytes(t); });
    add("--threads", "N", "The most threads to use", [&o](Text t) { o.threads = parseCount(t, 1); });
    return *this;
  }

  CommandOptions& output(const std::string& help, bool required = true) {
    add("-o,--output", "OUT", help, [o = options_](Text t) { o->output = withHomeExpanded(t); })->required(required);
    return *this;
  }

  CommandOptions& exporting() {
    forEachSetting([&](const SettingInfo& info, auto& value) { this->declare(info, value); }, options_->exporting);
    choice("--for", presetNames, options_->engine, "Write all that an engine needs into the folder OUT");
    add("--part", "I/N", "Write only the I-th of N shares of the tiles, from 1",
        [o = options_](Text t) { o->share = parseShare(t); });
    return *this;
  }

  /// The options apply to the stack file's own view, once that has been read.
  CommandOptions& view(bool makesPictures) {
    for (const ViewOption& option : viewOptions()) {
      if (option.isForPictures && !makesPictures) continue;
      const auto take = [&adjust = options_->inputs.stackDefaults.adjustView, set = option.set](Text text) {
        ViewSettings trial;
        set(trial, text);
        adjust = [earlier = adjust, set, text](ViewSettings& view) {
          if (earlier) earlier(view);
          set(view, text);
        };
      };
      if (option.form.empty()) {
        app_->add_flag_callback(option.name, [take] { take(""); }, option.help);
      } else {
        CLI::Option* added = add(option.name, option.form, option.help, take);
        if (option.form.starts_with('[')) added->expected(0, 1);
      }
    }
    return *this;
  }

  CommandOptions& cell() {
    add("--at", "COL,ROW", "The cell, from 0,0 at the north-west", [o = options_](Text t) {
      o->cell = parseCell(t);
    })->required();
    return *this;
  }

  CommandOptions& benchCase() {
    StackOptions& stack = options_->inputs.stackDefaults;
    add("--size", "WxH", "The grid (8192x8192, or 4096x4096 on a CPU)",
        [&stack](Text t) { stack.grid.size = parseSize(t); });
    add("--layers", "N", "Time N layers (4, 16 and 64)", [&stack](Text t) { stack.layerLimit = parseCount(t, 1); });
    return *this;
  }

  CommandOptions& reporting() {
    app_->add_flag("--json", options_->json, "Print one JSON object");
    app_->add_flag("--quiet", options_->quiet, "Print no progress or notes");
    return *this;
  }

 private:
  CLI::Option* add(Text name, Text form, Text help, const std::function<void(Text)>& set) {
    const auto checked = [name, set](const CLI::results_t& texts) {
      Text text = texts.back();
      try {
        set(text);
        return true;
      } catch (const UsageError& expected) {
        throw UsageError(fmt::format("{} takes {}, not \"{}\"", name, expected.what(), text));
      }
    };
    return app_->add_option(name, CLI::callback_t(checked), help)->type_name(form)->take_last();
  }

  template <class Value, std::size_t Count, class Setting>
  void choice(Text name, const Named<Value> (&names)[Count], Setting& setting, Text help) {
    add(name, choicesOf(names), help, [&names, &setting](Text t) { setting = parseName(t, names); });
  }

  static void declare(const SettingInfo& /*info*/, std::filesystem::path& /*file*/) {}

  void declare(const SettingInfo& info, bool& flag) {
    app_->add_flag_callback(
        optionFor(info, flag), [&flag, usual = flag] { flag = !usual; },
        flag ? "Neighbouring tiles have no samples in common" : std::string(info.help));
  }

  template <class Setting>
  void declare(const SettingInfo& info, Setting& setting) {
    const auto as = [&](Text form, const auto& parse) {
      add(optionFor(info, setting), form, std::string(info.help), [&setting, parse](Text t) { setting = parse(t); });
    };
    const Quantity quantity = info.quantity;
    using Value = decltype(std::optional(setting))::value_type;
    if constexpr (HasNames<Value>) {
      as(choicesOf(namesOf(Value{})), [](Text t) { return parseName(t, namesOf(Value{})); });
    } else if constexpr (std::is_same_v<Value, std::string>) {
      as("NAME", [](Text t) { return t; });
    } else if constexpr (std::is_same_v<Value, Range>) {
      as("LO,HI", parseRange);
    } else if constexpr (std::is_same_v<Value, Size>) {
      as("CxR", parseSize);
    } else if constexpr (std::is_same_v<Value, int>) {
      as("N", [quantity](Text t) { return parseCount(t, static_cast<int>(quantity.low)); });
    } else {
      const char* form = quantity.unit == "m" ? "METRES" : "MM";
      as(quantity.unit.empty() ? "X" : form,
         [quantity](Text t) { return parseWithin(t, quantity.low, quantity.high); });
    }
  }

  CLI::App* app_;
  Options* options_;
};

void declareCommands(CLI::App& program, Call& call) {
  const auto command = [&](const char* name, Command run, const char* help) {
    return CommandOptions(program, call, name, run, help);
  };
  command("view", runView, "Open the window (the default); with no input, the bundled sample")
      .inputs(false)
      .view(false);
  command("build", runBuild, "Write a heightmap, a map, a mesh or a stack file")
      .output("One of " + exportExtensions() + " .toml (a stack file's own outputs)", false)
      .exporting()
      .inputs(true)
      .reporting();
  command("render", runRender, "Draw the window's picture, with no display")
      .output("A .png")
      .view(true)
      .inputs(true)
      .reporting();
  command("info", runInfo, "Show how each file was understood, and the grid of the result").inputs(true).reporting();
  command("probe", runProbe, "Show the height of one cell after each layer").cell().inputs(true).reporting();
  command("bench", runBench, "Time both layouts on this machine, against its memory bandwidth")
      .benchCase()
      .resources()
      .reporting();
  command("doctor", runDoctor, "Show what was found (CUDA, GL, interop, formats), and why not").reporting();
}

/// Puts the command first, which is `view` unless another is named.
void leadWithCommand(const CLI::App& program, std::vector<std::string>& arguments) {
  const auto isCommand = [&](Text word) {
    return !program.get_subcommands([&](const CLI::App* command) { return command->get_name() == word; }).empty();
  };
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (isCommand(first) || first == "-h" || first == "--help" || first == "--version") return;
  if (const auto command = std::ranges::find_if(arguments, isCommand);
      first.starts_with('-') && command != arguments.end()) {
    std::rotate(arguments.begin(), command, command + 1);
    return;
  }
  if (std::error_code error; !first.empty() && !first.starts_with('-') && !std::filesystem::exists(first, error)) {
    throw UsageError(fmt::format("\"{}\" is neither a command nor a file or folder", first));
  }
  arguments.insert(arguments.begin(), "view");
}

}  // namespace

std::optional<Call> parseCommandLine(std::vector<std::string> arguments) {
  Call call;
  CLI::App program("Heightstack composites a stack of heightmaps, shows it, and exports it.", "heightstack");
  program.set_version_flag("--version", "Heightstack " HEIGHTSTACK_VERSION);
  program.require_subcommand(1);
  program.get_formatter()->column_width(36);
  declareCommands(program, call);
  leadWithCommand(program, arguments);
  try {
    std::ranges::reverse(arguments);  // CLI11 takes the arguments in reverse order.
    program.parse(arguments);
  } catch (const CLI::Success& help) {
    program.exit(help);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  return call;
}

}  // namespace heightstack
