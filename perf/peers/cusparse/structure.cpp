// Transpose, add, coloring and block SpMV, which cuSPARSE offers through its older, typed interface.
#include "common.hpp"

namespace riffle::peers::cusparse {
namespace {

using General = Owned<cusparseMatDescr_t, cusparseDestroyMatDescr>;
constexpr double unit = 1;

/// A matrix as the typed interface takes it.
struct Operand {
  explicit Operand(const compare::Csr& a)
      : rows(static_cast<int>(a.rows)),
        cols(static_cast<int>(a.cols)),
        entries(static_cast<int>(a.entries())),
        offsets(a.offsets.as<int>()),
        indices(a.indices.as<int>()),
        values(a.values.as<double>()) {}

  int rows;
  int cols;
  int entries;
  int* offsets;
  int* indices;
  double* values;
};

class Transpose : public compare::Trial {
 public:
  Transpose(cusparseHandle_t handle, const Problem& problem) : handle_(handle), a_(problem.a) {}
  void run() override {
    output_ = {};
    output_ = Output(a_.cols, a_.rows, a_);
    output_.allocate_entries(a_.entries());
    const Operand a(a_);
    const Operand t(output_.csr());
    const auto step = [&](auto function, auto last) {
      check(function(handle_, a.rows, a.cols, a.entries, a.values, a.offsets, a.indices, t.values, t.offsets,
                     t.indices, CUDA_R_64F, CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO,
                     CUSPARSE_CSR2CSC_ALG1, last));
    };
    std::size_t bytes = 0;
    step(cusparseCsr2cscEx2_bufferSize, &bytes);
    const DeviceBuffer workspace(bytes);
    step(cusparseCsr2cscEx2, workspace.get());
  }
  compare::Result result() override { return output_.result(); }

 private:
  cusparseHandle_t handle_;
  compare::Csr a_;
  Output output_;
};

class Add : public compare::Trial {
 public:
  Add(cusparseHandle_t handle, const Problem& problem)
      : handle_(handle), problem_(problem), a_(problem.a), b_(problem.b) {
    if (problem_.planned) {
      analyse();
    }
  }
  void run() override {
    if (!problem_.planned) {
      analyse();
    }
    step(cusparseDcsrgeam2, workspace_.get());
  }
  compare::Result result() override { return output_.result(); }

 private:
  void analyse() {
    output_ = {};
    workspace_ = {};
    output_ = Output(a_.rows, a_.cols, problem_.a);
    std::size_t bytes = 0;
    step(cusparseDcsrgeam2_bufferSizeExt, &bytes);
    workspace_ = DeviceBuffer(bytes);
    int entries = 0;
    check(cusparseXcsrgeam2Nnz(handle_, a_.rows, a_.cols, kind_.get(), a_.entries, a_.offsets, a_.indices,
                               kind_.get(), b_.entries, b_.offsets, b_.indices, kind_.get(),
                               output_.csr().offsets.as<int>(), &entries, workspace_.get()));
    output_.allocate_entries(entries);
  }

  template <class Function, class Last>
  void step(Function function, Last last) {
    const Operand c(output_.csr());
    check(function(handle_, a_.rows, a_.cols, &unit, kind_.get(), a_.entries, a_.values, a_.offsets,
                   a_.indices, &unit, kind_.get(), b_.entries, b_.values, b_.offsets, b_.indices, kind_.get(),
                   c.values, c.offsets, c.indices, last));
  }

  cusparseHandle_t handle_;
  Problem problem_;
  Operand a_;
  Operand b_;
  General kind_ = create<General>(cusparseCreateMatDescr);
  DeviceBuffer workspace_;
  Output output_;
};

class Color : public compare::Trial {
 public:
  Color(cusparseHandle_t handle, const Problem& problem)
      : handle_(handle), a_(problem.a), colors_(problem.a.offsets.bytes()) {}
  void run() override {
    int count = 0;
    check(cusparseDcsrcolor(handle_, a_.rows, a_.entries, kind_.get(), a_.values, a_.offsets, a_.indices,
                            &unit, &count, colors_.get<int>(), nullptr, info_.get()));
  }
  compare::Result result() override { return {{}, compare::array_of(colors_.get<int>(), a_.rows), {}}; }

 private:
  using Info = Owned<cusparseColorInfo_t, cusparseDestroyColorInfo>;

  cusparseHandle_t handle_;
  Operand a_;
  DeviceBuffer colors_;
  General kind_ = create<General>(cusparseCreateMatDescr);
  Info info_ = create<Info>(cusparseCreateColorInfo);
};

class BlockedSpmv : public compare::Trial {
 public:
  BlockedSpmv(cusparseHandle_t handle, const Problem& problem) : handle_(handle), problem_(problem) {
    check(cudaMemsetAsync(problem.y.data, 0, problem.y.bytes()));  // the call may multiply y by beta
  }
  void run() override {
    constexpr int side = 3;
    const Operand a(problem_.b);
    check(cusparseDbsrmv(handle_, CUSPARSE_DIRECTION_ROW, plain, a.rows, a.cols, a.entries, &unit,
                         kind_.get(), a.values, a.offsets, a.indices, side, problem_.x.as<double>(),
                         zero.data(), problem_.y.as<double>()));
  }
  compare::Result result() override { return {{}, {}, problem_.y}; }

 private:
  cusparseHandle_t handle_;
  Problem problem_;
  General kind_ = create<General>(cusparseCreateMatDescr);
};

}  // namespace

TrialPointer blocked_spmv(cusparseHandle_t handle, const Problem& problem) {
  return std::make_unique<BlockedSpmv>(handle, problem);
}

TrialPointer transpose(cusparseHandle_t handle, const Problem& problem) {
  return std::make_unique<Transpose>(handle, problem);
}
TrialPointer add(cusparseHandle_t handle, const Problem& problem) {
  return std::make_unique<Add>(handle, problem);
}
TrialPointer color(cusparseHandle_t handle, const Problem& problem) {
  return std::make_unique<Color>(handle, problem);
}

}  // namespace riffle::peers::cusparse
