// The command line: arguments, help and exit statuses.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "apps/squarc/commands/commands.hpp"
#include "apps/squarc/terminal/output.hpp"
#include "core/execution/thread_executor.hpp"
#include "squarc/errors.hpp"
#include "squarc/graphs/patterns.hpp"
#include "squarc/suggest.hpp"

namespace squarc {
namespace {

enum ExitStatus : std::uint8_t { done = 0, other_error = 1, bad_input = 2, interrupted = 130 };

struct Arguments {
  PipelineOptions pipeline{.file = {}, .overrides = {}, .threads = available_cores()};
  MeasureOptions measure;
  std::string folder;
  SimulateOptions simulate;
  GraphOptions graph;
  PickOptions pick;
  std::string component;
  bool schema = false;
  bool markdown = false;
  bool version = false;
};

// One value each time that it is given, so that it does not swallow a file name after it.
void add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values, const char* type,
                    const char* help) {
  command.add_option(name, values, help)->allow_extra_args(false)->type_name(type);
}

void add_seed(CLI::App& command, std::uint64_t& seed, const char* help) {
  command.add_option("--seed", seed, help)->check(CLI::Range(0.0, 0x1p63).description(""))->type_name("N");
}

void add_pipeline_options(CLI::App& command, PipelineOptions& options) {
  command.add_option("PIPELINE", options.file, "A JSON file that names the substrates")->required()->type_name("");
  command.add_option("--threads", options.threads, "Default: every core. Results do not depend on it")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  add_repeatable(command, "--set", options.overrides, "POINTER=JSON", "Change one value of the pipeline");
}

void add_run(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("run", "Explore the substrates of a pipeline, rank them and write a report");
  add_pipeline_options(command, arguments.pipeline);
  command.add_option("--out", arguments.folder, "The study's folder")->required()->type_name("DIR");
  command.footer(R"(The smallest useful pipeline:
  {"substrates": {"small": {"type": "esn", "nodes": 25}, "large": {"type": "esn", "nodes": 100}}}

Examples:
  squarc run sizes.json --out study
  squarc run sizes.json --out study --set /exploration/runs=10

Stop it at any time: the same command resumes. With more evaluations, runs, substrates, tasks or levels, it extends
the study.)");
  command.callback([&] { run(arguments.pipeline, arguments.folder); });
}

void add_validate(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("validate", "Check a pipeline, and estimate its time and disk space");
  add_pipeline_options(command, arguments.pipeline);
  command.footer(R"(It times a few candidates of each simulation. It never opens hardware.

Example:
  squarc validate sizes.json --set /substrates/large/nodes=400)");
  command.callback([&] { validate(arguments.pipeline); });
}

void add_measure(CLI::App& app, MeasureOptions& options) {
  CLI::App& command = *app.add_subcommand("measure", "Measure the behaviour of a recorded device");
  command.add_option("RECORDING", options.file, "A table with a header and a row per step")->required()->type_name("");
  command.add_option("--input", options.columns.input, "The column that drove it")->required()->type_name("COLUMN");
  add_repeatable(command, "--outputs", options.columns.outputs, "PATTERN",
                 "Its outputs; * matches any text. Default: every other numeric column but time");
  add_repeatable(command, "--ignore", options.columns.ignore, "PATTERN", "Columns to leave out, such as a ground");
  add_repeatable(command, "--metric", options.metrics, "COMPONENT", "A name, or JSON. Default: those of a pipeline");
  command.add_flag("--json", options.json, "Print JSON");
  command.footer(R"(A metric that the recording cannot support is withheld, with the reason.

Examples:
  squarc measure rig.csv --input drive --outputs 'V*' --ignore V_ground
  squarc measure rig.csv --input drive --metric '{"type": "kernel_rank", "washout": 20}')");
  command.callback([&] { measure(options); });
}

void add_simulate(CLI::App& app, SimulateOptions& options) {
  CLI::App& command =
      *app.add_subcommand("simulate", "Print the states of one configuration, or a readout's output, as CSV");
  command.add_option("SUBSTRATE", options.substrate, "A JSON file with one substrate")->required()->type_name("");
  command.add_option("--input", options.input, "A header, and a column per input with values in [-1, 1]")
      ->required()
      ->type_name("TABLE");
  command
      .add_option("--readout", options.readout,
                  "From `squarc pick`. That of a `table` task takes the table's columns and units")
      ->type_name("FILE");
  add_seed(command, options.seed, "Draws the noise and whatever the file leaves free. Default: 1");
  command.footer(R"(Example:
  echo '{"type": "esn", "nodes": 10, "leak_rate": 0.5}' > net.json
  squarc simulate net.json --input drive.csv > states.csv)");
  command.callback([&] { simulate(options); });
}

void add_graph(CLI::App& app, GraphOptions& options) {
  CLI::App& command = *app.add_subcommand("graph", "Map every state that bits can drive one configuration into");
  const auto add_count = [&](const char* name, std::size_t& value, const char* type, int most, std::string help) {
    if (value > 0) help += fmt::format(". Default: {}", value);
    return command.add_option(name, value, help)->check(CLI::Range(1, most).description(""))->type_name(type);
  };
  command.add_option("SUBSTRATE", options.substrate, "A JSON file with one substrate")->required()->type_name("");
  command.add_flag("--json", options.json, "Print JSON, with every transition and distribution");
  command.add_option("--dot", options.dot, "Also write the graph for Graphviz")->type_name("FILE");
  add_seed(command, options.seed, "Draws the patterns and whatever the file leaves free. Default: 1");
  add_count("--node-limit", options.node_limit, "N", 1'000'000'000, "Give up past this many states");
  add_count("--memory-limit", options.memory_limit, "MB", 1'000'000, "Give up past this much memory");
  auto* buffer = add_count("--buffer", options.buffer_length, "BITS", longest_pattern,
                           "Measure the echo state buffer, with patterns of each length up to this");
  command
      .add_option("--patterns", options.patterns, "For --buffer: any of bracelet,aperiodic,balanced. Default: random")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs(buffer)
      ->type_name("LIST");
  add_count("--calibrate", options.calibration_length, "BITS", longest_pattern,
            "Compare how each set of patterns of this length warms it up to a leaf");
  add_count("--samples", options.samples, "N", 100'000, "Trials for each length or set of patterns");
  command.footer(
      R"(From rest, it follows the inputs -1 and 1 until no new state appears. The substrate must be deterministic
and have snapshots. A component is a set of two or more states that can all reach each other; a leaf has no way out.
The echo state buffer is how long one repeated pattern takes to wash out another.

Examples:
  echo '{"type": "spin_ice", "size": 5, "alpha": 0.00102, "H": 0.078, "phi0": 7, "phi": 97}' > ice.json
  squarc graph ice.json --dot ice.dot && dot -Tsvg ice.dot > ice.svg
  squarc graph ice.json --buffer 16 --patterns balanced --calibrate 12

In a pipeline, the metrics state_graph and echo_state_buffer give these figures for every candidate.)");
  command.callback([&] { graph(options); });
}

void add_pick(CLI::App& app, PickOptions& options) {
  CLI::App& command = *app.add_subcommand("pick", "Print one configuration of a study as a substrate file");
  command.add_option("DIR", options.folder, "The --out of `squarc run`")->required()->type_name("");
  command.add_option("--substrate", options.substrate, "Its name in the pipeline")->required()->type_name("NAME");
  CLI::App& choice = *command.add_option_group("Which");
  choice.require_option(1);
  auto* best =
      choice.add_option("--best", options.best, "The lowest validation error; without scores, predicted error")
          ->type_name("TASK");
  choice.add_option("--near", options.near, "The nearest behaviour, in voxels")->type_name("AXIS=VALUE");
  choice.add_option("--record", options.record, "By the numbers in the export or a shortlist")
      ->expected(2)
      ->type_name("RUN EVALUATION");
  command.add_option("--readout", options.readout, "Also save the readout that was trained for --best")
      ->needs(best)
      ->type_name("FILE");
  command.footer(R"(The file serves `squarc simulate`, and a pipeline as {"file": "best.json"}.

Examples:
  squarc pick study --substrate large --best narma10 --readout readout.json > best.json
  squarc simulate best.json --readout readout.json --input drive.csv
  squarc pick study --substrate large --near kernel_rank=40 memory_capacity=15 > near.json)");
  command.callback([&] { pick(options); });
}

void add_study_command(CLI::App& app, Arguments& arguments, void (*action)(const std::string&), const char* name,
                       const char* description, const char* footer) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("DIR", arguments.folder, "The --out of `squarc run`")->required()->type_name("");
  command.footer(footer);
  command.callback([&arguments, action] { action(arguments.folder); });
}

void add_plugins(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("plugins", "List the substrates, metrics, tasks and other components, or describe one");
  auto* name = command.add_option("NAME", arguments.component, "Show this one's parameters")->type_name("");
  auto* schema = command.add_flag("--schema", arguments.schema, "Print the JSON Schema of pipelines, for editors");
  command.add_flag("--markdown", arguments.markdown, "Print the reference page")->excludes(name, schema);
  schema->excludes(name);
  command.footer(R"(Plugins are found beside the program, in SQUARC_PLUGIN_PATH, and in a pipeline's "plugins".

Example:
  squarc plugins esn)");
  command.callback([&] {
    if (arguments.schema) {
      print_editor_schema();
    } else if (arguments.markdown) {
      print_reference_page();
    } else {
      print_plugins(arguments.component);
    }
  });
}

void add_commands(CLI::App& app, Arguments& arguments) {
  app.add_flag("--version", arguments.version, "Print the version, and the kernels chosen for this CPU");
  app.require_subcommand(0, 1);
  app.footer(R"(Start with `squarc run --help` to compare simulations, or `squarc measure --help` for a recording.
Exit status: 0 done, 2 the input is wrong, 1 anything else, 130 interrupted.)");
  add_run(app, arguments);
  add_validate(app, arguments);
  add_study_command(app, arguments, report, "report", "Write a study's report again, and print its ranking",
                    "It works on an unfinished study too.\n\nExample:\n  squarc report study");
  add_study_command(
      app, arguments, export_study, "export", "Print a study as CSV, a row per evaluation",
      "Columns: substrate, run, evaluation, status, each metric, TASK.validation, TASK.test, TASK.predicted,\n"
      "and gene.NAME for each scalar gene.\n\n"
      "Example:\n  squarc export study > study.csv");
  add_measure(app, arguments.measure);
  add_pick(app, arguments.pick);
  add_simulate(app, arguments.simulate);
  add_graph(app, arguments.graph);
  add_plugins(app, arguments);
}

void dispatch(int argc, char** argv) {
  CLI::App app("squarc tells how good a material or a model is as a reservoir computer.", "squarc");
  Arguments arguments;
  add_commands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) {
      throw InputError(fmt::format("{}. See `squarc {} --help`.", error.what(), app.get_subcommands()[0]->get_name()));
    }
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    throw InputError(
        fmt::format("unknown command '{}'.{} See `squarc --help`.", argv[1], did_you_mean(argv[1], names)));
  }
  if (arguments.version) {
    print_version();
  } else if (app.get_subcommands().empty()) {
    throw InputError("give a command.\n\n" + app.help());
  }
}

