#include "tables/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

#include "tables/rows.hpp"

namespace squarc::tables {
namespace {

constexpr std::size_t min_part_bytes = 1 << 20;
constexpr unsigned max_parts = 16;

void refuse_ragged_row(const TextFile& file, const Header& header, const RowReader& row) {
  const std::size_t width = header.names.size();
  const auto fields = row.fields();
  if (fields.size() == width) return;
  // A remark under a blank name is harmless, but a number there may have been pushed out of its column.
  const auto is_number = [](std::string_view field) { return parse_cell(field).kind == CellKind::number; };
  const bool is_short = fields.size() < width;
  if (!is_short && row.filled_width() <= header.padded_width &&
      std::ranges::none_of(fields.subspan(width), is_number)) {
    return;
  }
  const bool may_be_commas = !is_short && header.separator == ',';
  file.fail(row.line(),
            fmt::format("the row that starts with {} has {} field(s), but the header on line {} has {}. Correct or "
                        "delete the row.{}",
                        excerpt(fields[0]), is_short ? fields.size() : row.filled_width(), header.line, width,
                        may_be_commas ? " If its numbers hold commas, separate the columns with semicolons." : ""));
}

// Runs the first job on this thread, when it is waited for, and each other job on its own.
std::vector<std::future<void>> start_for_each(auto& items, const auto& job) {
  std::vector<std::future<void>> jobs;
  jobs.reserve(items.size());
  for (auto& item : items) {
    const auto policy = jobs.empty() ? std::launch::deferred : std::launch::async | std::launch::deferred;
    jobs.push_back(std::async(policy, job, std::ref(item)));
  }
  return jobs;
}

}  // namespace

// Whole lines that one thread reads.
struct Table::Part {
  Position start;
  std::size_t end = 0;
  std::size_t lines = 0;
  std::size_t first_row = 0;
  std::size_t rows = 0;
  bool ends_in_quotes = false;
  std::vector<Column> columns;
};

Table::Table(const TextFile& file, const Header& header, const std::vector<bool>& wanted)
    : file_(file), header_(header) {
  for (std::size_t position = 0; position < wanted.size(); ++position) {
    if (!wanted[position]) continue;
    columns_.emplace_back().position = position;
    columns_.back().name = header.names[position];
  }
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 2U, max_parts);
  if (!read_in_parts(std::min(threads, (file.text().size() / min_part_bytes) + 1))) read_in_parts(1);
  if (rows_ == 0) file.fail(header.line, "no rows follow this header. Add a line of numbers per time step.");

  for (const Column& column : columns_) {
    if (column.is_text()) continue;
    has_decimal_points_ = has_decimal_points_ || column.point.surely_decimal;
    has_decimal_commas_ = has_decimal_commas_ || column.comma.surely_decimal;
  }
}

std::vector<Table::Part> Table::divide(std::size_t count) const {
  const std::string_view text = file_.text();
  std::vector<Part> parts(count);
  std::size_t offset = std::min(header_.body.offset, text.size());
  for (Part& part : parts) {
    part.start.offset = offset;
    offset = part.end = std::min(text.find('\n', offset + (text.size() / count)), text.size() - 1) + 1;
  }
  const auto count_lines = [&](Part& part) {
    Position position{part.start.offset, 0};
    while (position.offset < part.end) file_.take_line(position);
    part.lines = position.line;
  };
  for (auto& job : start_for_each(parts, count_lines)) job.get();
  return parts;
}

void Table::read(Part& part) {
  part.columns = columns_;
  double* const first = values_.row(part.first_row).data();
  double* value = first;
  RowReader row(file_, header_.separator, part.start, part.end);
  while (row.advance()) {
    if (row.is_comment()) continue;
    refuse_ragged_row(file_, header_, row);
    const auto fields = row.fields();
    for (Column& column : part.columns) *value++ = column.add(fields[column.position], row.line());
  }
  part.rows = static_cast<std::size_t>(value - first) / columns_.size();
  part.ends_in_quotes = row.next().line > part.start.line + part.lines;
}

