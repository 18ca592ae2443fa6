#include "backend/cpu/working_set.hpp"

#include <deque>

#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/working_set.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/code_gradient-inl.hpp"
#include "backend/cpu/rounds-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

class Screener final : public WorkingSetSolver {
 public:
  Screener(ConstView dictionary, const ScaledDictionary& scaled, const CodingOptions& options)
      : scaled_(scaled),
        options_(options),
        shortlist_(scaled, options.nonnegative),
        fallback_(dictionary, options),
        adjoint_(dictionary, scaled, options.lambda2),
        products_(batch * scaled.width()),
        sum_(scaled.stride()) {}

  CsrMatrix solve(ConstView signals, const GuessOfRow& guess) override {
    signals_ = signals;
    found_.clear();
    places_.resize(signals.rows);
    scaled_.has_gram() ? screen_by_gram(guess) : screen_by_residuals(guess);

    CsrMatrix codes{scaled_.atoms()};
    codes.columns.reserve(found_.size());
    codes.values.reserve(found_.size());
    for (const auto& [first, count] : places_) {
      for (const auto& [atom, value] : std::span(found_).subspan(first, count)) {
        if (value == 0) continue;
        codes.columns.push_back(atom);
        codes.values.push_back(value);
      }
      codes.end_row();
    }
    return codes;
  }

  void find_terms(const float* signal, const float* code, const float* slopes, float* residual,
                  float* image, std::vector<GradientTerm>& terms) override {
    adjoint_.find_terms(signal, code, slopes, residual, image, terms);
  }

  void add_terms(std::span<const GradientTerm> terms, float* gradient) override {
    make_room(rows_, 2 * std::ssize(terms));
    make_room(weights_, 2 * std::ssize(terms));
    Index count = 0;
    for (const GradientTerm& term : terms) {
      rows_[count] = term.residual;
      weights_[count++] = -term.beta;
      rows_[count] = term.image;
      weights_[count++] = term.code;
    }
    subtract_rows(nullptr, rows_.data(), weights_.data(), count, scaled_.stride(), sum_.data());
    simd().add_floats(1, sum_.data(), scaled_.dimension(), gradient);
  }

  Index fallbacks() const override { return fallbacks_; }

 private:
  using Outcome = SignalRounds::Outcome;
  /// Signals in one product.
  static constexpr Index batch = 8 * ScaledDictionary::row_group;

  // The slopes are c − Gw, with the correlations c of a batch from one product.
  void screen_by_gram(const GuessOfRow& guess) {
    const Index stride = scaled_.stride();
    if (seats_.empty()) seats_.emplace_back(scaled_, options_);
    units_.resize(batch * stride);
    slopes_.resize(scaled_.width());
    SignalRounds& signal = seats_.front();
    for (Index first = 0; first < signals_.rows; first += batch) {
      const Index count = std::min(batch, signals_.rows - first);
      for (Index i = 0; i < count; ++i) {
        const float* entries = signals_.row(first + i);
        const double norm = std::sqrt(simd().wide_dot(entries, entries, signals_.cols));
        const double scale = norm > 0 ? 1 / norm : 0;
        float* unit = &units_[i * stride];
        for (Index j = 0; j < signals_.cols; ++j) unit[j] = static_cast<float>(entries[j] * scale);
      }
      scaled_.correlate(units_.data(), round_up(count, ScaledDictionary::row_group),
                        products_.data());
      for (Index i = 0; i < count; ++i) {
        signal.begin(signals_.row(first + i), guess ? guess(first + i) : nullptr);
        while (!advance(signal, first + i, slopes_of(signal, &products_[i * scaled_.width()]))) {
        }
      }
    }
  }

  SignalRounds::Screening slopes_of(const SignalRounds& signal, const float* correlations) {
    const std::span<const int> support = signal.support();
    float total = 1;
    gram_rows_.resize(support.size());
    for (std::size_t i = 0; i < support.size(); ++i) {
      gram_rows_[i] = scaled_.gram(support[i]);
      total += std::abs(signal.values()[i]);
    }
    // An entry of c or G is a sum of q terms of unit vectors, and a slope one of k + 1 such
    // entries.
    const float doubt =
        0x1p-24F * static_cast<float>(scaled_.dimension() + support.size() + 8) * total;
    if (support.empty()) return {correlations, 1, doubt};
    subtract_rows(correlations, gram_rows_.data(), signal.values(), std::ssize(support),
                  scaled_.width(), slopes_.data());
    return {slopes_.data(), 1, doubt};
  }

