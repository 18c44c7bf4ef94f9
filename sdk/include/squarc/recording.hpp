#pragma once

#include <filesystem>
#include <squarc/matrix.hpp>
#include <string>
#include <vector>

// Readers of users' tables, in the forms that docs/recordings.md lists. They throw InputError.
namespace squarc {

struct RecordingSelection {
  std::string input;
  std::vector<std::string> outputs;  // Patterns. With none, every column that looks like a channel is an output.
  std::vector<std::string> ignore;   // Patterns.
};

// A column that was left out of the default outputs: "empty", "strictly increasing", "text" or "no name".
struct SkippedColumn {
  std::string name;
  std::string reason;
};

struct Recording {
  std::string input_name;
  std::vector<double> input;
  std::vector<std::string> channels;  // In the order of the file.
  Matrix states;                      // Time by channel.
  std::vector<SkippedColumn> skipped;
};

Recording read_recording(const std::filesystem::path& path, const RecordingSelection& selection);

// A table with a header and a column per input. Every value is in [-1, 1].
Matrix read_input_series(const std::filesystem::path& path);

// The columns of these names, in this order.
Matrix read_named_columns(const std::filesystem::path& path, const std::vector<std::string>& names);

struct SampleSelection {
  std::vector<std::string> inputs;   // Patterns.
  std::vector<std::string> targets;  // Patterns.
  bool labels = false;               // The one target column holds classes, as words or numbers.
  bool targets_may_be_inputs = false;
};

// Columns are in the order of the file.
struct Samples {
  std::vector<std::string> input_names;
  std::vector<std::string> target_names;
  Matrix inputs;
  Matrix targets;                   // Without labels.
  std::vector<std::string> labels;  // Equal numbers are spelt alike.
};

Samples read_samples(const std::filesystem::path& path, const SampleSelection& selection);

}  // namespace squarc
