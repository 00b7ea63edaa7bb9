// Samples a large pattern, to choose how teams of many lanes sum over its columns. One team asks each
// question.
#pragma once

#include "transpose/mirror_search.hpp"
#include "transpose/sample_diagonals.hpp"
#include "transpose/weigh_hands.hpp"

namespace riffle::detail {

struct ColumnSurvey {
  MirrorReport mirrors;
  HandWeights weights;
  Diagonals diagonals;
};

/// The survey, and the lists that stay on the device.
template <int Hands>
struct ColumnFindings {
  ColumnSurvey survey;
  unsigned heavy_columns[Hands];
  int heavy_hands[Hands];
};

/// What is worth asking of a pattern.
struct ColumnQuestions {
  int diagonal_limit;  ///< Zero to look for none.
  int longest_walk;    ///< Zero to look for no mirrors. Longer rows must be too rare for the sample.
  bool seeks_heavy;
  Hands hands;  ///< Few enough to leave piles for the heavy columns, if they are sought.

  template <class Device, class Offset, class Index>
  static ColumnQuestions about(const Device& device, const PatternRef<Offset, Index>& a) {
    using Tuning = typename Device::Tuning::Transpose;
    const Count side = larger(a.rows, a.cols);
    const Count longest = a.facts.longest_row;
    ColumnQuestions questions{0, 0, a.cols <= 1 << heavy_column_bits, hands_for<Device>(a.nnz, a.cols)};
    if (side <= largest<int> && longest <= most_diagonals)
      questions.diagonal_limit = static_cast<int>(
          smaller<Count>(Tuning::Diagonal::affordable(a.nnz, side, longest), most_diagonals));
    if (a.rows == a.cols && Tuning::Pull::pays(a.rows, a.nnz, longest, device.workers()))
      questions.longest_walk = Tuning::Pull::longest_walk(a.rows, device.workers());
    if (questions.seeks_heavy)
      questions.hands.bits = smaller(questions.hands.bits, Tuning::Deal::lane_bits - 1);
    return questions;
  }
};

template <class Device, class Offset, class Index>
struct SurveyColumns {
  using Team = TeamOf<Device, Device::Tuning::Transpose::Deal::lanes>;
  using Findings = ColumnFindings<Team::lanes>;
  static constexpr int resident_teams = 1;
  static constexpr int teams = 3;
  static constexpr int mirror_samples = Team::lanes;

  union Scratch {
    DiagonalSample<Team> diagonals;
    ScanScratch<Team, int> scan;
    HandSample<Team> hands;
  };

  PatternRef<Offset, Index> a;
  ColumnQuestions asked;
  Findings* findings;

  RIFFLE_INLINE void sample_mirrors(const Team& team, Scratch& scratch) const {
    constexpr int unsymmetric = 1 << 16;
    const Count row = sampled_place(team.lane() + 1, a.rows);
    int faults = 0;
    if (const Count length = a.row_length(row); length > asked.longest_walk) {
      faults = unsymmetric;
    } else if (length > 0) {
      const Count entry = a.row_begin(row) + team.lane() % static_cast<int>(length);
      faults = (has_mirror(a, entry, row) ? 0 : unsymmetric) + (is_scattered<Device>(a, entry, row) ? 1 : 0);
    }
    faults = team_prefix(team, scratch.scan, faults).total;
    if (team.lane() == 0) findings->survey.mirrors = {faults / unsymmetric, faults % unsymmetric, 0};
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count question) const {
    ColumnSurvey& survey = findings->survey;
    if (question == 0) {
      scratch.hands.take(team, a, asked.hands, asked.seeks_heavy ? findings->heavy_columns : nullptr,
                         findings->heavy_hands, survey.weights);
    } else if (question == 1 && asked.longest_walk > 0) {
      sample_mirrors(team, scratch);
    } else if (question == 2 && asked.diagonal_limit > 0) {
      scratch.diagonals.take(team, a, asked.diagonal_limit, survey.diagonals);
    }
  }
};

}  // namespace riffle::detail
