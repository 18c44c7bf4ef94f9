// An electrode array as a substrate. A plugin derives from it, and brings an instrument.
#pragma once

#include <memory>
#include <string>

#include "layout.hpp"
#include "procedure.hpp"
#include "squarc/description.hpp"
#include "squarc/json.hpp"

namespace squarc {
class Genes;
}

namespace electrodes {

// The schema of an instrument's own parameters, with those of schema.hpp added.
std::string with_shared_schema(const char* own_schema);

class ElectrodeArray {
 public:
  static squarc::Description describe(const squarc::Json& parameters);

  ElectrodeArray(const squarc::Json& parameters, std::unique_ptr<Instrument> instrument, std::size_t samples = 1);

  void configure(const squarc::Genes& genes, const squarc_context& context);
  void reset() {}  // every run starts from rest
  void run(squarc::MatrixView input, std::span<double> output) { procedure_.run(input, output); }
  void locate(std::span<double> places) const;

 private:
  std::unique_ptr<Instrument> instrument_;
  Procedure procedure_;
  std::vector<Place> places_;
};

}  // namespace electrodes
