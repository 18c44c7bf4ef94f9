#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "squarc/matrix.hpp"
#include "tables/column.hpp"
#include "tables/header.hpp"
#include "tables/text_file.hpp"

namespace squarc::tables {

// The wanted columns of the rows under a header. The file must outlive it.
class Table {
 public:
  // Throws if a row has the wrong number of fields.
  Table(const TextFile& file, const Header& header, const std::vector<bool>& wanted);

  [[nodiscard]] std::span<const Column> columns() const { return columns_; }

  // True if the column is time or a row count. A clock may miss a few readings.
  [[nodiscard]] bool is_clock(const Column& column) const;

  // Both take members of columns(), in order, and throw at the first cell that is not a certain, finite number,
  // advising `cure`. take_values() uses up the table's values.
  [[nodiscard]] std::vector<double> values(const Column& column, std::string_view cure) const;
  Matrix take_values(const std::vector<const Column*>& chosen, std::string_view cure);

  // The cells of a member of columns(), as names of classes. Throws at one that is blank or marked as missing.
  [[nodiscard]] std::vector<std::string> labels(const Column& column) const;

 private:
  struct Part;
  [[nodiscard]] std::vector<Part> divide(std::size_t count) const;
  void read(Part& part);
  bool read_in_parts(std::size_t count);
  void refuse_flaws(const std::vector<const Column*>& chosen, std::string_view cure) const;
  void refuse_doubtful_marks(const Column& column) const;

  const TextFile& file_;
  Header header_;
  std::vector<Column> columns_;
  Matrix values_;
  std::vector<MatrixView> filled_;  // Each part leaves unused rows in values_ for its blank lines and comments.
  std::size_t rows_ = 0;
  bool has_decimal_points_ = false;
  bool has_decimal_commas_ = false;
};

}  // namespace squarc::tables
