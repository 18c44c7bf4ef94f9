// The encoder for substrates that take only bits.

#include "squarc/bit_code.hpp"
#include "squarc/encoder.hpp"
#include "squarc/plugin.hpp"

namespace {

const char* schema() {
  static const std::string text = [] {
    auto properties = squarc::Json::parse(R"({
      "bits": {"type": "integer", "minimum": 1, "maximum": 10000, "default": 40,
        "description": "Length of the string that the values of a row share"},
      "seed": {"type": "integer", "minimum": 0, "maximum": 4294967295, "default": 1, "description": "Fixes the shuffle"}
    })");
    properties.update(squarc::Json::parse(squarc::BitFormat::properties));
    return squarc::Json{{"properties", properties}}.dump();
  }();
  return text.c_str();
}

class Bits : public squarc::Encoder {
 public:
  explicit Bits(const squarc::Json& parameters)
      : format_(parameters), length_(parameters.at("bits")), seed_(parameters.at("seed")) {}

  squarc::Encoding start(std::size_t values) override {
    code_ = squarc::BitCode(format_, values, length_, seed_);
    return {1, length_, {-1, 1}};
  }

  void encode(std::span<const double> row, std::span<double> encoded) const override { code_.encode(row, encoded); }

 private:
  squarc::BitFormat format_;
  std::size_t length_;
  std::uint64_t seed_;
  squarc::BitCode code_;
};

}  // namespace

SQUARC_PLUGIN(squarc::component<squarc::Encoder, Bits>({"bits", "1", "Plays a row as a string of bits", schema()}))
