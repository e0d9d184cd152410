#include <dyad/dyad.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "names.h"
#include "number.h"
#include "run.h"
#include "text.h"

namespace {

using namespace dyad;

void list_ops() {
  fmt::print("NumPy's functions:\n");
  for (const NumPyFunction& function : numpy_functions())
    fmt::print("  {}({})\n", function.name,
               fmt::join(std::string_view("abc").substr(0, function.arity), ", "));
  fmt::print("\nNumPy's reductions. `dyad run` takes their keywords as --axis, --keepdims and --ddof.\n");
  for (int i = 0; i < kReductionCount; ++i) {
    const auto reduction = static_cast<Reduction>(i);
    fmt::print("  {}(a, axis=None, keepdims=False{})\n", name_of(reduction),
               cli::takes_ddof(reduction) ? ", ddof=0" : "");
  }
  fmt::print("\nThe ops. If NumPy's function hides an op's name, write family:opNum, such as transform:2.\n");
  fmt::print("{:<10}{:>6}  {:<36}{}\n", "family", "opNum", "name", "extras");
  std::vector<OpInfo> ops(all_ops().begin(), all_ops().end());
  std::ranges::sort(ops, {}, [](const OpInfo& op) { return std::pair(op.family, op.op_num); });
  for (const OpInfo& op : ops) {
    fmt::print("{:<10}{:>6}  {:<36}{}{}\n", name_of(op.family), op.op_num, op.name, op.extra_count,
               op.extra_count > 0 && !op.needs_extras ? " (optional)" : "");
  }
}

void show_info() {
  fmt::print("Dyad {}\ninstruction set: {}\nthreads: {}\nformulas: {}\n", dyad_version(), dyad_cpu_target(),
             dyad_threads(), dyad_cpu_formula_mode());
  try {
    for (const std::string& gpu : describe_gpus()) fmt::print("GPU: {}\n", gpu);
    if (const char* mode = dyad_cuda_formula_mode()) fmt::print("formulas on the GPU: {}\n", mode);
  } catch (const Error& error) {
    fmt::print("GPU: none ({})\n", error.what());
  }
}

// CLI11 wants the arguments last first. It knows that -1 is no option, but not -inf, -.5 or the formula -x,
// so those get a leading space, which parse_number drops. The name of a file must stay as it is.
std::vector<std::string> arguments_for_parser(int argc, char** argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    const std::string text = argv[i];
    const std::string_view before = argv[i - 1];
    const bool looks_like_an_option = text.size() > 1 && text[0] == '-' && (text[1] < '0' || text[1] > '9');
    const bool is_output = before == "-o" || before == "--output";
    const bool is_formula = std::string_view(argv[1]) == "eval" && !text.starts_with("--") && text != "-h" &&
                            (i == 2 ? text != "-o" : !text.starts_with("-o"));
    const bool needs_space = looks_like_an_option && !is_output &&
                             (is_formula || cli::parse_number(text.substr(0, text.find(','))));
    arguments.push_back(needs_space ? " " + text : text);
  }
  return arguments;
}

// CLI11 would show a hidden word as [] in the usage line.
struct HelpFormatter : CLI::Formatter {
  std::string make_option_usage(const CLI::Option* option) const override {
    return option->get_group().empty() ? "" : option->get_name();
  }
};

bool is_family_and_number(const std::string& family, const std::string& number) {
  const auto is_named = [&](const OpInfo& op) { return name_of(op.family) == cli::lower_case(family); };
  return cli::parse_number(number) && (cli::parse_number(family) || std::ranges::any_of(all_ops(), is_named));
}

struct Arguments {
  cli::RunOptions options;
  std::vector<std::string> words;
};

// Adds the options that `run` and `eval` share.
void add_result_options(CLI::App& command, const std::shared_ptr<Arguments>& given) {
  command.add_option_function<std::string>(
      "-o,--output", [given](const std::string& path) { given->options.output = path; },
      "Write z to this .npy file, or to standard output for -; without it, z is printed");
  command
      .add_option_function<std::string>(
          "--device",
          [given](const std::string& name) {
            given->options.device = name == "cuda" ? Device::gpu() : Device::cpu();
          },
          "Where to compute")
      ->check(CLI::IsMember({"cpu", "cuda"}))
      ->transform([](const std::string& name) { return cli::lower_case(cli::trimmed(name)); });
  command.add_option("--dtype", given->options.dtype,
                     "z's type, such as float32; by default, as NumPy promotes the operands");
}

