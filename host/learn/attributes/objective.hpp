#pragma once

#include <array>
#include <string_view>

#include "learn/attributes/options.hpp"
#include "learn/attributes/samples.hpp"

namespace taskdict {

/// The objective, term by term.
struct ObjectiveTerms {
  Index atoms = 0;             ///< K
  double reconstruction = 0;   ///< Σ‖x − a₀ − Aᵀz‖²
  double atom_norm = 0;        ///< ρ‖A‖²
  double atom_price = 0;       ///< λ²K
  double classifier_loss = 0;  ///< γ Σ hinge, or γ Σ‖y − b − Wᵀz‖²
  double classifier_norm = 0;  ///< ‖W‖², or γρ‖W‖²
  double relatedness = 0;      ///< (β/s̄) Σᵢⱼ sᵢⱼ‖zᵢ − zⱼ‖²

  double total() const {
    return reconstruction + atom_norm + atom_price + classifier_loss + classifier_norm +
           relatedness;
  }
};

inline constexpr std::array<std::pair<std::string_view, double ObjectiveTerms::*>, 6>
    objective_terms = {{{"reconstruction", &ObjectiveTerms::reconstruction},
                        {"atom_norm", &ObjectiveTerms::atom_norm},
                        {"atom_price", &ObjectiveTerms::atom_price},
                        {"classifier_loss", &ObjectiveTerms::classifier_loss},
                        {"classifier_norm", &ObjectiveTerms::classifier_norm},
                        {"relatedness", &ObjectiveTerms::relatedness}}};

/// Codes, with the best dictionary for them.
struct BinaryFactorisation {
  Bits codes;    ///< Z
  Bits by_atom;  ///< Zᵀ
  AtomFit fit;
  Matrix<float> classifier;           ///< W of the hinge: K × C, or K × 0 without one.
  std::vector<double> disagreements;  ///< Each bit's share of the relatedness term.
  ObjectiveTerms terms;
};

/// Equation 9 in its working form, for one training set.
///
/// The regression loss of section 4.3 is a reconstruction error too: the samples gain the columns
/// √γ·y, and the atoms the columns √γ·W. So it needs no code but for telling the terms apart.
class Objective {
 public:
  /// `centred` is this rank's share of the samples. It must outlive this, as must `relatedness`,
  /// which may be null. That and the `targets` are of all samples, and so is every result.
  Objective(Backend& backend, ConstView centred, const TargetSet& targets,
            const Relatedness* relatedness, const ObjectiveOptions& options,
            Communicator& ranks = alone());

  DeviceSamples& samples() { return samples_; }
  const DeviceSamples& samples() const { return samples_; }
  const SupervisedTerms& supervision() const { return supervision_; }
  double rho() const { return options_.ridge * samples_.rows(); }
  double atom_price() const { return options_.lambda * options_.lambda; }
  Index class_count() const { return classes_; }
  const ObjectiveOptions& options() const { return options_; }

  /// The state with these codes, as Zᵀ, whose sums ZᵀX are known. Throws InputError if its
  /// objective is not finite.
  BinaryFactorisation evaluate(Bits by_atom, Matrix<float> sums, Matrix<float> classifier) const;
  /// The same for codes Z, without the bits that tell nothing.
  BinaryFactorisation refit(const Bits& codes, const Matrix<float>& classifier) const;
  /// The same, with only these atoms of `state`.
  BinaryFactorisation keep_atoms(const BinaryFactorisation& state,
                                 std::span<const Index> atoms) const;
  void set_classifier(BinaryFactorisation& state, Matrix<float> classifier) const;

 private:
  ObjectiveOptions options_;
  RowPartition share_;
  Index features_;
  Index classes_ = 0;
  Matrix<float> regressed_;  // √γ·y, centred
  double feature_energy_;    // Σ‖x‖²
  double regressed_energy_;  // γ Σ‖y‖²
  Matrix<float> widened_;    // The samples beside those columns, if there are any.
  DeviceSamples samples_;
  SupervisedTerms supervision_;
};

}  // namespace taskdict
