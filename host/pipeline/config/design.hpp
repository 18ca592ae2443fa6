// The design of an experiment: which keys `run` varies, and what it is compared with.
#pragma once

#include "core/bytes.hpp"
#include "core/key_table.hpp"

namespace taskdict {

using Changes = std::vector<std::pair<std::string, Value>>;

/// Keys that take each of some values together.
struct Axis {
  Words keys;
  std::vector<Value> values;

  /// The keys, separated by commas.
  std::string name() const;
};

struct Variant {
  std::string name;
  Changes changes;
};

/// Rows of a published table, in percent. A column is the name of a setting or of a part.
struct Quotation {
  std::string source;
  std::string metric;
  std::string part;
  Words columns;
  std::vector<std::pair<std::string, std::vector<double>>> rows;
};

struct Design {
  std::string title;
  std::vector<Variant> variants;
  std::vector<Axis> sweep;   ///< Every combination is reported.
  std::vector<Axis> choose;  ///< The best combination on validation data is reported.
  std::vector<Quotation> quoted;
};

/// One value from each axis.
struct Setting {
  const Variant* variant = nullptr;
  std::vector<std::pair<const Axis*, Value>> points;

  Changes changes() const;
  /// Such as "no margin, split.train=15"; "default" if it changes nothing.
  std::string name() const;
};

/// Each variant with each combination of the axes' values, of which the last changes fastest.
std::vector<Setting> cross(const std::vector<Variant>& variants, const std::vector<Axis>& axes);

/// Whether a quoted column that is no setting of the run is taken as the name of a part.
bool can_name_part(const Design& design, const std::string& column);

/// A value as a name shows it: with no quotes, and no ".0".
std::string label_of(const Value& value);

// Designs to and from TOML. Each value is tried on `scratch`, which is left changed.

/// Whether a key at the top of a file belongs to the design, and so is no setting.
bool is_design_key(std::string_view key);

/// Throws one InputError that lists every bad line.
Design read_design(const Path& path, const KeyTable& scratch);

/// Takes title=TEXT, sweep.KEY=VALUES or choose.KEY=VALUES, and returns true. Any other key is
/// being fixed, so it leaves the axes.
bool assign_to_design(Design& design, const std::string& assignment, const KeyTable& scratch);

/// The design's sections, which can follow those of the settings.
std::string sections_to_toml(const Design& design);

}  // namespace taskdict
