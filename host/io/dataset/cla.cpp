// The Princeton Shape Benchmark's format, which SHREC uses too:
//
//   PSB 1
//   classes models
//   class parent count    for each class, followed by the ids of its `count` models
#include "io/dataset/cla.hpp"

#include "io/gzip.hpp"
#include "io/scanner.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

void read_class(TextScanner& text, std::vector<LabelledName>& models) {
  const std::string_view line = text.line();
  const std::string label(text.word());
  text.word();  // The parent: retrieval is scored on the finest classes.
  const auto count = parse_integer<Index>(text.word());
  if (!count || *count < 0) {
    text.fail("expected 'class parent count', found {}; is the count of the class above right?",
              excerpt(line));
  }
  for (Index i = 0; i < *count; ++i) {
    text.require_line(i, *count, "models of class " + label);
    const std::string_view id = text.word();
    if (!text.line().empty()) {
      text.fail("expected the id of model {} of {} in class {}", i + 1, *count, label);
    }
    models.push_back({std::string(id), label});
  }
}

}  // namespace

bool is_cla_file(const Path& path) {
  return extension_of(without_gz(path)) == ".cla";
}

std::vector<LabelledName> read_cla(const Path& path) {
  const std::string contents = read_text(path);
  TextScanner text(contents, path);
  if (!text.next_line() || !lower_case(text.line()).starts_with("psb")) {
    text.fail("not a .cla file: expected 'PSB 1', found {}", excerpt(text.line()));
  }
  text.next_line();
  const Index promised_classes = text.integer();
  const Index promised_models = text.integer();

  std::vector<LabelledName> models;
  Index classes = 0;
  for (; text.next_line(); ++classes) read_class(text, models);
  if (classes != promised_classes || std::ssize(models) != promised_models) {
    throw input_error(
        "{}: the header promises {} classes and {} models, but the file has {} and {}",
        path.string(), promised_classes, promised_models, classes, models.size());
  }
  return models;
}

}  // namespace taskdict
