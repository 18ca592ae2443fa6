// Brief trainings, and real signals and full disks to stop them with.
#pragma once

#include <spawn.h>

#include <csignal>

#include "cli/program.hpp"
#include "io/archive.hpp"
#include "io/array/npy.hpp"

namespace taskdict {

class Interruption : public Program {
 protected:
  Interruption() {
    Random random(1);
    Matrix<float> features = random_matrix(240, 16, random);
    std::string labels;
    for (int i = 0; i < features.rows(); ++i) {
      features(i, i % 6) += 2;
      labels += fmt::format("class{}\n", i % 6);
    }
    folder.write("data/features.npy", encode_npy(features));
    folder.write("data/labels.txt", labels);
    folder.write("bits.toml",
                 "task = 'attributes'\ndictionary.max_atoms = 24\nsplit.count = 2\n"
                 "objective = {lambda = 0.05, gamma = 0.05, beta = 0.001}\n");
  }

  void add_shapes() const {
    Random random(2);
    for (int i = 0; i < 12; ++i) {
      write_archive(folder / fmt::format("shapes/class{}/{}.npz", i % 3, i),
                    {{"descriptors.npy", encode_npy(random_unit_rows(60, 6, random))}});
    }
    folder.write("bags.toml",
                 "dictionary = {atoms = 8, samples = 500, iterations = 10}\n"
                 "training.adam.steps = 60\nsplit = {count = 1, train_per_class = 2}\n");
  }

  /// Runs the program with a checkpoint at every offer, and sends it the signal once `checkpoint`
  /// has been written anew and holds the stage. A program that ends first is started again.
  void interrupt(const std::string& arguments, int signal, const Path& checkpoint,
                 const std::string& stage = "dictionary") const {
    for (int attempt = 0; attempt < 50; ++attempt) {
      const std::string before = bytes_or_none(checkpoint);
      const pid_t child = start(arguments);
      int status = 0;
      for (bool sent = false; waitpid(child, &status, sent ? 0 : WNOHANG) == 0; usleep(200)) {
        const std::string now = bytes_or_none(checkpoint);
        sent = !now.empty() && now != before && holds_stage(now, stage) && kill(child, signal) == 0;
      }
      if (WIFSIGNALED(status) && exists(folder / checkpoint)) {
        EXPECT_EQ(WTERMSIG(status), signal);
        if (signal == SIGKILL) return;
        EXPECT_THAT(bytes(".err"), Says("Interrupted", "--resume"));
        EXPECT_EQ(drafts(), 0);
        return;
      }
      ASSERT_TRUE(WIFSIGNALED(status) || WEXITSTATUS(status) == 0) << bytes(".err");
      remove_all(folder / "out");
    }
    FAIL() << "never stopped in time: " << arguments;
  }

  /// As on a disk with room for no file above this many blocks of 512 bytes.
  Finished run_cramped(int blocks, const std::string& arguments,
                       const std::string& interval = "inf") const {
    return shell(fmt::format("(ulimit -f {} && TASKDICT_CHECKPOINT_SECONDS={} '{}' {})", blocks,
                             interval, TASKDICT_PROGRAM, arguments));
  }

  std::string bytes(const Path& name) const { return read_bytes(folder / name); }

  /// The visible files below a folder.
  std::map<Path, std::string> contents(const Path& name) const {
    std::map<Path, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / name)) {
      const Path file = entry.path().lexically_relative(folder / name);
      if (entry.is_regular_file() && ("/" + file.string()).find("/.") == std::string::npos)
        files[file] = read_bytes(entry.path());
    }
    return files;
  }

  Index drafts() const {
    return std::ranges::count_if(
        std::filesystem::recursive_directory_iterator(folder.path()),
        [](const auto& entry) { return entry.path().extension() == ".part"; });
  }

  const std::string train_bits = "train bits.toml --data data --device cpu --out ";
  const std::string run_bits = "run bits.toml --data data --device cpu --out ";

 private:
  // A member's name follows a zero byte of its header.
  static bool holds_stage(const std::string& checkpoint, const std::string& stage) {
    return checkpoint.find('\0' + stage) != std::string::npos;
  }

  std::string bytes_or_none(const Path& name) const {
    try {
      return bytes(name);
    } catch (const InputError&) {
      return {};
    }
  }

  pid_t start(const std::string& arguments) const {
    const std::string command =
        fmt::format("cd '{}' && TASKDICT_CHECKPOINT_SECONDS=0 exec '{}' {} >.out 2>.err",
                    folder.path().string(), TASKDICT_PROGRAM, arguments);
    // Tests that run in the background ignore SIGINT, and the program would inherit that.
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    const std::array<const char*, 4> words = {"sh", "-c", command.c_str(), nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, "/bin/sh", nullptr, &attributes,
                                  const_cast<char* const*>(words.data()), environ);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) throw std::runtime_error("cannot start " + command);
    return child;
  }
};

}  // namespace taskdict
