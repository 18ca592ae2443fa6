#include "search/index_file.hpp"

#include <cstring>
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
  if (!more.scales.empty()) collection.scales[place] = more.scales[i];
  std::ranges::copy(more.codes.words().row(i), collection.codes.words().row(place).begin());
  std::ranges::copy(more.vectors.row(i), collection.vectors.row(place).begin());
}

void append_entries(Entries& collection, const Entries& more, std::span<const Index> rows) {
  for (const Index i : rows) {
    collection.names.push_back(more.names[i]);
    collection.labels.push_back(more.labels[i]);
    if (!more.scales.empty()) collection.scales.push_back(more.scales[i]);
  }
  collection.codes = {stacked(collection.codes.words(), more.codes.words().select_rows(rows)),
                      more.codes.cols()};
  collection.vectors = stacked(collection.vectors, more.vectors.select_rows(rows));
}

constexpr ContainerFormat index_format = {"index", index_format_version};
constexpr std::string_view model_prefix = "model/";

// starts.bin says where every so many lines of names.txt and labels.txt start, and where they end.
constexpr Index lines_a_group = 64;

// A line for each, with \\, \n and \r for a backslash and the two line ends.
std::string encode_lines(std::span<const std::string> items) {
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
  if (archive.contains("scales.npy")) {
    const Matrix<float> scales = decode_npy<float>(archive.at("scales.npy"), "scales.npy");
    if (scales.size() != rows) throw input_error("it is damaged: it has not {} scales", rows);
    entries.scales.assign(scales.values().begin(), scales.values().end());
  }
  return entries;
}

Archive members_under(const CheckedMembers& members, std::string_view prefix) {
  Archive archive;
  for (const auto& [name, bytes] : members.unchecked()) {
    if (name.starts_with(prefix)) archive[name.substr(prefix.size())] = members.read(name);
  }
  return archive;
}

CheckedMembers in_memory(const IndexContents& index) {
  const auto bytes = std::make_shared<const std::string>(encode_index(index));
  return CheckedMembers({bytes, *bytes});
}

CheckedMembers map_index(const Path& path) {
  if (CheckedMembers members(map_file(path)); !members.unchecked().empty()) return members;
  return in_memory(read_index(path));
}

IndexContents decode_index(Archive archive, const std::string& path) {
  IndexContents index;
  decode_container(archive, path, index_format, [&](const Header& header) {
    index.entries = decode_entries(archive, header);
    index.version = header.at("version");
  });
  for (auto& [name, bytes] : archive) {
    if (!name.starts_with(model_prefix)) continue;
    index.model[name.substr(model_prefix.size())] = std::move(bytes);
  }
  return index;
}

}  // namespace

