#include "core/study/record_tables.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>

#include <deque>

#include "core/study/bytes.hpp"

namespace squarc {
namespace {

// Arrays stand apart, so that reading the results never passes over them.
constexpr const char* record_tables = R"(
  CREATE TABLE gene_arrays (id INTEGER PRIMARY KEY, genes BLOB NOT NULL);
  CREATE TABLE evaluations (
    substrate TEXT NOT NULL, run INTEGER NOT NULL, evaluation INTEGER NOT NULL,
    failure TEXT, metric_values BLOB NOT NULL, curves BLOB NOT NULL,
    scalar_genes BLOB NOT NULL, gene_arrays INTEGER REFERENCES gene_arrays,
    PRIMARY KEY (substrate, run, evaluation)) WITHOUT ROWID;
  CREATE TABLE repeats (
    substrate TEXT NOT NULL, run INTEGER NOT NULL, evaluation INTEGER NOT NULL,
    failure TEXT, reference INTEGER NOT NULL, metric_values BLOB NOT NULL,
    PRIMARY KEY (substrate, run, evaluation)) WITHOUT ROWID;
  CREATE TABLE scores (
    substrate TEXT NOT NULL, run INTEGER NOT NULL, evaluation INTEGER NOT NULL, task TEXT NOT NULL,
    failure TEXT, task_values BLOB NOT NULL,
    PRIMARY KEY (substrate, task, run, evaluation)) WITHOUT ROWID;
  CREATE TABLE predictions (
    substrate TEXT NOT NULL, run INTEGER NOT NULL, evaluation INTEGER NOT NULL, task TEXT NOT NULL,
    error REAL NOT NULL, low REAL NOT NULL, high REAL NOT NULL, outside INTEGER NOT NULL,
    PRIMARY KEY (substrate, task, run, evaluation)) WITHOUT ROWID;)";

std::int64_t integer(std::size_t value) { return static_cast<std::int64_t>(value); }

template <class List>
void bind_list(SQLite::Statement& statement, int index, const List& list) {
  const std::string bytes = to_bytes(list);
  statement.bind(index, bytes.data(), static_cast<int>(bytes.size()));
}

template <class List>
void read_list(const SQLite::Column& column, List& list) {
  if (column.isNull()) return;
  from_bytes({static_cast<const char*>(column.getBlob()), static_cast<std::size_t>(column.getBytes())}, list);
}

RecordKey read_key(SQLite::Statement& query) { return {query.getColumn(0).getUInt(), query.getColumn(1).getUInt()}; }

// Binds the first three columns and the next few, and leaves any further ones as they are bound.
template <class... Columns>
void insert(SQLite::Statement& statement, const Record& record, const Columns&... columns) {
  SQLite::bind(statement, record.substrate, integer(record.run), integer(record.evaluation), columns...);
  statement.exec();
  statement.reset();
}

// One task's rows of `scores` or `predictions`, walked in step with the evaluations.
class TaskRows {
 public:
  TaskRows(SQLite::Database& database, const char* columns, const char* table, const RecordQuery& wanted,
           const std::string& task)
      : query_(database, fmt::format("SELECT run, evaluation, {} FROM {} WHERE substrate = ? AND task = ? "
                                     "AND (run, evaluation) >= (?, ?) ORDER BY 1, 2",
                                     columns, table)) {
    SQLite::bind(query_, wanted.substrate, task, integer(wanted.first.run), integer(wanted.first.evaluation));
    query_.executeStep();
  }

  // Null if it has no such row. Keys must rise.
  SQLite::Statement* at(RecordKey key) {
    while (query_.hasRow() && read_key(query_) < key) query_.executeStep();
    return query_.hasRow() && read_key(query_) == key ? &query_ : nullptr;
  }

 private:
  SQLite::Statement query_;
};

Record read_outcome(const std::string& substrate, SQLite::Statement& query) {
  const RecordKey key = read_key(query);
  Record record{substrate, key.run, key.evaluation, {}, {}};
  record.outcome.failure = query.getColumn(2).getString();
  read_list(query.getColumn(3), record.outcome.values);
  return record;
}

Record read_evaluation(const RecordQuery& wanted, SQLite::Statement& query) {
  Record record = read_outcome(wanted.substrate, query);
  read_list(query.getColumn(4), record.outcome.curves);
  Genome genome;
  read_list(query.getColumn(5), genome.scalars);
  read_list(query.getColumn(6), genome.arrays);
  record.genome = std::make_shared<const Genome>(std::move(genome));
  return record;
}

TaskScore read_score(SQLite::Statement* row) {
  TaskScore score;
  if (row == nullptr) return score;
  score.failure = row->getColumn(2).getString();
  read_list(row->getColumn(3), score.values);
  return score;
}

std::optional<Prediction> read_prediction(SQLite::Statement* row) {
  if (row == nullptr) return std::nullopt;
  return Prediction{row->getColumn(2), row->getColumn(3), row->getColumn(4), row->getColumn(5).getInt() != 0};
}

}  // namespace

