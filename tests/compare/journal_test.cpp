#include "journal.hpp"

#include <catch2/catch_test_macros.hpp>
#include <filesystem>

using riffle::bench::Journal;
using riffle::compare::Outcome;

TEST_CASE("a new process recalls finished cases and leaves out the contender that crashed") {
  const std::string path = "journal_test.jsonl";
  std::filesystem::remove(path);
  Outcome finished{"road", 3, 3, 5, "color_fast", "", {{}}};
  finished.records[0].ms = 0.1;
  finished.records[0].colors = 4;
  finished.on_fewer_threads = {{2, finished.records[0]}};
  finished.matrix_checksum = "12ab";
  const Outcome unfinished{"road", 3, 3, 5, "add", "", {}};
  {
    Journal first(path);
    first.starting(finished, "cub");
    first.finished(finished);
    CHECK(Journal(path).crashes() == 0);
    first.starting(unfinished, "cuda");
    first.starting(unfinished, "cub");
  }

  Journal second(path);
  CHECK(second.crashes() == 1);
  const auto recalled = second.recall("road", "color_fast").value().records.at(0);
  CHECK(recalled.ms == 0.1);
  CHECK(recalled.colors == 4);
  CHECK_FALSE(recalled.plan_ms);
  CHECK(second.recall("road", "color_fast").value().on_fewer_threads.at(0).threads == 2);
  CHECK(second.recall("road", "color_fast").value().matrix_checksum == "12ab");
  CHECK_FALSE(second.recall("road", "add"));
  CHECK_NOTHROW(second.starting(unfinished, "cuda"));
  CHECK_THROWS(second.starting(unfinished, "cub"));
  second.finished(unfinished);
  std::filesystem::remove(path);
}
