// The design of an experiment: which keys `run` varies, and what it is compared with.
#pragma once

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

}  // namespace taskdict
