#include <gmock/gmock.h>

#include "table_file.hpp"

namespace squarc::table_tests {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

constexpr std::string_view device =
    "time,1_V[V],1_I[A],2_V[V],2_I[A],3_V[V],note\n"
    "0,1,9,4,nan,7,start\n"
    "1,2,8,3,,7,12\n"
    "2,3,9,5,nan,7,\"end, at last\"\n";

TEST(TableSelection, DefaultOutputsAreTheOtherChannels) {
  const Recording recording = recording_of(device, select_columns("1_V[V]"));
  EXPECT_THAT(recording.input, ElementsAre(1, 2, 3));
  EXPECT_THAT(recording.channels, ElementsAre("1_I[A]", "2_V[V]", "3_V[V]"));
  EXPECT_THAT(values_of(recording.states), ElementsAre(9, 4, 7, 8, 3, 7, 9, 5, 7));
  EXPECT_THAT(recording.skipped, ElementsAre(FieldsAre("time", "strictly increasing"), FieldsAre("2_I[A]", "empty"),
                                             FieldsAre("note", "text")));
}

TEST(TableSelection, OnlyStarsAreSpecialAndTheInputIsNoOutput) {
  const auto channels = [](const std::vector<std::string>& outputs, const std::vector<std::string>& ignore) {
    return recording_of(device, select_columns("1_V[V]", outputs, ignore)).channels;
  };
  EXPECT_THAT(channels({"*_V[V]"}, {}), ElementsAre("2_V[V]", "3_V[V]"));
  EXPECT_THAT(channels({"*_V[V]"}, {"3*", "1*"}), ElementsAre("2_V[V]"));
  EXPECT_THAT(channels({"3*V*]", "time", "t*"}, {}), ElementsAre("time", "3_V[V]"));
  EXPECT_THAT(error_of([&] { channels({"?_V[V]"}, {}); }), HasSubstr("--outputs '?_V[V]' matches no column"));
  EXPECT_THAT(error_of([&] { channels({}, {"z*"}); }), HasSubstr("--ignore 'z*' matches no column"));
  EXPECT_THAT(error_of([&] { channels({"1_V*"}, {}); }), HasSubstr("no output column is left"));
  EXPECT_THAT(error_of([&] { channels({"*[A]"}, {}); }), HasSubstr("line 2: column '2_I[A]' holds 'nan'"));
}

TEST(TableSelection, LetterCaseIsIgnoredOnlyWithoutDoubt) {
  constexpr std::string_view table = "Drive,Vout,vout\n1,2,3\n";
  EXPECT_EQ(recording_of(table, select_columns("drive")).input_name, "Drive");
  EXPECT_THAT(recording_of(table, select_columns("vout")).input, ElementsAre(3));
  EXPECT_THAT(recording_error(table, select_columns("VOUT")), HasSubstr("could mean 'Vout' or 'vout'"));
  EXPECT_THAT(recording_error("u,x,u\n1,2,3\n"), HasSubstr("columns 1 and 3 are both named 'u'"));
}

TEST(TableSelection, AnUnknownInputListsTheColumns) {
  EXPECT_THAT(
      recording_error("My run\nvoltage,x\n1,2\n", select_columns("voltag")),
      HasSubstr("line 2: --input 'voltag' matches no column. Did you mean 'voltage'? The columns are 'voltage', 'x'."));
}

TEST(TableSelection, ReadsAPublishedNanowireRecording) {
  const auto shared = std::filesystem::path(__FILE__).parent_path() / "../../../../shared";
  const auto path = shared / "recordings/nanowire_random_input.txt";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent";
  const Recording recording = read_recording(path, select_columns("8_V[V]", {"*_V[V]"}, {"17_V[V]"}));
  EXPECT_EQ(recording.states.rows(), 3000);
  EXPECT_EQ(recording.states.columns(), 14);
  EXPECT_EQ(recording.input[0], 2.6502342224121094);
}

}  // namespace
}  // namespace squarc::table_tests
