#pragma once

#include <cstddef>
#include <cstdint>

#include "squarc/dataset.hpp"
#include "squarc/recording.hpp"

namespace table {

// The parameters of the same names.
struct Layout {
  std::size_t horizon;
  std::size_t washout;
  double train;
  double validation;
  double test;
  bool independent_rows;
  bool shuffle;
  std::size_t hold;
};

squarc::Dataset make_dataset(const squarc::Samples& samples, const Layout& layout, std::uint64_t seed);

}  // namespace table
