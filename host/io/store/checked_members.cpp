#include "io/store/checked_members.hpp"

#include <cstring>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "io/store/fingerprint.hpp"

namespace taskdict {
namespace {

constexpr const char* hashes_member = "hashes.bin";
constexpr std::size_t hashed_block = 16'384;

std::size_t blocks_of(std::size_t bytes) {
  return (bytes + hashed_block - 1) / hashed_block;
}

std::uint64_t block_hash(std::string_view member, std::size_t block) {
  return Fingerprint().add(member.substr(block * hashed_block, hashed_block)).value();
}

}  // namespace

std::string encode_checked(Archive& archive) {
  std::string hashes;
  for (const auto& [name, bytes] : archive) {
    for (std::size_t block = 0; block < blocks_of(bytes.size()); ++block) {
      const std::uint64_t hash = block_hash(bytes, block);
      hashes.append(reinterpret_cast<const char*>(&hash), sizeof hash);
    }
  }
  archive[hashes_member] = std::move(hashes);
  return encode_archive(archive, Alignment::cache_lines);
}

CheckedMembers::CheckedMembers(MappedBytes file)
    : file_(std::move(file)), members_(aligned_members(file_.bytes)) {
  hashes_ = members_[hashes_member];
  members_.erase(hashes_member);
  for (const auto& [name, bytes] : members_) {
    first_blocks_[name] = is_checked_.size();
    is_checked_.resize(is_checked_.size() + blocks_of(bytes.size()));
  }
  if (hashes_.size() != sizeof(std::uint64_t) * is_checked_.size()) members_.clear();
}

std::string_view CheckedMembers::read(const std::string& member, std::size_t first,
                                      std::size_t count) const {
  if (!members_.contains(member)) throw input_error("it is damaged: it has no {}", member);
  const std::string_view all = members_.at(member);
  if (first > all.size()) throw input_error("it is damaged: its {} is too short", member);
  const std::string_view wanted = all.substr(first, count);
  const std::size_t start = first / hashed_block;
  const std::size_t before = first_blocks_.at(member);
  parallel_blocks(static_cast<Index>(blocks_of(first + wanted.size()) - start), 64,
                  [&](Index from, Index blocks) {
                    for (std::size_t block = start + from; block < start + from + blocks; ++block) {
                      if (is_checked_[before + block] != 0) continue;
                      std::uint64_t hash = 0;
                      std::memcpy(&hash, &hashes_[(before + block) * sizeof hash], sizeof hash);
                      if (hash != block_hash(all, block))
                        throw input_error("member {} is damaged: its checksum is wrong", member);
                      is_checked_[before + block] = 1;
                    }
                  });
  return wanted;
}

}  // namespace taskdict
