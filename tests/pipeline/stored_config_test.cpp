// The settings of stored files are complete: no default ever reaches one.
#include "io/store/container.hpp"
#include "learn/attributes/keys.hpp"
#include "learn/shapes/keys.hpp"
#include "pipeline/config/config.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

Path stored_case(const Path& name) {
  return Path(TASKDICT_SOURCE_DIR) / "tests/stored/cases" / name;
}

/// Every key of the file's task or method, as a file of today would hold it.
StoredModel::Values current_settings(const Header& header) {
  const bool is_model = header.contains("task");
  JobConfig config;
  bind_keys(config).set("task", to_value((is_model ? header : header.at("settings")).at("task")));
  KeyTable table;
  if (!is_model) {
    table = bind_keys(config);
  } else if (config.task == Task::shapes) {
    bind_keys(table, config.shapes);
  } else if (config.task == Task::dictionary) {
    bind_keys(table, config.dictionary);
  } else if (config.task == Task::classifier) {
    bind_keys(table, config.classifier);
  } else {
    bind_keys(table, config.attributes);
  }
  StoredModel model;
  model.record(table);
  return model.settings;
}

TEST(StoredSettings, EveryKeyIsInTheOldFilesOrInTheMigrationTable) {
  Index headers = 0;
  for (const Path& file : std::filesystem::recursive_directory_iterator(stored_case(""))) {
    if (!is_regular_file(file) || !read_bytes(file).starts_with("PK")) continue;
    for (const auto& [member, bytes] : read_archive(file)) {
      if (!member.ends_with("model.json") && member != "checkpoint.json") continue;
      ++headers;
      const Header header = Header::parse(bytes);
      const Header migrated = to_object(migration_table());
      for (const auto& [key, value] : current_settings(header)) {
        EXPECT_TRUE(header.at("settings").contains(key) || migrated.contains(key))
            << file << " lacks " << key << ": add it to migration_table()";
      }
    }
  }
  EXPECT_GE(headers, 19);
  EXPECT_EQ(load_stored_config(stored_case("trial1_attributes/run/config.toml")).splits, 2);
}

TEST(StoredSettings, ChangedDefaultsDoNotReachAModel) {
  // As the defaults of a later release might be. The model has only the first two of these keys.
  const StoredModel::Values later = {{"coding.lambda", 7.0},
                                     {"mesh.eigenpairs", Index{77}},
                                     {"mesh.laplacian", std::string("delaunay")},
                                     {"descriptor.join", Words{"wks"}},
                                     {"pooling.weights", std::string("learnt")},
                                     {"distance.kind", std::string("chi2")},
                                     {"filters.learn", true},
                                     {"encoder.layers", Index{2}},
                                     {"hash.bits", Index{64}}};
  const StoredModel stored = read_model(stored_case("model1_shapes_supervised/model"));
  const auto restored_over = [&](const StoredModel::Values& defaults) {
    ShapeOptions options;
    KeyTable table;
    bind_keys(table, options);
    for (const auto& [key, value] : defaults) table.set(key, value);
    stored.restore(table);
    StoredModel model;
    model.record(table);
    return model.settings;
  };
  EXPECT_EQ(first_difference(restored_over({}), restored_over(later)), "");
  EXPECT_EQ(first_difference(stored.settings, restored_over(later)), "");
}

TEST(StoredSettings, AKeyThatIsNeitherStoredNorMigratedIsAnError) {
  bool flag = true;
  KeyTable table;
  table.bind("unlisted", flag);
  EXPECT_THAT([&] { StoredModel().restore(table); }, IsRefusedWith("it has no unlisted"));

  const ScratchFolder folder;
  const auto without = [&](const std::string& start) {
    std::string text = to_toml(JobConfig());
    text.insert(text.find('\n' + start) + 1, "#");
    return load_stored_config(folder.write("config.toml", text));
  };
  EXPECT_EQ(without("weights =").shapes.weighting, Weighting::none);
  EXPECT_THAT([&] { without("margin ="); }, IsRefusedWith("config.toml", "no loss.margin"));
}

}  // namespace
}  // namespace taskdict
