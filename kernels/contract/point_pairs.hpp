// What `Backend::count_pairs` gathers for a key point p with normal n, from each other point q with
// normal m, at distance d along the unit vector u.
#pragma once

namespace taskdict {

struct PointPairs {
  /// A pair lies in ring ⌊min(8d, 2 + 4d, 6 + 2d, 11)⌋: these end at 1/8, 1/4, 3/8, 1/2, and then
  /// in steps of 1/4 up to 2, at 5/2 and never.
  static constexpr int rings = 12;
  /// |n·u|, |m·u| and |n·m| each fall into one of five equal bins.
  static constexpr int angles = 3;
  static constexpr int bins = 5;
  /// A row starts with the count for each angle, bin and ring, of which the last runs fastest.
  static constexpr int counts = angles * bins * rings;
  /// Then come, for the pairs nearer than 1/4, 1/2 and 1, the sums of the offsets x, y, z of q − p,
  /// and of xx, xy, xz, yy, yz and zz.
  static constexpr int balls = 3;
  static constexpr int moments = 9;
  static constexpr int columns = counts + balls * moments;

  static constexpr int most_points = 65'535;
};

}  // namespace taskdict