// OpenBLAS reads these when a plugin loads it.
// NOLINTBEGIN(concurrency-mt-unsafe): no threads yet
void prepare_blas() {
  setenv("OPENBLAS_NUM_THREADS", "1", 1);  // or it starts a spinning thread on every core
#ifdef __x86_64__
  // It chooses kernels by the CPU's model, and may give one newer than itself slow or faulty ones.
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
  } else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    setenv("OPENBLAS_CORETYPE", "Haswell", 0);
  }
#endif
}
// NOLINTEND(concurrency-mt-unsafe)

int fail(const std::exception& error, ExitStatus status) {
  std::cerr << "squarc: " << error.what() << '\n';
  return status;
}

}  // namespace
}  // namespace squarc

int main(int argc, char** argv) {
  using namespace squarc;
  prepare_blas();
  std::signal(SIGXFSZ, SIG_IGN);  // a file past its limit is then an error to report, like a full disk
  try {
    dispatch(argc, argv);
    finish_output();
    return done;
  } catch (const InputError& error) {
    return fail(error, bad_input);
  } catch (const Interrupted& error) {
    return fail(error, interrupted);
  } catch (const std::bad_alloc&) {
    return fail(std::runtime_error("out of memory. Use fewer --threads, or a smaller substrate, population or table."),
                other_error);
  } catch (const std::exception& error) {
    return fail(error, other_error);
  }
}
