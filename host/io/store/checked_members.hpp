// An archive that is read in place. A zip file's CRCs cover whole members, so one more member holds
// a hash of every block of the others, and a reader checks only the blocks that it uses.
#pragma once

#include <vector>

#include "io/archive.hpp"
#include "io/mapped_file.hpp"

namespace taskdict {

/// Adds the hashes to `archive`, and aligns its members.
std::string encode_checked(Archive& archive);

/// For one thread at a time. Errors do not name the file.
class CheckedMembers {
 public:
  /// Has no members unless the file has the layout of `encode_checked`.
  explicit CheckedMembers(MappedBytes file);

  /// The members but for the hashes, whose bytes have not been checked.
  const MemberViews& unchecked() const { return members_; }
  /// At most `count` bytes from `first` on. Throws InputError if they are damaged, or the member is
  /// absent.
  std::string_view read(const std::string& member, std::size_t first = 0,
                        std::size_t count = std::string::npos) const;

 private:
  MappedBytes file_;
  MemberViews members_;
  std::string_view hashes_;
  std::map<std::string, std::size_t> first_blocks_;
  mutable std::vector<char> is_checked_;  // For each block.
};

}  // namespace taskdict
