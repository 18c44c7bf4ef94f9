#include "core/study/study.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include "core/pipeline/place.hpp"
#include "core/study/bytes.hpp"

namespace squarc {
namespace {

namespace fs = std::filesystem;

constexpr const char* database_name = "study.db";
constexpr int application_id = 0x53515243;  // "SQRC"
constexpr int format_version = 1;
constexpr std::size_t page_bytes = 16384;  // a quarter of the writes of the default, for large genomes

// Arrays stand apart, so that reading the results never passes over them.
constexpr const char* tables = R"(
  CREATE TABLE manifest (json TEXT NOT NULL);
  CREATE TABLE gene_arrays (id INTEGER PRIMARY KEY, genes BLOB NOT NULL);
  CREATE TABLE evaluations (
    substrate TEXT NOT NULL, run INTEGER NOT NULL, evaluation INTEGER NOT NULL,
    failure TEXT, metric_values BLOB NOT NULL, curves BLOB NOT NULL,
    scalar_genes BLOB NOT NULL, gene_arrays INTEGER REFERENCES gene_arrays,
    PRIMARY KEY (substrate, run, evaluation)) WITHOUT ROWID;)";

FileLock lock_folder(const fs::path& folder, Study::Access access) {
  auto lock = FileLock::try_folder(folder, access == Study::Access::read);
  if (!lock) Place{folder.string()}.fail("is in use by another squarc process. Wait for it to end, or stop it.");
  return std::move(*lock);
}

const fs::path& existing_folder(const fs::path& folder) {
  if (!fs::is_regular_file(folder / database_name)) {
    Place{folder.string()}.fail("holds no study. Give the folder that `squarc run` had as its --out.");
  }
  return folder;
}

const fs::path& made_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device) throw fs::filesystem_error("cannot make the folder", folder, error);
  if (error) Place{folder.string()}.fail("cannot be a study folder: " + error.message() + ". Choose another --out.");
  return folder;
}

// A process killed while it made the study leaves an empty database, and perhaps its journal.
void require_nothing_else(const fs::path& folder) {
  for (const auto& member : fs::directory_iterator(folder)) {
    const std::string name = member.path().filename();
    if (name != database_name && name != database_name + std::string("-journal")) {
      Place{folder.string()}.fail("holds other files, such as '" + name +
                                  "', and no study. Give --out a new or empty folder.");
    }
  }
}

Manifest read_manifest(SQLite::Database& database) {
  return Manifest::from_text(database.execAndGet("SELECT json FROM manifest").getString());
}

std::set<std::string> measured_substrates(SQLite::Database& database) {
  std::set<std::string> names;
  SQLite::Statement query(database, "SELECT DISTINCT substrate FROM evaluations");
  while (query.executeStep()) names.insert(query.getColumn(0).getString());
  return names;
}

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

constexpr const char* record_columns = "run, evaluation, failure, metric_values, curves, scalar_genes";

Record read_record(const std::string& substrate, SQLite::Statement& query, bool with_arrays) {
  Record record{substrate, query.getColumn(0).getUInt(), query.getColumn(1).getUInt(), {}, {}};
  record.outcome.failure = query.getColumn(2).getString();
  read_list(query.getColumn(3), record.outcome.values);
  read_list(query.getColumn(4), record.outcome.curves);
  Genome genome;
  read_list(query.getColumn(5), genome.scalars);
  if (with_arrays) read_list(query.getColumn(6), genome.arrays);
  record.genome = std::make_shared<const Genome>(std::move(genome));
  return record;
}

// Words a database error for the user.
template <class Action>
auto explained(const fs::path& folder, const Action& action) {
  try {
    return action();
  } catch (const SQLite::Exception& error) {
    const Place place{(folder / database_name).string()};
    if (error.getErrorCode() == SQLITE_NOTADB) place.fail("is not a study. Give another folder.");
    if (error.getErrorCode() == SQLITE_CORRUPT)
      place.fail("is damaged. Restore it from a copy, or give another folder.");
    throw std::runtime_error(
        fmt::format("{}: {}. What was stored is safe. Check the disk's free space and permissions, then run the same "
                    "command again.",
                    place.file, error.what()));
  }
}

}  // namespace

Study::Study(const fs::path& folder, Access access)
    : folder_(folder), lock_(lock_folder(existing_folder(folder), access)) {
  explained(folder_, [&] {
    if (!open_database(false)) Place{folder.string()}.fail("holds no study yet. Run `squarc run` again.");
    manifest_ = read_manifest(*database_);
  });
}

