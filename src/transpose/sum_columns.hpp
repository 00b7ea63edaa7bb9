// Chooses how a backend sums over each column of a matrix without a transpose.
#pragma once

#include "transpose/pull_columns.hpp"
#include "transpose/route_by_one_lane.hpp"
#include "transpose/route_by_teams.hpp"
#include "transpose/scatter_columns.hpp"
#include "transpose/sum_diagonals.hpp"
#include "transpose/survey_columns.hpp"

namespace riffle::detail {

/// As `sum_columns`, for teams of many lanes and a matrix that is worth a wait.
template <class Device, class Offset, class Index, class TermsOf, class Finish>
bool sum_surveyed_columns(const Device& device, const PatternRef<Offset, Index>& a, const TermsOf& terms_of,
                          const Finish& finish) {
  using Survey = SurveyColumns<Device, Offset, Index>;
  const auto asked = ColumnQuestions::about(device, a);
  const Buffer<typename Survey::Findings> buffer(device, 1);
  auto* findings = buffer.data();
  Diagonals* diagonals = &findings->survey.diagonals;
  launch(device, "riffle::survey_columns", Survey::teams, Survey{a, asked, findings});
  Buffer<DiagonalMask> masks = mask_diagonals(device, a, asked.diagonal_limit, diagonals);
  const ColumnSurvey survey = read_back(device, &findings->survey);

  if (asked.diagonal_limit > 0 && survey.diagonals.count > 0) {
    sum_diagonals(device, a, survey.diagonals.count, diagonals->names, masks.data(), terms_of, finish);
    return true;
  }
  masks = {};
  if (asked.longest_walk > 0 && !survey.mirrors.gives_up(Survey::mirror_samples) &&
      pull_columns(device, a, &findings->survey.mirrors, asked.longest_walk, terms_of, finish))
    return true;
  const Route route = survey.weights.heavy_count > 0
                          ? Route{asked.hands, survey.weights, findings->heavy_columns, findings->heavy_hands}
                          : Route{hands_for<Device>(a.nnz, a.cols), survey.weights};
  return route_by_teams(device, a, route, terms_of, finish);
}

/// Calls finish(column, sum) with the sum of terms_of(row)(entry) over each column, in the order of the
/// transpose's rows. `terms_of.values()` and `terms_of.prefetch_row` serve prefetching. Finishes none and
/// returns false where transposing is quicker. May wait.
template <class Device, class Offset, class Index, class TermsOf, class Finish>
bool sum_columns(const Device& device, const PatternRef<Offset, Index>& a, const TermsOf& terms_of,
                 const Finish& finish) {
  if (!a.facts.canonical || a.nnz == 0) return false;
  if constexpr (has_one_lane<Device>) {
    using Router = ColumnRouter<Device, decltype(terms_of(0)(0)), Offset, Index>;
    const ColumnSample<Index> sample(a, Device::Tuning::Transpose::Scatter::samples(device.workers(), a.nnz));
    if (!scatter_columns(device, a, sample, terms_of, finish))
      Router(device, a, sample).run(device, terms_of, finish);
    return true;
  } else {
    if (Device::Tuning::Transpose::is_worth_a_survey(a.rows, a.nnz, device.workers()))
      return sum_surveyed_columns(device, a, terms_of, finish);
    // A square matrix's columns are most often like its rows.
    const Count long_column = a.rows == a.cols ? a.facts.longest_row : 0;
    return route_by_teams(device, a, Route{hands_for<Device>(a.nnz, a.cols), {long_column, 0}}, terms_of,
                          finish);
  }
}

}  // namespace riffle::detail