void add_reduction_options(CLI::App& run, const std::shared_ptr<Arguments>& given) {
  std::array<const char*, kReductionCount> names{};
  for (int i = 0; i < kReductionCount; ++i) names[i] = name_of(static_cast<Reduction>(i));
  run.footer(fmt::format("The reductions are {}.", fmt::join(names, ", ")));
  const auto add_axes = [given](const std::vector<std::string>& axes) {
    for (const std::string& axis : axes) given->options.reduction.add_axis(axis);
  };
  run.add_option_function<std::vector<std::string>>("--axis", add_axes,
                                                    "A reduction's axes, such as -1 or 0,2; by default, all")
      ->delimiter(',')
      ->allow_extra_args(false);
  run.add_flag("--keepdims", given->options.reduction.keeps_axes,
               "Keep those axes, each with an extent of 1");
  run.add_option_function<std::string>(
      "--ddof", [given](const std::string& ddof) { given->options.reduction.set_ddof(ddof); },
      "var and std divide by the count less this; by default, 0");
}

// The first word is the op.
void require_operands(const std::vector<std::string>& words) {
  const int arity = words.empty() ? 2 : cli::parse_callee(words[0]).arity;
  if (std::ssize(words) == 1 + arity) return;
  if (arity == 2) {
    throw CLI::ValidationError(
        "run takes an op and two operands, before any --extra, as in: dyad run pow x.npy 2");
  }
  std::string message = fmt::format("{} takes {}", words[0], arity == 1 ? "one operand" : "three operands");
  if (const auto reduction = cli::parse_callee(words[0]).function.reduction(); reduction && words.size() > 2)
    message += ", and its axes after --axis" + cli::advice_for_two_operands(*reduction);
  throw CLI::ValidationError(message);
}

void add_run_command(CLI::App& app) {
  const auto given = std::make_shared<Arguments>();
  CLI::App* run = app.add_subcommand("run", "Compute z = OP(X, Y)");
  run->formatter(std::make_shared<HelpFormatter>());
  // Each word is an option of its own, since CLI11 would split a file name such as [a,b] in a list.
  const auto add_word = [&](const char* name, const char* description) {
    return run->add_option_function<std::string>(
        name, [given](const std::string& word) { given->words.push_back(word); }, description);
  };
  add_word("OP",
           "A name such as maximum, sum or Axpy, an operator such as +, or a number such as transform:4");
  add_word("X", "A number, a .npy or .npz file, FILE.npz:NAME, or - for standard input");
  add_word("Y", "The same forms as X, unless the op has one operand");
  add_word("LAST", "")->group("");  // `transform 4 X Y` and `where C A B` have a fourth word.
  add_result_options(*run, given);
  run->add_option("--extra", given->options.extras, "The op's extra parameters, after X and Y")
      ->delimiter(',');
  add_reduction_options(*run, given);
  run->callback([given] {
    auto& [options, words] = *given;
    if (words.size() == 4 && is_family_and_number(words[0], words[1]))
      words = {words[0] + ":" + words[1], words[2], words[3]};
    require_operands(words);
    cli::run(cli::parse_callee(words[0]).function, {words.begin() + 1, words.end()}, options);
  });
}

void add_eval_command(CLI::App& app) {
  const auto given = std::make_shared<Arguments>();
  CLI::App* eval = app.add_subcommand(
      "eval", "Compute a formula, as in: dyad eval 'where(x > 0, x ** 2, 2 / y)' x=a.npy y=b.npy");
  const auto add_word = [given](const std::string& word) { given->words.push_back(word); };
  eval->add_option_function<std::string>("FORMULA", add_word,
                                         "Python's operators, and calls of NumPy's functions, ops and types, "
                                         "and reductions such as sum(x, axis=-1, keepdims=True)")
      ->required();
  eval->add_option_function<std::vector<std::string>>(
      "BINDINGS",
      [add_word](const std::vector<std::string>& words) { std::ranges::for_each(words, add_word); },
      "NAME=X for each name, where X has any form that `run` takes");
  add_result_options(*eval, given);
  eval->callback([given] {
    const auto& [options, words] = *given;
    // The space is the one that hid a leading minus from CLI11.
    cli::evaluate_formula(words[0].substr(words[0].starts_with(" -") ? 1 : 0),
                          {words.begin() + 1, words.end()}, options);
  });
}

int run_command(int argc, char** argv) {
  CLI::App app("Dyad computes z = op(x, y) over arrays, on the CPU or a GPU.", "dyad");
  app.set_version_flag("--version", dyad_version());
  app.require_subcommand(0, 1);
  add_run_command(app);
  add_eval_command(app);
  app.add_subcommand("ops", "List the functions, reductions and ops")->callback(list_ops);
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
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // A size limit then fails the write, with a message.
  return run_command(argc, argv);
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "dyad: %s\n", error.what()));
  return 1;
}