// False if a quoted field spans two parts, which makes the later ones meaningless.
bool Table::read_in_parts(std::size_t count) {
  std::vector<Part> parts = divide(count);
  std::size_t line = header_.body.line;
  std::size_t most_rows = 0;
  for (Part& part : parts) {
    part.start.line = std::exchange(line, line + part.lines);
    part.first_row = most_rows;
    // The second bound keeps blank lines from inflating a wide table.
    most_rows += std::min(part.lines, ((part.end - part.start.offset) / header_.names.size()) + 1);
  }
  values_.resize(most_rows, columns_.size());

  auto jobs = start_for_each(parts, [this](Part& part) { read(part); });
  for (std::size_t index = 0; index < count; ++index) {
    jobs[index].get();
    if (parts[index].ends_in_quotes) return false;
  }
  for (const Part& part : parts) {
    for (std::size_t index = 0; index < columns_.size(); ++index) columns_[index].append(part.columns[index]);
    filled_.push_back(values_.view().slice(part.first_row, part.rows));
    rows_ += part.rows;
  }
  return true;
}

bool Table::is_clock(const Column& column) const {
  return column.increases && column.texts == 0 && column.numbers > 1 && 2 * column.numbers > rows_;
}

// The column's other numbers settle what 1,234 or 1.234 means. Failing that, the other columns do.
void Table::refuse_doubtful_marks(const Column& column) const {
  const auto refuse = [&](const MarkUse& mark, std::string_view name) {
    if (mark.surely_decimal || !mark.may_group_thousands) return;
    file_.fail(mark.may_group_thousands.line,
               fmt::format("{} holds {}, where the {} could mark decimals or thousands. Save the table with decimal "
                           "points and no thousands separators.",
                           column.label(), mark.may_group_thousands.text, name));
  };
  if (!has_decimal_commas_ || has_decimal_points_) refuse(column.comma, "comma");
  if (has_decimal_commas_) refuse(column.point, "point");
}

void Table::refuse_flaws(const std::vector<const Column*>& chosen, std::string_view cure) const {
  const Column* flawed = nullptr;
  for (const Column* column : chosen) {
    if (column->not_a_number && (!flawed || column->not_a_number.line < flawed->not_a_number.line)) flawed = column;
  }
  if (flawed) {
    file_.fail(flawed->not_a_number.line, fmt::format("{} holds {} where a finite number is needed. {}",
                                                      flawed->label(), flawed->not_a_number.text, cure));
  }
  for (const Column* column : chosen) refuse_doubtful_marks(*column);
}

std::vector<double> Table::values(const Column& column, std::string_view cure) const {
  refuse_flaws({&column}, cure);
  std::vector<double> series;
  series.reserve(rows_);
  for (const MatrixView block : filled_) {
    for (std::size_t row = 0; row < block.rows; ++row) series.push_back(block.row(row)[&column - columns_.data()]);
  }
  return series;
}

std::vector<std::string> Table::labels(const Column& column) const {
  std::vector<std::string> labels;
  RowReader row(file_, header_.separator, header_.body, file_.text().size());
  while (row.advance()) {
    if (row.is_comment()) continue;
    const std::string_view text = row.fields()[column.position];
    const Cell cell = parse_cell(text);
    const bool missing = cell.kind == CellKind::missing && lower_case(text) != "none";  // a likely name of a class
    if (missing || text.empty() || is_spreadsheet_error(text)) {
      file_.fail(row.line(), fmt::format("{} holds {} where a class is needed. Name the class or delete the row.",
                                         column.label(), text.empty() ? "an empty cell" : excerpt(text)));
    }
    labels.push_back(cell.kind == CellKind::number ? fmt::format("{}", cell.value + 0.0) : std::string(text));
  }
  return labels;
}

// Packs the values in place, because a second matrix would double the memory.
Matrix Table::take_values(const std::vector<const Column*>& chosen, std::string_view cure) {
  refuse_flaws(chosen, cure);
  double* packed = values_.data();
  for (const MatrixView block : std::exchange(filled_, {})) {
    for (std::size_t row = 0; row < block.rows; ++row) {
      for (const Column* column : chosen) *packed++ = block.row(row)[column - columns_.data()];
    }
  }
  values_.resize(rows_, chosen.size());
  return std::move(values_);
}

}  // namespace squarc::tables
