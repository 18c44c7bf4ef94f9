#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tables/rows.hpp"
#include "tables/text_file.hpp"

namespace squarc::tables {

struct Header {
  char separator = ',';
  std::vector<std::string> names;  // A name may be empty, but not the last one.
  std::size_t padded_width = 0;    // With the blank fields after the last name.
  std::size_t line = 0;
  Position body;  // Below the names and their units.
};

// Finds the separator and the column names from the top of the file. `known_name` is a name to expect, or empty.
// Only lines above the first row of numbers can become the header, so a wrong guess cannot swallow such rows.
Header find_header(const TextFile& file, std::string_view known_name);

}  // namespace squarc::tables
