#include "search/entries.hpp"

#include <unordered_map>

#include "core/error.hpp"
#include "io/text.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// Two devices give one shape vectors that differ by rounding.
bool encodes_alike(const Entries& one, Index i, const Entries& other, Index j) {
  if (one.vectors.cols() == 0) {
    return std::ranges::equal(one.codes.words().row(i), other.codes.words().row(j));
  }
  return squared_distance(one.vectors.row(i), other.vectors.row(j)) <=
         1e-10 * squared_norm(one.vectors.row(i));
}

// The first row of each name in `entries`.
std::unordered_map<std::string_view, Index> rows_by_name(const Entries& entries) {
  std::unordered_map<std::string_view, Index> rows(entries.names.size());
  for (Index i = 0; i < entries.size(); ++i) rows.try_emplace(entries.names[i], i);
  return rows;
}

// For each row of `more`, the row of the collection that has its name, or −1.
std::vector<Index> places_in(const Entries& collection, const Entries& more,
                             const std::unordered_map<std::string_view, Index>& rows_of_more) {
  std::vector<Index> places(more.size(), -1);
  for (Index i = 0; i < collection.size(); ++i) {
    const auto found = rows_of_more.find(collection.names[i]);
    if (found != rows_of_more.end()) places[found->second] = i;
  }
  return places;
}

void replace_entry(Entries& collection, Index place, const Entries& more, Index i) {
  collection.labels[place] = more.labels[i];
  std::ranges::copy(more.codes.words().row(i), collection.codes.words().row(place).begin());
  std::ranges::copy(more.vectors.row(i), collection.vectors.row(place).begin());
}

void append_entries(Entries& collection, const Entries& more, std::span<const Index> rows) {
  for (const Index i : rows) {
    collection.names.push_back(more.names[i]);
    collection.labels.push_back(more.labels[i]);
  }
  collection.codes = {stacked(collection.codes.words(), more.codes.words().select_rows(rows)),
                      more.codes.cols()};
  collection.vectors = stacked(collection.vectors, more.vectors.select_rows(rows));
}

}  // namespace

Merger merge_entries(Entries& collection, const Entries& more, bool replaces) {
  if (collection.size() == 0) {
    collection = {{}, {}, {0, more.codes.cols()}, {0, more.vectors.cols()}};
  }
  if (collection.codes.cols() != more.codes.cols() ||
      collection.vectors.cols() != more.vectors.cols()) {
    throw input_error("it is damaged: its entries do not fit its model");
  }
  const auto firsts = rows_by_name(more);
  const std::vector<Index> places = places_in(collection, more, firsts);

  Merger merger;
  std::vector<Index> fresh;
  std::vector<Index> changed;
  for (Index i = 0; i < more.size(); ++i) {
    const std::string& name = more.names[i];
    const Index first = firsts.at(name);
    if (first != i && !encodes_alike(more, first, more, i)) {
      throw input_error("two different inputs have the name {}", name);
    }
    if (first == i && places[i] < 0) {
      fresh.push_back(i);
    } else if (first != i || (!replaces && encodes_alike(collection, places[i], more, i))) {
      merger.repeated.push_back(name);
    } else {
      changed.push_back(i);
      merger.replaced.push_back(name);
    }
  }
  if (!replaces && !changed.empty()) {
    throw input_error(
        "holds other contents under {} of these names (--overwrite replaces them): {}",
        changed.size(), short_list(merger.replaced));
  }

  for (const Index i : changed) replace_entry(collection, places[i], more, i);
  for (Index i = 0; i < more.size(); ++i) {
    if (places[i] >= 0 && collection.labels[places[i]].empty())
      collection.labels[places[i]] = more.labels[i];
  }
  append_entries(collection, more, fresh);
  merger.added = std::ssize(fresh);
  return merger;
}

}  // namespace taskdict