// Two devices give one shape vectors that differ by rounding.
bool encodes_alike(const Entries& one, Index i, const Entries& other, Index j) {
  if (one.vectors.cols() == 0 || !one.scales.empty()) {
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
      collection.vectors.cols() != more.vectors.cols() ||
      (collection.size() > 0 && collection.scales.empty() != more.scales.empty())) {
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

std::string encode_index(const IndexContents& index) {
  const auto& [names, labels, codes, vectors, scales] = index.entries;
  Archive archive;
  for (std::size_t first = 0;; first += lines_a_group) {
    for (const auto& [member, lines] :
         {std::pair("names.txt", &names), std::pair("labels.txt", &labels)}) {
      const std::uint64_t start = archive[member].size();
      archive["starts.bin"].append(reinterpret_cast<const char*>(&start), sizeof start);
      if (first >= lines->size()) continue;
      archive[member] += encode_lines(std::span(*lines).subspan(
          first, std::min<std::size_t>(lines_a_group, lines->size() - first)));
    }
    if (first >= names.size()) break;
  }
  if (!scales.empty()) archive["scales.npy"] = encode_npy<float>(scales);
  if (codes.cols() > 0) archive["codes.npy"] = encode_npy(packed_bytes(codes));
  if (vectors.cols() > 0) archive["vectors.npy"] = encode_npy(vectors);
  for (const auto& [name, bytes] : index.model) {
    archive[std::string(model_prefix).append(name)] = bytes;
  }
  const Header header = {
      {"entries", names.size()}, {"bits", codes.cols()}, {"columns", vectors.cols()}};
  add_header(index_format, header, archive);
  return encode_checked(archive);
}

IndexContents read_index(const Path& path) {
  Archive archive =
      with_error_context(path, [&] { return members_under(CheckedMembers(map_file(path)), ""); });
  if (archive.empty()) archive = read_container(path, index_format);
  return decode_index(std::move(archive), path);
}

MappedIndex::MappedIndex(const Path& path) : MappedIndex(path, map_index(path)) {}

MappedIndex::MappedIndex(const IndexContents& contents, const std::string& name)
    : MappedIndex(name, in_memory(contents)) {}

MappedIndex::MappedIndex(std::string path, CheckedMembers members)
    : path_(std::move(path)), members_(std::move(members)) {
  const Archive archive = {{"index.json", with_error_context(path_, [&] {
                              return std::string(members_.read("index.json"));
                            })}};
  decode_container(archive, path_, index_format, [&](const Header& header) {
    size_ = header.at("entries");
    bits_ = header.at("bits");
    columns_ = header.at("columns");
    if (size_ < 1 || bits_ < 0 || columns_ < 0)
      throw input_error("it is damaged: its sizes are not valid");
  });
}

IndexContents MappedIndex::contents() const {
  return decode_index(with_error_context(path_, [&] { return members_under(members_, ""); }),
                      path_);
}

Archive MappedIndex::model() const {
  return with_error_context(path_, [&] { return members_under(members_, model_prefix); });
}

std::string MappedIndex::name(Index entry) const {
  return line("names.txt", 0, entry);
}

std::string MappedIndex::label(Index entry) const {
  return line("labels.txt", 1, entry);
}

ByteView MappedIndex::codes() const {
  return array<std::uint8_t>("codes.npy", block_count(bits_, 8), 0, size_);
}

std::span<const float> MappedIndex::scales() const {
  return {array<float>("scales.npy", 1, 0, size_).data, static_cast<std::size_t>(size_)};
}

ConstView MappedIndex::vectors() const {
  return array<float>("vectors.npy", columns_, 0, size_);
}

ConstView MappedIndex::vectors(std::span<const Index> rows) const {
  for (const Index row : rows) array<float>("vectors.npy", columns_, row, 1);
  return array<float>("vectors.npy", columns_, 0, 0);
}

std::string MappedIndex::line(const std::string& member, Index column, Index entry) const {
  return with_error_context(path_, [&] {
    std::array<std::uint64_t, 4> starts{};  // Of this group in both members, and of the next.
    const std::string_view bytes =
        members_.read("starts.bin", entry / lines_a_group * sizeof starts / 2, sizeof starts);
    std::memcpy(starts.data(), bytes.data(), bytes.size());
    std::string_view text =
        members_.read(member, starts[column], starts[column + 2] - starts[column]);
    for (Index i = 0; i < entry % lines_a_group; ++i) text.remove_prefix(text.find('\n') + 1);
    const std::vector<std::string> lines = decode_lines(text.substr(0, text.find('\n') + 1));
    if (lines.empty()) throw input_error("it is damaged: its {} lacks line {}", member, entry + 1);
    return lines.front();
  });
}

// The values close a .npy file, behind a header that fills whole cache lines.
template <class T>
MatrixView<T> MappedIndex::array(const std::string& member, Index columns, Index first,
                                 Index count) const {
  return with_error_context(path_, [&] {
    constexpr Index header_bytes = 128;
    const char* start = members_.read(member, 0, header_bytes).data();
    const Index values =
        (std::ssize(members_.unchecked().at(member)) - header_bytes) / Index{sizeof(T)};
    if (columns == 0 || values % columns != 0 || values / columns != size_)
      throw input_error("it is damaged: its {} is not {} x {}", member, size_, columns);
    members_.read(member, header_bytes + first * columns * sizeof(T), count * columns * sizeof(T));
    const MatrixView<T> all = {reinterpret_cast<const T*>(start + header_bytes), size_, columns};
    if constexpr (std::is_floating_point_v<T>) {
      if (!std::all_of(all.row(first), all.row(first + count),
                       [](T x) { return std::isfinite(x); }))
        throw input_error("it is damaged: its {} is not finite", member);
    }
    return all;
  });
}

}  // namespace taskdict
