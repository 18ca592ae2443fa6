#include "cli/program.hpp"

namespace taskdict {

TEST_F(Program, EveryCommandHasHelpWithAnExample) {
  const std::string overview = run("--help").out;
  for (const std::string command :
       {"run", "train", "encode", "predict", "index", "query", "evaluate", "describe", "perturb",
        "code", "duplicates", "inspect", "doctor", "figures"}) {
    EXPECT_THAT(overview, Says("  " + command + " "));
    const Finished help = run(command + " --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, Says("--json", "Example:\n  taskdict " + command));
  }
}

TEST_F(Program, RefusesBadUsage) {
  EXPECT_THAT(refusal(""), Says("expected a command"));
  EXPECT_THAT(refusal("tarin"), Says("did you mean train?"));
  EXPECT_THAT(refusal("train \"$CONFIGS/shapes.toml\" --data x"),
              Says("--out", "taskdict train --help"));
  EXPECT_THAT(refusal("doctor --device tpu"), Says("--device", "tpu"));
  EXPECT_THAT(refusal("doctor --threads 0"), Says("--threads"));
  EXPECT_THAT(refusal("run absent.toml --data x"), Says("absent.toml"));
  EXPECT_THAT(refusal("run \"$CONFIGS/shapes.toml\" --data absent"), Says("absent"));
  EXPECT_THAT(refusal("run \"$CONFIGS/shapes.toml\" --data x --set coding.lamda=1"),
              Says("coding.lambda?"));
}

TEST_F(Program, CompletesCommandsFlagsAndKeys) {
  const auto offered = [&](const std::string& line) {
    return shell(fmt::format("COMP_LINE='{} rest' COMP_POINT={} '{}'", line, line.size(),
                             TASKDICT_PROGRAM))
        .out;
  };
  EXPECT_EQ(offered("taskdict d"), "describe\ndoctor\nduplicates\n");
  EXPECT_EQ(offered("taskdict query a --re"), "--report\n--rerank\n");
  EXPECT_EQ(offered("taskdict doctor --device c"), "cpu\ncuda\n");
  EXPECT_EQ(offered("taskdict run litman2014/t"), "litman2014/tosca-robustness\n");
  EXPECT_EQ(offered("taskdict train shapes --set pooling.w"),
            "pooling.weights=\npooling.weights=learnt\n");
  EXPECT_EQ(offered("taskdict train attributes --set pooling.w"), "");
  EXPECT_EQ(offered("taskdict encode "), "");
}

TEST_F(Program, DoctorChecksAGpuOrSaysWhyThereIsNone) {
  const auto report = ask("doctor --threads 3");
  EXPECT_EQ(report["cpu"]["threads"], 3);
  if (report["cuda"]["available"]) {
    EXPECT_EQ(report["cuda"]["passed"], true);
  } else {
    EXPECT_EQ(report["device"], "cpu");
    EXPECT_THAT(refusal("doctor --device cuda"), Says(report["cuda"]["reason"].get<std::string>()));
  }
}

}  // namespace taskdict
