// `task = "dictionary"`, sparse files, and inputs that are larger than the memory that is used.
#include <sys/resource.h>
#include <fstream>
#include "cli/program.hpp"
#include "io/archive.hpp"
#include "io/array/array_writers.hpp"

namespace taskdict {

class Dictionaries : public Program {
 protected:
  Dictionaries() {
    folder.write("data/features.npy", encode_npy(random_unit_rows(300, 10, random)));
  }

  /// Zeros, which take no room on the disk, but for a last row of ones.
  void write_long_file(const std::string& name, Index rows, Index cols) const {
    const Path file = folder.write(name, npy_header("<f4", fmt::format("{}, {}", rows, cols)));
    resize_file(file, file_size(file) + (rows - 1) * cols * sizeof(float));
    std::ofstream(file, std::ios::app | std::ios::binary)
        << bytes_of<float>(std::vector<float>(cols, 1));
  }

  /// The peak of a command that must succeed, with the pages of the files that it has mapped.
  double megabytes_of(const std::string& arguments) const {
    const std::string command =
        fmt::format("cd '{}' && exec '{}' {} --device cpu --threads 2 >.out",
                    folder.path().string(), TASKDICT_PROGRAM, arguments);
    const pid_t child = fork();
    if (child == 0) std::_Exit(execl("/bin/sh", "sh", "-c", command.c_str(), nullptr));
    int status = 0;
    rusage usage{};
    wait4(child, &status, 0, &usage);
    EXPECT_EQ(status, 0) << arguments;
    return static_cast<double>(usage.ru_maxrss) / 1024;
  }

  Random random{5};
  const std::string train = "train dictionary --set dictionary.atoms=20 --set coding.lambda=0.2 ";
};

TEST_F(Dictionaries, TrainsAModelThatCodeEncodeAndInspectTake) {
  const auto report = ask(train + "--data data --out model");
  EXPECT_EQ(report["objectives"].size(), 10);
  EXPECT_LT(report["objectives"].back(), report["objectives"].front());
  ask(train + "--data data/features.npy --out again --threads 1");
  EXPECT_EQ(read_bytes(folder / "again"), read_bytes(folder / "model"));
  const auto model = ask("inspect model");
  EXPECT_EQ(model["task"], "dictionary");
  EXPECT_EQ(model["dimension"], 10);

  folder.write("atoms.npy", read_archive(folder / "model").at("dictionary.npy"));
  const auto coded = ask("code data/features.npy --dictionary atoms.npy --lambda 0.2 --out z.npy");
  EXPECT_LT(coded["optimality_residual"], 1e-6);
  ask("code data/features.npy --dictionary model --out z.npz");
  EXPECT_EQ(matrix("z.npz"), matrix("z.npy"));
  EXPECT_NEAR(ask("inspect z.npz")["nonzeros"], 300 * coded["mean_nonzeros"].get<double>(), 1e-6);
  EXPECT_EQ(ask("encode model data data --out twice.npz")["rows"], 600);
  EXPECT_EQ(matrix("twice.npz").select_rows(numbers_between(300, 600)), matrix("z.npy"));

  // Codes are signals in turn.
  ask(train + "--data z.npz --out sparse.model");
  ask(train + "--data z.npy --out dense.model");
  EXPECT_EQ(read_bytes(folder / "sparse.model"), read_bytes(folder / "dense.model"));
}

TEST_F(Dictionaries, RefusesWhatCannotBeDone) {
  EXPECT_THAT(refusal(train + "--data data --out model --set dictionary.atoms=301"),
              Says("features.npy: has 300 rows", "dictionary.atoms = 301"));
  EXPECT_THAT(refusal(train + "--data data --out model --set coding.lambda=5"), Says("too large"));
  EXPECT_THAT(refusal("run dictionary --data data --out results"), Says("taskdict train"));
  ask(train + "--data data --out model");
  EXPECT_THAT(refusal("encode model data --packed --out z.npy"), Says("model", "not bits"));
  EXPECT_THAT(refusal("predict model data --out z.txt"), Says("model", "not an attribute model"));

  Matrix<float> late(300'000, 16);
  late(299'999, 3) = NAN;
  folder.write("late.npy", encode_npy(late));
  folder.write("atoms.npy", encode_npy(random_unit_rows(2, 16, random)));
  EXPECT_THAT(refusal("code late.npy --dictionary atoms.npy --out z.npy"),
              Says("late.npy: row 300000, column 4"));
  EXPECT_FALSE(exists(folder / "z.npy"));
}

// The file has 400 MB.
TEST_F(Dictionaries, ALongFileGoesThroughInBlocks) {
  constexpr Index rows = 400'000;
  write_long_file("long.npy", rows, 250);
  folder.write("atoms.npy", encode_npy(Matrix<float>(1, 250, std::vector<float>(250, 0.1F))));
  EXPECT_LT(megabytes_of("code long.npy --dictionary atoms.npy --lambda2 0 --out z.npz"), 150);
  EXPECT_NEAR(matrix("z.npz")(rows - 1, 0), (25 - 0.25) / 2.5, 1e-5);

  folder.write("few/features.npy", encode_npy(random_matrix(12, 250, random)));
  folder.write("few/labels.txt", "a\na\na\nb\nb\nb\nc\nc\nc\nd\nd\nd\n");
  ask("train attributes-paper --data few --set dictionary.max_atoms=4 --out model");
  EXPECT_LT(megabytes_of("predict model long.npy --out classes.txt"), 150);
  EXPECT_EQ(file_size(folder / "classes.txt"), 2 * rows);
}

}  // namespace taskdict
