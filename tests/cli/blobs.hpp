// Feature folders whose right answers are known.
#pragma once

#include <fmt/ranges.h>
#include "cli/program.hpp"
#include "io/array/npy.hpp"

namespace taskdict {

/// Three classes in six columns, sorted by class. With no gap they are pure noise.
inline Matrix<double> blobs(Index rows, std::uint64_t seed, double gap = 8) {
  Random random(seed);
  Matrix<double> x = random_matrix(rows, 6, random).cast<double>();
  for (Index i = 0; i < rows; ++i) x(i, 1 + 3 * i / rows) += gap;
  return x;
}

inline std::string blob_labels(Index rows) {
  std::string lines;
  for (Index i = 0; i < rows; ++i) lines += fmt::format("{}\n", 3 * i / rows);
  return lines;
}

/// `line(i)` for each of the `rows`, below the header.
template <class Line>
std::string table_of(const std::string& header, std::span<const Index> rows, const Line& line) {
  std::string text = header + "\n";
  for (const Index i : rows) text += line(i) + "\n";
  return text;
}

inline std::string cells_of(const Matrix<double>& x, Index i) {
  return fmt::format("{}", fmt::join(x.row(i), ","));
}

inline std::vector<Index> shuffled(Index count, std::uint64_t seed) {
  std::vector<Index> order = numbers_between(0, count);
  Random(seed).shuffle(order);
  return order;
}

class Blobs : public Program {
 protected:
  std::string train(const std::string& keys = "") const {
    return "train attributes --data d --out model --overwrite --set dictionary.max_atoms=8 " + keys;
  }

  std::string predictions(const std::string& file) const {
    ask("predict model " + file + " --out answers --overwrite");
    return read_bytes(folder / "answers");
  }

  void write_folder(const Matrix<double>& x, const std::string& name = "d") const {
    folder.write(name + "/features.npy", encode_npy(x));
    folder.write(name + "/labels.txt", blob_labels(x.rows()));
  }

  const std::vector<Index> all = numbers_between(0, 60);
  const std::string csv = "--set data.features=features.csv ";
};

}  // namespace taskdict
