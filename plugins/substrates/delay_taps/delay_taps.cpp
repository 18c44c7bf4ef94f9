// The linear control: channel c is the input of first + c steps ago.
#include <algorithm>

#include "squarc/substrate.hpp"

namespace {

constexpr const char* schema = R"({"properties": {
  "first": {"type": "integer", "minimum": 0, "maximum": 10000, "default": 1, "unit": "steps",
            "description": "The shortest delay; 0 is the input itself"},
  "last": {"type": "integer", "minimum": 0, "maximum": 10000, "default": 10, "unit": "steps",
           "description": "The longest delay"},
  "input": {"enum": ["continuous", "binary"], "default": "continuous",
            "description": "A binary substrate takes only -1 and 1, and is a shift register that rests at -1"}
}})";

class DelayTaps {
 public:
  static squarc::Description describe(const squarc::Json& parameters) {
    const std::size_t first = parameters.at("first");
    const std::size_t last = parameters.at("last");
    if (last < first) throw squarc::InputError("'last' is below 'first'. Raise 'last' or lower 'first'.");
    squarc::Description description{.outputs = last - first + 1, .snapshots = true};
    if (parameters.at("input") == "binary") description.levels = {-1, 1};
    return description;
  }

  DelayTaps(const squarc::Json& parameters, std::size_t /*inputs*/)
      : first_(parameters.at("first")),
        rest_(parameters.at("input") == "binary" ? -1 : 0),
        history_(parameters.at("last").get<std::size_t>() + 1) {}

  void configure(const squarc::Genes& /*genes*/, const squarc::Context& /*context*/) {}

  void reset() { std::ranges::fill(history_, rest_); }

  void step(std::span<const double> input, std::span<double> output) {
    std::ranges::copy_backward(std::span(history_).first(history_.size() - 1), history_.end());
    history_.front() = input.front();
    std::ranges::copy(std::span(history_).subspan(first_), output.begin());
  }

  // The last `last` inputs. The one before them has left the last tap, and no later output depends on it.
  [[nodiscard]] std::size_t snapshot_length() const { return (history_.size() - 1) * sizeof(double); }
  void save(std::span<unsigned char> bytes) { std::ranges::copy_n(history_bytes(), std::ssize(bytes), bytes.begin()); }
  void restore(std::span<const unsigned char> bytes) { std::ranges::copy(bytes, history_bytes()); }

 private:
  unsigned char* history_bytes() { return reinterpret_cast<unsigned char*>(history_.data()); }

  std::size_t first_;
  double rest_;
  std::vector<double> history_;  // by delay
};

}  // namespace

SQUARC_PLUGIN(squarc::substrate<DelayTaps>({"delay_taps", "1", "Delayed copies of the input: the linear control",
                                            schema}))
