// The commands, their flags and their help.
#include "cli/completion.hpp"
#include "cli/usage_builder.hpp"
#include "core/error.hpp"
#include "core/key_table.hpp"
#include "geometry/perturb/perturbation.hpp"

namespace taskdict {
namespace {

constexpr const char* data_help =
    "Meshes with labels.csv, a .cla file or a folder a class; or features.npy and labels.txt";

void add_learning_commands(CLI::App& program, Arguments& a) {
  Usage(program, a, commands::run, "run", "Run an experiment: split, train, rank and score",
        "configs/shapes.toml --data faust --out runs/faust")
      .required("config", "FILE", a.config, "A TOML config")
      .required("--data", "DIR", a.data, data_help)
      .optional("--out", "DIR", a.out.path, "Where the results go [a new folder under runs/]")
      .settings()
      .seed()
      .device()
      .reads_meshes()
      .flag("--resume", a.out.resume, "Go on from where an earlier run stopped in --out")
      .overwrites();
  Usage(program, a, commands::train, "train", "Fit one model on a folder",
        "configs/shapes.toml --data faust --out faust.model")
      .required("config", "FILE", a.config, "A TOML config")
      .required("--data", "DIR", a.data, data_help)
      .required("--out", "MODEL", a.out.path, "The model file to write")
      .settings()
      .seed()
      .device()
      .reads_meshes()
      .flag("--resume", a.out.resume,
            "Go on from MODEL.checkpoint, where an earlier training stopped")
      .overwrites();
  Usage(program, a, commands::encode, "encode",
        "Turn shapes into bags of features, or features into bits or sparse codes",
        "faust.model scans --out bags.npy")
      .required("model", "FILE", a.model, "A model from train or run")
      .required("inputs", "PATH", a.inputs, "Meshes, .npz descriptors, feature files, or folders")
      .required("--out", "FILE.npy", a.out.path, "Gets a row for each shape or sample, in order")
      .flag("--binary", a.binary, "Bits in place of bags, from a model trained with hash.bits")
      .flag("--packed", a.packed, "Eight bits a byte, as Faiss reads them")
      .device()
      .reads_meshes()
      .overwrites();
  Usage(program, a, commands::predict, "predict",
        "Predict the class, labels or score of each sample",
        "animals.model new.npy --out classes.txt")
      .required("model", "FILE", a.model, "A classifier or an attribute model from train or run")
      .required("features", "FILE", a.inputs, "Matrices with one sample a row")
      .required("--out", "FILE", a.out.path, "Gets a line for each sample")
      .flag("--probabilities", a.probabilities, "Write a CSV table with each label's probability")
      .count("--explain", a.explain,
             "Write a CSV table of the N atoms with the largest shares in each answer", 0,
             1'000'000)
      .device()
      .overwrites();
  Usage(program, a, commands::evaluate, "evaluate", "Score vectors by leave-one-out retrieval",
        "bags.npy --labels scans --metric l1")
      .required("vectors", "FILE", a.input,
                "One a row: .npy, file.npz:array, file.mat:variable or text")
      .required("--labels", "PATH", a.labels, "A file of labels, or the folder that was encoded")
      .metric(a.metric, "The distance [that of the model that encoded them, or l1]")
      .settings();
}

void add_search_commands(CLI::App& program, Arguments& a) {
  constexpr const char* inputs_help = "Meshes, .npz descriptors, feature files, or folders";
  constexpr const char* names_help = "A line for each row of features [FILE#ROW]";
  constexpr Index most = 1'000'000'000;
  Usage(program, a, commands::index, "index", "Encode shapes or features as a collection to search",
        "faust.model scans --out scans.index")
      .required(
          "inputs", "[MODEL] PATH", a.inputs,
          "A model, which shapes can do without; then meshes, clouds, feature files or folders")
      .required("--out", "INDEX", a.out.path, "The index to write, which holds the model too")
      .flag("--add", a.add, "Extend the index")
      .flag("--vectors", a.vectors, "Keep the real vectors of feature rows too, for --rerank")
      .optional("--names", "FILE", a.names, names_help)
      .device()
      .reads_meshes()
      .flag("--overwrite", a.out.overwrite,
            "Replace the index; with --add, entries of the same name");
  Usage(program, a, commands::query, "query", "Find the nearest entries of an index",
        "scans.index new.off -k 5 --rerank 100")
      .required("index", "FILE", a.model, "From the command index")
      .required("inputs", "PATH", a.inputs, inputs_help)
      .count("-k", a.query.matches, "Matches for each shape or sample", 1, most)
      .query_metric("The distance [asymmetric for rows; for shapes hamming, or else their model's]")
      .count("--rerank", a.query.rerank, "Rank the N nearest codes by their real vectors", 0, most)
      .optional("--names", "FILE", a.names, names_help)
      .device()
      .reads_meshes()
      .optional("--report", "FILE.html", a.out.path,
                "Write a page with pictures of each shape and its matches")
      .overwrites();

  Usage(program, a, commands::duplicates, "duplicates",
        "List the groups of near-identical shapes in an index", "parts.index")
      .required("index", "FILE", a.model, "From the command index, best without a model")
      .number("--distance", a.distance,
              "The most between two duplicates, as query shows it [by the model]");
}

void add_perturb_command(CLI::App& program, Arguments& a) {
  std::vector<std::string> names;
  for (const auto& [name, transformation] : transformation_names()) names.push_back(name);
  std::vector<std::string> strengths;
  for (int i = 1; i <= strongest; ++i) strengths.push_back(std::to_string(i));
  Usage(program, a, commands::perturb, "perturb", "Write transformed copies of meshes",
        "scans --out damaged --transformations holes,noise --strengths 1,3,5")
      .required("meshes", "PATH", a.inputs, "OFF, OBJ, PLY, STL or TOSCA files, or folders of them")
      .required("--out", "DIR", a.out.path,
                "Gets the copies, and labels.csv if the meshes have labels")
      .subset("--transformations", a.transformations, names, "What to do")
      .subset("--strengths", a.strengths, strengths, "How strongly")
      .seed()
      .skips_bad()
      .overwrites();
}

void add_tool_commands(CLI::App& program, Arguments& a) {
  Usage(program, a, commands::describe, "describe", "Compute the spectra and descriptors of meshes",
        "scans/*.off --out descriptors --set descriptor.kind=wks")
      .required("meshes", "PATH", a.inputs, "OFF, OBJ, PLY, STL or TOSCA files, or folders of them")
      .required("--out", "DIR", a.out.path, "Gets NAME.npz with eigenvalues, areas and descriptors")
      .optional("--config", "FILE", a.config, "A TOML config [SI-HKS, 200 eigenpairs, area 5100]")
      .settings()
      .device()
      .reads_meshes()
      .overwrites();
  Usage(program, a, commands::code, "code", "Compute elastic-net codes in a given dictionary",
        "signals.npy --dictionary atoms.npy --lambda 0.25 --lambda2 0.005 --out codes.npy")
      .required("signals", "FILE", a.input,
                "One a row: .npy, file.npz:array, file.mat:variable or text")
      .required("--dictionary", "FILE", a.dictionary, "One atom a row, or a model")
      .required("--out", "FILE", a.out.path,
                "The codes: .npy, or .npz for a matrix of scipy.sparse")
      .key("--lambda", "L", "coding.lambda", "Weight of the L1 norm [0.25]")
      .key("--lambda2", "L2", "coding.lambda2", "Weight of half the squared L2 norm [0.005]")
      .key_flag("--nonnegative", "coding.nonnegative", "Allow no negative entries")
      .key("--solver", "{exact,fista,ista}", "coding.solver", "The algorithm [exact]")
      .key("--iterations", "N", "coding.iterations", "Most iterations of ista or fista [100000]")
      .settings()
      .device()
      .overwrites();
  Usage(program, a, commands::inspect, "inspect", "Show what a mesh, matrix, model or index holds",
        "scan.ply")
      .required("file", "FILE", a.input, "A mesh, a matrix, a model or an index");
  Usage(program, a, commands::doctor, "doctor",
        "Show the devices, and check the GPU against the CPU", "--device cuda")
      .device();
  Usage(program, a, commands::figures, "figures", "Generate a labelled folder of posed figures",
        "--out figures")
      .required("--out", "DIR", a.out.path, "Gets the meshes and labels.csv")
      .count("--identities", a.identities, "Classes, which differ in their proportions")
      .count("--poses", a.poses, "Meshes in each class")
      .seed()
      .overwrites();
}

std::string explain(CLI::App& program, const CLI::ParseError& error,
                    const std::string& first_word) {
  if (const auto chosen = program.get_subcommands(); !chosen.empty()) {
    return fmt::format("{}\nSee: taskdict {} --help", error.what(), chosen.front()->get_name());
  }
  if (first_word.empty() || first_word.starts_with('-')) {
    return "expected a command first\n\n" + program.help();
  }
  std::vector<std::string> names;
  for (const CLI::App* command : program.get_subcommands({})) names.push_back(command->get_name());
  return fmt::format("unknown command {}; did you mean {}?", first_word,
                     nearest_word(first_word, names));
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App program("Task-driven dictionary learning, on the CPU or a GPU.", "taskdict");
  program.set_version_flag("--version", "taskdict " TASKDICT_VERSION);
  program.require_subcommand(1);
  add_learning_commands(program, arguments);
  add_search_commands(program, arguments);
  add_perturb_command(program, arguments);
  add_tool_commands(program, arguments);
  program.footer(
      "taskdict COMMAND --help shows a command's flags and an example.\n"
      "Exit status: 0, 2 for bad usage or input, 1 for anything else.");
  if (const char *line = std::getenv("COMP_LINE"), *cursor = std::getenv("COMP_POINT");
      line != nullptr && cursor != nullptr) {
    const std::string typed = std::string(line).substr(0, std::strtoul(cursor, nullptr, 10));
    for (const std::string& word : completions(program, typed)) fmt::print("{}\n", word);
    return std::nullopt;
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw input_error("{}", explain(program, error, argc > 1 ? argv[1] : ""));
  }
  return arguments;
}

}  // namespace taskdict
