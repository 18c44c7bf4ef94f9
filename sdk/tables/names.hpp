#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tables/header.hpp"
#include "tables/text_file.hpp"

namespace squarc::tables {

// Both match exactly, or else ignoring letter case if that leaves no doubt, and throw if nothing matches.

std::size_t find_input(const TextFile& file, const Header& header, std::string_view name);

// Flags the columns that match any pattern. Only '*' is special. `option` names the patterns' source in messages.
std::vector<bool> match_columns(const TextFile& file, const Header& header, std::string_view option,
                                const std::vector<std::string>& patterns);

}  // namespace squarc::tables
