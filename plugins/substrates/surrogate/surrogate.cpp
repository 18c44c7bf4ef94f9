// Stands in for a deterministic substrate, and simulates each of its transitions only once (Vibe 3.2).
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "squarc/child.hpp"
#include "squarc/graphs/transition_table.hpp"

namespace {

using squarc::Child;
using squarc::InputError;
using squarc::TransitionTable;

constexpr const char* schema = R"({"required": ["substrate"], "properties": {
  "substrate": {"type": ["string", "object"], "component": "substrate",
                "description": "What it stands in for: deterministic, with snapshots, and taking only some levels"},
  "memory_limit": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 100, "unit": "MB",
                   "description": "For each instance. When the transitions fill it, they are forgotten"}
}})";

constexpr const char* child_key = "substrate";
constexpr std::size_t most_symbols = 4096;  // every state has a slot for each

double count_symbols(const squarc::Description& child) { return std::pow(child.levels.size(), child.inputs); }

// Every row of levels. The first input is the lowest digit of a row's index.
squarc::Matrix symbols_of(const squarc::Description& child) {
  squarc::Matrix rows(static_cast<std::size_t>(count_symbols(child)), child.inputs);
  for (std::size_t symbol = 0; symbol < rows.rows(); ++symbol) {
    std::size_t digits = symbol;
    for (double& value : rows.row(symbol)) {
      value = child.levels[digits % child.levels.size()];
      digits /= child.levels.size();
    }
  }
  return rows;
}

class Surrogate {
 public:
  static squarc::Description describe(const squarc::Json& parameters, const squarc::Host& host) {
    squarc::Description child = Child::describe(host, parameters, child_key);
    if (!child.deterministic) {
      throw InputError("its substrate is not deterministic, so no step can be remembered. Turn the noise off.");
    }
    if (!child.snapshots || !child.steppable) {
      throw InputError("its substrate has no snapshots, so no state can be recognised. Use that substrate directly.");
    }
    if (child.levels.empty()) {
      throw InputError(R"(its substrate takes any input, so steps would not recur. Give that one "input": "binary".)");
    }
    if (count_symbols(child) > most_symbols) {
      throw InputError(
          fmt::format("its substrate's {} inputs of {} levels make more than {} combinations. Use that "
                      "substrate directly.",
                      child.inputs, child.levels.size(), most_symbols));
    }
    child.most_inputs = child.inputs;
    return child;
  }

  Surrogate(const squarc::Json& parameters, std::size_t inputs, const squarc::Host& host)
      : description_(describe(parameters, host)),
        child_(host, parameters, child_key, inputs),
        table_(child_, description_.outputs, symbols_of(description_), TransitionTable::Outputs::keep),
        most_bytes_(parameters.at("memory_limit").get<std::size_t>() * 1'000'000) {}

  // A candidate is configured again for each task, and then keeps what it has learned.
  void configure(const squarc::Genes& genes, const squarc::Context& context) {
    const auto values = genes.under("");
    if (evaluation_ != context.evaluation || !std::ranges::equal(values, genes_)) {
      evaluation_.reset();  // in case the child fails
      table_.clear();
      child_.configure(genes, context);
      rest_ = table_.snapshot(table_.rest());
      genes_.assign(values.begin(), values.end());
      evaluation_ = context.evaluation;
    }
    reset();
  }

  void reset() { go_to(rest_); }

  void step(std::span<const double> input, std::span<double> output) {
    if (is_full()) go_to(saved_ = table_.snapshot(node_));
    const std::size_t symbol = symbol_of(input);
    const squarc::Node next = table_.follow(node_, symbol);
    table_.read(node_, symbol, output);
    node_ = next;
  }

  [[nodiscard]] std::size_t snapshot_length() const { return rest_.size(); }
  void save(std::span<unsigned char> bytes) const { std::ranges::copy(table_.snapshot(node_), bytes.begin()); }
  void restore(std::span<const unsigned char> bytes) { go_to(saved_.assign(bytes.begin(), bytes.end())); }
  void read_rest(std::span<double> output) { child_.read_rest(output.data()); }
  void locate(std::span<double> places) { std::ranges::copy(child_.places().view().values(), places.begin()); }

 private:
  [[nodiscard]] bool is_full() const { return table_.bytes() > most_bytes_; }

  void go_to(const std::string& snapshot) {
    if (is_full()) table_.clear();
    node_ = table_.node_of(snapshot);
  }

  [[nodiscard]] std::size_t symbol_of(std::span<const double> input) const {
    const std::vector<double>& levels = description_.levels;
    std::size_t symbol = 0;
    std::size_t place = 1;
    for (const double value : input) {
      const auto level = std::ranges::find(levels, value);
      if (level == levels.end()) {
        throw InputError(
            fmt::format("it got {}, but takes only {}. Encode the input.", value, fmt::join(levels, ", ")));
      }
      symbol += place * static_cast<std::size_t>(level - levels.begin());
      place *= levels.size();
    }
    return symbol;
  }

  squarc::Description description_;
  Child child_;
  TransitionTable table_;
  std::size_t most_bytes_;
  std::vector<double> genes_;                // of the table's candidate
  std::optional<std::uint64_t> evaluation_;  // the same
  std::string rest_;
  std::string saved_;  // scratch
  squarc::Node node_ = 0;
};

}  // namespace

SQUARC_PLUGIN(squarc::substrate<Surrogate>(
    {"surrogate", "1", "Gives the outputs of a bit-driven substrate faster, by remembering its transitions", schema}))
