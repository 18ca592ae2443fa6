#include "report/classifier_examples.hpp"

#include <fmt/format.h>

namespace taskdict {
namespace {

struct AtomRole {
  Index atom = 0;
  double users = 0;   ///< The share of the samples.
  double weight = 0;  ///< How far it moves the outputs, over all samples.
  Index group = 0;    ///< The label that it speaks for most; for a score, 1 if it lowers it.
};

// Those that weigh most come first.
std::vector<AtomRole> atom_roles(const ClassifierModel& model, const CsrMatrix& codes, Index most) {
  std::vector<AtomRole> roles(model.dictionary.rows());
  for (Index at = 0; at < codes.nonzeros(); ++at) {
    roles[codes.columns[at]].users += 1 / static_cast<double>(codes.rows());
    roles[codes.columns[at]].weight += std::abs(codes.values[at]);
  }
  for (Index k = 0; k < std::ssize(roles); ++k) {
    const std::span<const float> weights = model.code_weights.row(k);
    const auto [least, largest] = std::ranges::minmax_element(weights);
    roles[k].atom = k;
    roles[k].weight *= std::max(*largest, 0.0F) - std::min(*least, 0.0F);
    roles[k].group = model.names.empty() ? Index{*largest < 0} : largest - weights.begin();
  }
  std::ranges::sort(roles, {},
                    [](const AtomRole& role) { return std::pair(-role.weight, role.atom); });
  roles.resize(std::min(most, std::ssize(roles)));
  return roles;
}

Words group_names(const ClassifierModel& model) {
  return model.names.empty() ? Words{"a higher score", "a lower score"} : model.names;
}

// Grey is 0, and white the largest magnitude. Any channels but three are averaged.
report::Image picture_of(std::span<const float> atom, const Counts& shape) {
  const Index channels = shape.size() == 3 ? shape[2] : 1;
  const auto [least, most] = std::ranges::minmax(atom);
  const float range = std::max({most, -least, 1e-30F});
  report::Image image(shape[0], shape[1]);
  for (Index i = 0; i < image.size(); ++i) {
    const std::span<const float> pixel = atom.subspan(i * channels, channels);
    const float mean = std::reduce(pixel.begin(), pixel.end()) / static_cast<float>(channels);
    for (int c = 0; c < 3; ++c) {
      const float value = channels == 3 ? pixel[c] : mean;
      image.data()[i][c] = static_cast<std::uint8_t>(std::lround(127.5F * (1 + value / range)));
    }
  }
  return image;
}

}  // namespace

report::Table confusion_matrix(const TargetSet& answers, const TargetSet& truth,
                               const std::string& method) {
  constexpr Index most_classes = 100;
  std::map<std::pair<std::string, std::string>, Index> counts;
  std::map<std::string, Index> errors;
  for (Index i = 0; i < truth.size(); ++i) {
    const std::pair names(truth.joined_labels(i), answers.joined_labels(i));
    ++counts[names];
    if (names.first != names.second) ++errors[names.first], ++errors[names.second];
  }
  std::vector<Index> shown = numbers_between(0, std::ssize(truth.names));
  std::ranges::sort(shown, {}, [&](Index c) { return std::pair(-errors[truth.names[c]], c); });
  shown.resize(std::min(most_classes, std::ssize(shown)));
  std::ranges::sort(shown);

  report::Table table{"Confusion matrix: " + method,
                      "Test samples of the first split. A row is a true class, and a column a "
                      "predicted one.",
                      {"Class"},
                      {}};
  if (shown.size() < truth.names.size())
    table.note += fmt::format(" These are the {} classes with the most errors.", most_classes);
  for (const Index c : shown) {
    table.columns.push_back(truth.names[c]);
    report::Table::Row& row = table.rows.emplace_back();
    row.cells.emplace_back(truth.names[c]);
    for (const Index other : shown) {
      const auto count = static_cast<double>(counts[{truth.names[c], truth.names[other]}]);
      row.cells.emplace_back(report::Figure{count, -1, 0, other == c});
    }
  }
  return table;
}

report::ImageSheet atom_pictures(const ClassifierModel& model, const CsrMatrix& codes,
                                 const std::string& method) {
  const Index most = std::clamp<Index>((1 << 19) / model.dimension(), 16, 1024);
  const std::vector<AtomRole> roles = atom_roles(model, codes, most);
  report::ImageSheet sheet{
      "Atoms: " + method,
      fmt::format("{} of the first split's {}, with their numbers from 0, beside what each speaks "
                  "for most. Those that weigh most on the test samples come first. Grey is 0.",
                  roles.size(), model.dictionary.rows()),
      {}};
  for (const std::string& name : group_names(model)) sheet.rows.push_back({name, {}});
  for (const AtomRole& role : roles) {
    sheet.rows[role.group].images.emplace_back(
        picture_of(model.dictionary.row(role.atom), model.options.image),
        std::to_string(role.atom));
  }
  std::erase_if(sheet.rows, [](const report::ImageSheet::Row& row) { return row.images.empty(); });
  return sheet;
}

report::Table atom_table(const ClassifierModel& model, const CsrMatrix& codes,
                         const std::string& method) {
  report::Table table{"Atoms: " + method,
                      "Those that weigh most on the test samples of the first split. Atoms and "
                      "columns count from 0.",
                      {"Atom", "Speaks for", "In codes, %", "Largest entries"},
                      {}};
  const Words groups = group_names(model);
  const Words& headings = model.schema.headings;
  for (const AtomRole& role : atom_roles(model, codes, 20)) {
    const std::span<const float> atom = model.dictionary.row(role.atom);
    std::vector<Index> columns = numbers_between(0, model.dimension());
    std::ranges::sort(columns, {}, [&](Index j) { return std::pair(-std::abs(atom[j]), j); });
    Words entries;
    for (const Index j : std::span(columns).first(std::min<Index>(4, model.dimension()))) {
      entries.push_back(
          fmt::format("{}: {:+.2f}", headings.empty() ? std::to_string(j) : headings[j], atom[j]));
    }
    table.rows.push_back(
        {{std::to_string(role.atom), groups[role.group], report::Figure{100 * role.users},
          fmt::to_string(fmt::join(entries, ", "))}});
  }
  return table;
}

}  // namespace taskdict