  // The slopes are U(x − Uᵀw). A signal that is solved gives its seat in the batch to the next.
  void screen_by_residuals(const GuessOfRow& guess) {
    const Index pairs = scaled_.stride() / 2;
    pairs_.resize(batch * pairs);
    while (std::ssize(seats_) < batch) seats_.emplace_back(scaled_, options_);
    struct Seated {
      SignalRounds* signal;
      Index row;
      double norm;  // Of the residual.
    };
    Seated seated[batch];
    for (Index i = 0; i < batch; ++i) seated[i].signal = &seats_[i];

    for (Index next = 0, count = 0; count > 0 || next < signals_.rows;) {
      for (; count < batch && next < signals_.rows; ++count, ++next) {
        seated[count].row = next;
        seated[count].signal->begin(signals_.row(next), guess ? guess(next) : nullptr);
      }
      for (Index i = 0; i < count; ++i) {
        const double* residual = seated[i].signal->residual();
        double square = 0;
        simd().dots({residual, 0, scaled_.stride()}, residual, 1, &square);
        seated[i].norm = std::sqrt(square);
        round_to_pairs(residual, scaled_.stride(), square > 0 ? 1 / seated[i].norm : 0,
                       &pairs_[i * pairs]);
      }
      scaled_.correlate(pairs_.data(), round_up(count, ScaledDictionary::row_group),
                        products_.data());
      for (Index i = count - 1; i >= 0; --i) {
        const auto [signal, row, norm] = seated[i];
        const SignalRounds::Screening screening = {
            &products_[i * scaled_.width()], static_cast<float>(norm / full_scale / full_scale),
            static_cast<float>(norm * (scaled_.rounding_error() + 1e-6))};
        if (advance(*signal, row, screening)) std::swap(seated[i], seated[--count]);
      }
    }
  }

  // True once the row has its code.
  bool advance(SignalRounds& signal, Index row, const SignalRounds::Screening& screening) {
    const Outcome outcome = signal.advance(screening, shortlist_);
    if (outcome == Outcome::needs_screening) return false;
    signal.write(outcome, code_);
    if (outcome == Outcome::needs_float64) {
      ++fallbacks_;
      fallback_.solve(signals_.row(row), code_);
    }
    // An entry's place is the number of smaller atoms, and counting them has no branch to foresee.
    const Index first = std::ssize(found_);
    places_[row] = {first, std::ssize(code_)};
    found_.resize(first + code_.size());
    for (const CodeEntry& entry : code_) {
      int place = 0;
      for (const CodeEntry& other : code_) place += other.atom < entry.atom ? 1 : 0;
      found_[first + place] = entry;
    }
    return true;
  }

  const ScaledDictionary& scaled_;
  const CodingOptions& options_;
  Shortlist shortlist_;
  Float64Solver fallback_;
  Index fallbacks_ = 0;
  SupportAdjoint adjoint_;
  std::deque<SignalRounds> seats_;
  AlignedFloats units_;
  std::vector<EntryPair> pairs_;
  AlignedFloats products_;
  AlignedFloats slopes_;
  std::vector<const float*> gram_rows_;
  std::vector<const float*> rows_;
  std::vector<float> weights_;
  AlignedFloats sum_;

  ConstView signals_;
  std::vector<CodeEntry> code_;
  std::vector<CodeEntry> found_;                 // In the order in which the rows were solved.
  std::vector<std::pair<Index, Index>> places_;  // Of each row's entries, and their number.
};

WorkingSetSolver* new_screener(ConstView dictionary, const ScaledDictionary& scaled,
                               const CodingOptions& options) {
  return new Screener(dictionary, scaled, options);
}

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {

HWY_EXPORT(new_screener);

std::unique_ptr<WorkingSetSolver> WorkingSetSolver::make(ConstView dictionary,
                                                         const ScaledDictionary& scaled,
                                                         const CodingOptions& options) {
  return std::unique_ptr<WorkingSetSolver>(
      HWY_DYNAMIC_DISPATCH(new_screener)(dictionary, scaled, options));
}

}  // namespace taskdict::cpu
#endif
