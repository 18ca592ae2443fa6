#include "search/hamming.hpp"

#include "search/parts.hpp"
#include "search/scans.hpp"

namespace taskdict {

NearestCodes nearest_codes(ConstBitView queries, ConstBitView codes, Index count) {
  return search::scan_in_parts<int>(queries, codes, count, search::scan);
}

}  // namespace taskdict
