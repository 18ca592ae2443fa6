#include "search/index_file.hpp"

#include <unordered_map>

#include <utility>
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "io/array/npy.hpp"
#include "io/store/container.hpp"
#include "io/text.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "search/packing.hpp"

namespace taskdict {
namespace {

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

constexpr ContainerFormat index_format = {"index", index_format_version};
constexpr std::string_view model_prefix = "model/";

// A line for each, with \\, \n and \r for a backslash and the two line ends.
std::string encode_lines(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) {
    for (const char letter : item) {
      if (letter == '\\' || letter == '\n' || letter == '\r') text += '\\';
      text += letter == '\n' ? 'n' : letter == '\r' ? 'r' : letter;
    }
    text += '\n';
  }
  return text;
}

std::vector<std::string> decode_lines(std::string_view text) {
  std::vector<std::string> items;
  items.reserve(std::ranges::count(text, '\n'));
  for (std::size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    std::string& item = items.emplace_back(text.substr(0, end));
    for (std::size_t at = 0; (at = item.find('\\', at)) != item.npos; ++at) {
      item.erase(at, 1);
      if (item[at] == 'n' || item[at] == 'r') item[at] = item[at] == 'n' ? '\n' : '\r';
    }
  }
  return items;
}

// Moves it out, so that a large index is not held twice.
std::string take_member(Archive& archive, const std::string& name) {
  auto member = archive.extract(name);
  if (member.empty()) throw input_error("it is damaged: it has no {}", name);
  return std::move(member.mapped());
}

// The values close a .npy file, and writing them again checks all that stands before them.
Bits decode_codes(const std::string& npy, Index rows, Index bits) {
  if (bits > 0 && bits / 8 <= std::ssize(npy) / rows) {
    Matrix<std::uint8_t> bytes(rows, block_count(bits, 8));
    const Index count = std::min(bytes.size(), std::ssize(npy));
    std::copy(npy.end() - count, npy.end(), bytes.data());
    if (encode_npy(bytes) == npy) return from_packed_bytes(bytes, bits);
  }
  throw input_error("it is damaged: its codes are not {} of {} bits", rows, bits);
}

Entries decode_entries(Archive& archive, const Header& header) {
  Entries entries;
  entries.names = decode_lines(take_member(archive, "names.txt"));
  entries.labels = decode_lines(take_member(archive, "labels.txt"));
  const Index rows = entries.size();
  if (rows == 0 || header.at("entries") != rows || std::ssize(entries.labels) != rows) {
    throw input_error("it is damaged: it states {} entries, and has {} names and {} labels",
                      header.at("entries").dump(), rows, entries.labels.size());
  }
  const auto bits = header.at("bits").get<Index>();
  const auto columns = header.at("columns").get<Index>();
  entries.codes =
      bits == 0 ? Bits(rows, 0) : decode_codes(take_member(archive, "codes.npy"), rows, bits);
  entries.vectors = columns == 0
                        ? Matrix<float>(rows, 0)
                        : decode_npy<float>(take_member(archive, "vectors.npy"), "vectors.npy");
  if (entries.vectors.rows() != rows || entries.vectors.cols() != columns ||
      !std::ranges::all_of(entries.vectors.values(), [](float x) { return std::isfinite(x); })) {
    throw input_error("it is damaged: its vectors are not {} x {} finite numbers", rows, columns);
  }
  return entries;
}

}  // namespace

// Two devices give one shape vectors that differ by rounding.
bool encodes_alike(const Entries& one, Index i, const Entries& other, Index j) {
  if (one.vectors.cols() == 0) {
    return std::ranges::equal(one.codes.words().row(i), other.codes.words().row(j));
  }
  return squared_distance(one.vectors.row(i), other.vectors.row(j)) <=
         1e-10 * squared_norm(one.vectors.row(i));
}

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
    if (places[i] < 0 || more.labels[i].empty()) continue;
    const std::string earlier = std::exchange(collection.labels[places[i]], more.labels[i]);
    if (!earlier.empty() && earlier != more.labels[i]) merger.relabelled.push_back(more.names[i]);
  }
  append_entries(collection, more, fresh);
  merger.added = std::ssize(fresh);
  return merger;
}

bool is_index_file(const Path& path) {
  return is_container(path, index_format);
}

std::string encode_index(const SearchIndex& index) {
  const auto& [names, labels, codes, vectors] = index.entries;
  Archive archive;
  archive["names.txt"] = encode_lines(names);
  archive["labels.txt"] = encode_lines(labels);
  if (codes.cols() > 0) archive["codes.npy"] = encode_npy(packed_bytes(codes));
  if (vectors.cols() > 0) archive["vectors.npy"] = encode_npy(vectors);
  for (const auto& [name, bytes] : index.model) {
    archive[std::string(model_prefix).append(name)] = bytes;
  }
  const Header header = {
      {"entries", names.size()}, {"bits", codes.cols()}, {"columns", vectors.cols()}};
  return encode_container(index_format, header, archive);
}

SearchIndex read_index(const Path& path) {
  Archive archive = read_container(path, index_format);
  SearchIndex index;
  decode_container(archive, path, index_format,
                   [&](const Header& header) { index.entries = decode_entries(archive, header); });
  for (auto& [name, bytes] : archive) {
    if (!name.starts_with(model_prefix)) continue;
    index.model[name.substr(model_prefix.size())] = std::move(bytes);
  }
  return index;
}

}  // namespace taskdict
