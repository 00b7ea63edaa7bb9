// A B and A (B C), by cusparseSpGEMM or by its reuse path, and top row dots from batches of A B.
#include <deque>

#include "../batches.hpp"
#include "common.hpp"
#include "select_top.hpp"

namespace riffle::peers::cusparse {
namespace {

class Product {
 public:
  Product(cusparseHandle_t handle, const compare::Csr& a, const compare::Csr& b)
      : handle_(handle),
        one_(one(a.values)),
        type_(value_type(a.values)),
        output_(a.rows, b.cols, a),
        a_(describe(a)),
        b_(describe(b)),
        c_(describe(output_.csr())) {}

  void multiply_once(cusparseSpGEMMAlg_t algorithm) {
    const auto step = [&](auto function, auto... last) {
      check(function(handle_, plain, plain, one_, a_.get(), b_.get(), zero.data(), c_.get(), type_, algorithm,
                     state_.get(), last...));
    };
    std::size_t bytes = 0;
    step(cusparseSpGEMM_workEstimation, &bytes, nullptr);
    const DeviceBuffer estimate(bytes);
    step(cusparseSpGEMM_workEstimation, &bytes, estimate.get());

    std::size_t work_bytes = 0;
    if (algorithm == CUSPARSE_SPGEMM_ALG1) {
      step(cusparseSpGEMM_compute, &work_bytes, nullptr);
    } else {
      constexpr float share_of_products_at_once = 0.2F;
      step(cusparseSpGEMM_estimateMemory, share_of_products_at_once, &bytes, nullptr, nullptr);
      const DeviceBuffer scratch(bytes);
      step(cusparseSpGEMM_estimateMemory, share_of_products_at_once, &bytes, scratch.get(), &work_bytes);
    }
    const DeviceBuffer work(work_bytes);
    step(cusparseSpGEMM_compute, &work_bytes, work.get());
    allocate_output();
    step(cusparseSpGEMM_copy);
  }

  void analyse() {
    const auto step = [&](auto function, auto... last) {
      check(function(handle_, plain, plain, a_.get(), b_.get(), c_.get(), CUSPARSE_SPGEMM_DEFAULT,
                     state_.get(), last...));
    };
    std::size_t bytes = 0;
    step(cusparseSpGEMMreuse_workEstimation, &bytes, nullptr);
    DeviceBuffer estimate(bytes);
    step(cusparseSpGEMMreuse_workEstimation, &bytes, estimate.get());

    std::size_t copy_bytes = 0;
    std::size_t kept_bytes = 0;
    step(cusparseSpGEMMreuse_nnz, &bytes, nullptr, &copy_bytes, nullptr, &kept_bytes, nullptr);
    DeviceBuffer counting(bytes);
    const DeviceBuffer copying(copy_bytes);
    kept_[0] = DeviceBuffer(kept_bytes);
    step(cusparseSpGEMMreuse_nnz, &bytes, counting.get(), &copy_bytes, copying.get(), &kept_bytes,
         kept_[0].get());
    estimate = {};
    counting = {};

    allocate_output();
    const compare::Array& values = output_.csr().values;
    check(cudaMemsetAsync(values.data, 0, values.bytes()));  // a refill may multiply them by beta
    step(cusparseSpGEMMreuse_copy, &bytes, nullptr);
    kept_[1] = DeviceBuffer(bytes);
    step(cusparseSpGEMMreuse_copy, &bytes, kept_[1].get());
  }

  void refill() {
    check(cusparseSpGEMMreuse_compute(handle_, plain, plain, one_, a_.get(), b_.get(), zero.data(), c_.get(),
                                      type_, CUSPARSE_SPGEMM_DEFAULT, state_.get()));
  }

  [[nodiscard]] const Output& output() const { return output_; }

 private:
  using State = Owned<cusparseSpGEMMDescr_t, cusparseSpGEMM_destroyDescr>;

  void allocate_output() {
    std::int64_t rows = 0;
    std::int64_t cols = 0;
    std::int64_t entries = 0;
    check(cusparseSpMatGetSize(c_.get(), &rows, &cols, &entries));
    output_.allocate_entries(entries);
    const compare::Csr& c = output_.csr();
    check(cusparseCsrSetPointers(c_.get(), c.offsets.data, c.indices.data, c.values.data));
  }