void create_record_tables(SQLite::Database& database) { database.exec(record_tables); }

void write_records(SQLite::Database& database, const Manifest& manifest, std::span<const Record> records) {
  SQLite::Statement arrays(database, "INSERT INTO gene_arrays (genes) VALUES (?)");
  SQLite::Statement row(database, "INSERT INTO evaluations VALUES (?, ?, ?, NULLIF(?, ''), ?, ?, ?, NULLIF(?, 0))");
  SQLite::Statement score(database, "INSERT INTO scores VALUES (?, ?, ?, ?, NULLIF(?, ''), ?)");
  SQLite::Statement prediction(database, "INSERT INTO predictions VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  SQLite::Statement repeat(database, "INSERT INTO repeats VALUES (?, ?, ?, NULLIF(?, ''), ?, ?)");
  for (const Record& record : records) {
    if (record.repeats) {
      bind_list(repeat, 6, record.outcome.values);
      insert(repeat, record, record.outcome.failure, integer(*record.repeats));
    } else if (record.genome) {
      const bool has_arrays = !record.genome->arrays.empty();
      if (has_arrays) {
        bind_list(arrays, 1, record.genome->arrays);
        arrays.exec();
        arrays.reset();
      }
      bind_list(row, 5, record.outcome.values);
      bind_list(row, 6, record.outcome.curves);
      bind_list(row, 7, record.genome->scalars);
      row.bind(8, has_arrays ? database.getLastInsertRowid() : 0);
      insert(row, record, record.outcome.failure);
    }
    for (std::size_t task = 0; task < record.scores.size(); ++task) {
      if (!record.scores[task].tried()) continue;
      bind_list(score, 6, record.scores[task].values);
      insert(score, record, manifest.tasks[task].name, record.scores[task].failure);
    }
    for (std::size_t task = 0; task < record.predictions.size(); ++task) {
      if (const auto& guess = record.predictions[task]) {
        insert(prediction, record, manifest.tasks[task].name, guess->error, guess->low, guess->high,
               static_cast<int>(guess->outside));
      }
    }
  }
}

void read_records(SQLite::Database& database, const Manifest& manifest, const RecordQuery& wanted,
                  const std::function<void(Record&)>& visit) {
  SQLite::Statement query(database, R"(
    SELECT run, evaluation, failure, metric_values, curves, scalar_genes,
           iif(?1, (SELECT genes FROM gene_arrays WHERE id = e.gene_arrays), NULL)
    FROM evaluations e WHERE substrate = ?2 AND (run, evaluation) >= (?3, ?4) AND (run, evaluation) < (?5, ?6)
      AND (?7 = '' OR failure IS NULL AND NOT EXISTS (
        SELECT 1 FROM scores WHERE substrate = ?2 AND task = ?7 AND run = e.run AND evaluation = e.evaluation))
    ORDER BY 1, 2 LIMIT ?8)");
  SQLite::bind(query, static_cast<int>(wanted.with_arrays), wanted.substrate, integer(wanted.first.run),
               integer(wanted.first.evaluation), integer(wanted.end.run), integer(wanted.end.evaluation),
               wanted.unscored_on, integer(wanted.most));
  std::deque<TaskRows> scores;
  std::deque<TaskRows> predictions;
  for (const TaskPlan& task : manifest.tasks) {
    scores.emplace_back(database, "failure, task_values", "scores", wanted, task.name);
    predictions.emplace_back(database, "error, low, high, outside", "predictions", wanted, task.name);
  }
  while (query.executeStep()) {
    Record record = read_evaluation(wanted, query);
    for (TaskRows& rows : scores) record.scores.push_back(read_score(rows.at(record.key())));
    for (TaskRows& rows : predictions) record.predictions.push_back(read_prediction(rows.at(record.key())));
    visit(record);
  }
}

std::vector<Record> read_repeats(SQLite::Database& database, const std::string& substrate) {
  SQLite::Statement query(database,
                          "SELECT run, evaluation, failure, metric_values, reference FROM repeats "
                          "WHERE substrate = ? ORDER BY 1, 2");
  query.bind(1, substrate);
  std::vector<Record> records;
  while (query.executeStep()) {
    records.push_back(read_outcome(substrate, query));
    records.back().repeats = query.getColumn(4).getUInt();
  }
  return records;
}

}  // namespace squarc