Study::Study(const fs::path& folder, const Manifest& manifest)
    : folder_(folder), lock_(lock_folder(made_folder(folder), Access::write)), manifest_(manifest) {
  if (!fs::is_regular_file(folder / database_name)) require_nothing_else(folder);
  explained(folder_, [&] {
    const bool exists = open_database(true);
    if (exists) {
      const std::string found =
          find_contradiction(read_manifest(*database_), manifest, measured_substrates(*database_));
      if (!found.empty()) {
        Place{folder.string()}.fail("the pipeline contradicts this study: " + found +
                                    ". Restore that, or give --out a new folder.");
      }
    } else {
      require_nothing_else(folder);
      database_->exec(fmt::format("PRAGMA page_size = {}", page_bytes));
    }
    SQLite::Transaction transaction(*database_);
    if (!exists) {
      database_->exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", application_id,
                                  format_version, tables));
    }
    database_->exec("DELETE FROM manifest");
    SQLite::Statement insert(*database_, "INSERT INTO manifest VALUES (?)");
    insert.bind(1, manifest.to_text());
    insert.exec();
    transaction.commit();
  });
}

Study::~Study() = default;

bool Study::open_database(bool create) {
  // Readers open it for writing too, to roll back what a killed process left. SQLite opens a protected file read-only.
  // The path is absolute, or SQLite would take a folder called "file:..." for a URI.
  constexpr int busy_milliseconds = 60000;  // wait for someone who has it open in another SQLite program
  database_ = std::make_unique<SQLite::Database>(fs::absolute(folder_ / database_name).string(),
                                                 SQLite::OPEN_READWRITE | (create ? SQLite::OPEN_CREATE : 0),
                                                 busy_milliseconds);
  const auto number = [&](const char* query) { return database_->execAndGet(query).getInt(); };
  if (number("PRAGMA page_count") == 0) return false;
  const Place place{(folder_ / database_name).string()};
  if (number("PRAGMA application_id") != application_id) {
    place.fail("is another program's database. Give another folder.");
  }
  if (const int version = number("PRAGMA user_version"); version != format_version) {
    place.fail(fmt::format("has study format {}, but this program reads {}. Upgrade squarc.", version, format_version));
  }
  return true;
}

std::size_t Study::bytes_per_record(const SubstratePlan& plan) {
  constexpr std::size_t typical_row = 200;
  // What an array leaves over after whole pages shares a page only with others that fit beside it.
  const std::size_t array = plan.layout.array_count * sizeof(float);
  const std::size_t rest = array % page_bytes;
  return typical_row + (plan.layout.scalar_count * sizeof(double)) + array - rest +
         (rest == 0 ? 0 : page_bytes / (page_bytes / rest));
}

// The default rollback journal writes appended pages once, where a write-ahead log would write every genome twice.
void Study::store(std::span<const Record> records) {
  const std::scoped_lock lock(mutex_);
  explained(folder_, [&] {
    SQLite::Transaction transaction(*database_);
    SQLite::Statement arrays(*database_, "INSERT INTO gene_arrays (genes) VALUES (?)");
    SQLite::Statement row(*database_, "INSERT INTO evaluations VALUES (?, ?, ?, NULLIF(?, ''), ?, ?, ?, NULLIF(?, 0))");
    for (const Record& record : records) {
      const bool has_arrays = !record.genome->arrays.empty();
      if (has_arrays) {
        bind_list(arrays, 1, record.genome->arrays);
        arrays.exec();
        arrays.reset();
      }
      SQLite::bind(row, record.substrate, integer(record.run), integer(record.evaluation), record.outcome.failure);
      bind_list(row, 5, record.outcome.values);
      bind_list(row, 6, record.outcome.curves);
      bind_list(row, 7, record.genome->scalars);
      row.bind(8, has_arrays ? database_->getLastInsertRowid() : 0);
      row.exec();
      row.reset();
    }
    transaction.commit();
  });
}

std::size_t Study::count(const std::string& substrate, std::size_t run) const {
  const std::scoped_lock lock(mutex_);
  return explained(folder_, [&] {
    SQLite::Statement query(*database_, "SELECT count(*) FROM evaluations WHERE substrate = ? AND run = ?");
    SQLite::bind(query, substrate, integer(run));
    query.executeStep();
    return query.getColumn(0).getUInt();
  });
}

std::vector<Record> Study::load(const std::string& substrate, std::size_t run, std::size_t first,
                                std::size_t count) const {
  const std::scoped_lock lock(mutex_);
  return explained(folder_, [&] {
    SQLite::Statement query(
        *database_,
        fmt::format("SELECT {}, genes FROM evaluations LEFT JOIN gene_arrays ON id = evaluations.gene_arrays "
                    "WHERE substrate = ? AND run = ? AND evaluation >= ? AND evaluation < ? ORDER BY 2",
                    record_columns));
    SQLite::bind(query, substrate, integer(run), integer(first), integer(first + count));
    std::vector<Record> records;
    while (query.executeStep()) records.push_back(read_record(substrate, query, true));
    return records;
  });
}

void Study::for_each_record(const std::string& substrate, const std::function<void(const Record&)>& visit) const {
  const std::scoped_lock lock(mutex_);
  explained(folder_, [&] {
    SQLite::Statement query(
        *database_, fmt::format("SELECT {} FROM evaluations WHERE substrate = ? ORDER BY 1, 2", record_columns));
    query.bind(1, substrate);
    while (query.executeStep()) visit(read_record(substrate, query, false));
  });
}

}  // namespace squarc