  cusparseHandle_t handle_;
  const void* one_;
  cudaDataType type_;
  Output output_;
  SparseMatrix a_;
  SparseMatrix b_;
  SparseMatrix c_;
  State state_ = create<State>(cusparseSpGEMM_createDescr);
  std::array<DeviceBuffer, 2> kept_;
};

class Products : public compare::Trial {
 public:
  Products(cusparseHandle_t handle, const Problem& problem, cusparseSpGEMMAlg_t algorithm)
      : handle_(handle), problem_(problem), algorithm_(algorithm) {
    if (problem_.planned) {
      build();
    }
  }
  void run() override {
    if (!problem_.planned) {
      build();
      return;
    }
    for (Product& product : products_) {
      product.refill();
    }
  }
  compare::Result result() override { return products_.back().output().result(); }

 private:
  void build() {
    products_.clear();
    const bool triple = problem_.kernel == compare::Kernel::galerkin;
    append(problem_.a, triple ? append(problem_.b, problem_.c) : problem_.b);
  }

  const compare::Csr& append(const compare::Csr& a, const compare::Csr& b) {
    Product& product = products_.emplace_back(handle_, a, b);
    if (problem_.planned) {
      product.analyse();
    } else {
      product.multiply_once(algorithm_);
    }
    return product.output().csr();
  }

  cusparseHandle_t handle_;
  Problem problem_;
  cusparseSpGEMMAlg_t algorithm_;
  std::deque<Product> products_;
};

/// A product for each batch of rows, then a selection.
class TopRowDots : public compare::Trial {
 public:
  TopRowDots(cusparseHandle_t handle, const Problem& problem, cusparseSpGEMMAlg_t algorithm)
      : handle_(handle),
        problem_(problem),
        algorithm_(algorithm),
        batches_(cut_into_batches(download(problem.a.offsets).data(), download(problem.segment_runs).data(),
                                  problem.segment_runs.size - 1)),
        best_(problem.y.size * sizeof(std::int64_t)) {
    if (problem.columns != top_count) throw std::invalid_argument("the selection is built for another count");
    for (const Batch& batch : batches_) {
      const std::size_t bytes = batch.offsets.size() * sizeof(int);
      check(cudaMemcpy(offsets_.emplace_back(bytes).get(), batch.offsets.data(), bytes, cudaMemcpyDefault));
    }
  }
  void run() override {
    for (std::size_t i = 0; i < batches_.size(); ++i) {
      Product product(handle_, batches_[i].rows_of(problem_.a, offsets_[i].get<int>()), problem_.b);
      product.multiply_once(algorithm_);
      const std::int64_t first = std::int64_t{batches_[i].first_row} * top_count;
      select_top(product.output().csr(), best_.get<std::int64_t>() + first, problem_.y.as<double>() + first);
    }
  }
  compare::Result result() override {
    return {{}, compare::array_of(best_.get<std::int64_t>(), problem_.y.size), problem_.y};
  }

 private:
  static std::vector<int> download(const compare::Array& array) {
    std::vector<int> copy(array.size);
    check(cudaMemcpy(copy.data(), array.data, array.bytes(), cudaMemcpyDefault));
    return copy;
  }

  cusparseHandle_t handle_;
  Problem problem_;
  cusparseSpGEMMAlg_t algorithm_;
  std::vector<Batch> batches_;
  std::vector<DeviceBuffer> offsets_;
  DeviceBuffer best_;
};

cusparseSpGEMMAlg_t algorithm_named(std::string_view method) {
  if (method == "ALG1") return CUSPARSE_SPGEMM_ALG1;
  return method == "ALG2" ? CUSPARSE_SPGEMM_ALG2 : CUSPARSE_SPGEMM_ALG3;
}

}  // namespace

TrialPointer product(cusparseHandle_t handle, const Problem& problem, std::string_view method) {
  return std::make_unique<Products>(handle, problem, algorithm_named(method));
}

TrialPointer top_row_dots(cusparseHandle_t handle, const Problem& problem, std::string_view method) {
  return std::make_unique<TopRowDots>(handle, problem, algorithm_named(method));
}

}  // namespace riffle::peers::cusparse
