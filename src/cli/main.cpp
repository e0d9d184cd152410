#include <dyad/dyad.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "cli/names.h"
#include "cli/number.h"
#include "cli/run.h"
#include "cuda/memory.h"

namespace {

using namespace dyad;

void list_ops() {
  fmt::print("{:<10}{:>6}  {:<36}{}\n", "family", "opNum", "name", "extras");
  for (const detail::NamedOp& row : detail::kOps) {
    const detail::Extras extras = row.op.extras;
    fmt::print("{:<10}{:>6}  {:<36}{}{}\n", name_of(row.op.family), row.number, row.name, extras.count,
               extras.count > 0 && !extras.required ? " (optional)" : "");
  }
}

void show_info() {
  fmt::print("Dyad {}\ninstruction set: {}\nthreads: {}\n", dyad_version(), dyad_cpu_target(),
             dyad_threads());
  try {
    for (const std::string& gpu : detail::describe_gpus()) fmt::print("GPU: {}\n", gpu);
  } catch (const Error& error) {
    fmt::print("GPU: none ({})\n", error.what());
  }
}

// CLI11 wants the arguments last first. A leading space keeps it from taking -inf or -.5 for an option.
std::vector<std::string> arguments_for_parser(int argc, char** argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    const std::string text = argv[i];
    const bool is_negative = text.starts_with('-') && cli::parse_number(text.substr(0, text.find(',')));
    arguments.push_back(is_negative ? " " + text : text);
  }
  return arguments;
}

void add_run_command(CLI::App& app) {
  struct Arguments {
    cli::RunOptions options;
    std::vector<std::string> words;
    std::string device = "cpu";
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App* run = app.add_subcommand("run", "Compute z = OP(X, Y)");
  run->add_option("OP X Y", given->words,
                  "OP is a name in any letter case, or a family and number such as transform:4. X and Y are "
                  ".npy files or numbers")
      ->type_name("");
  run->add_option("-o,--output", given->options.output,
                  "Write z to this .npy file; without it, z is printed");
  run->add_option("--device", given->device, "Where to compute")
      ->transform(CLI::IsMember({"cpu", "cuda"}, CLI::ignore_case));
  run->add_option("--dtype", given->options.dtype,
                  "z's type, such as float32; by default, as NumPy promotes X and Y");
  run->add_option("--extra", given->options.extras, "The op's extra parameters, after X and Y")
      ->delimiter(',');
  run->callback([given] {
    auto& [options, words, device] = *given;
    const bool family_is_apart = words.size() == 4 && cli::parse_number(words[1]) &&
                                 words[0].find(':') == std::string::npos &&
                                 (cli::parse_number(words[0]) ||
                                  std::ranges::count(detail::kFamilyNames, cli::lower_case(words[0])) > 0);
    if (family_is_apart) words = {words[0] + ":" + words[1], words[2], words[3]};
    if (words.size() != 3)
      throw CLI::ValidationError(
          "run takes an op and two operands, before any --extra, as in: dyad run Pow x.npy 2");
    options.op = words[0];
    options.x = words[1];
    options.y = words[2];
    options.device = device == "cuda" ? Device::gpu() : Device::cpu();
    cli::run(options);
  });
}

int run_command(int argc, char** argv) {
  CLI::App app("Dyad computes z = op(x, y) over arrays, on the CPU or a GPU.", "dyad");
  app.set_version_flag("--version", dyad_version());
  app.require_subcommand(0, 1);
  add_run_command(app);
  app.add_subcommand("ops", "List the op tables")->callback(list_ops);
  app.add_subcommand("info", "Show the instruction set, threads and GPUs")->callback(show_info);
  try {
    std::vector<std::string> arguments = arguments_for_parser(argc, argv);
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (app.get_subcommands().empty()) fmt::print("{}", app.help());
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace

int main(int argc, char** argv) try {
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // a size limit then fails the write, which cleans up
  return run_command(argc, argv);
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "dyad: %s\n", error.what()));
  return 1;
}
