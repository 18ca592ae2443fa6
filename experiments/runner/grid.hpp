#pragma once

#include "runner/findings.hpp"

namespace taskdict {

/// Figures by named row and column, each in the order in which it was first met.
class Grid {
 public:
  void put(const std::string& row, const std::string& column, const Series& series);
  void quote(const std::string& row, const std::string& column, double percent,
             const std::string& source);

  report::Table to_table(const std::string& title, const std::string& corner) const;
  /// Empty of lines unless there are several columns, all named by numbers.
  report::Plot to_plot(const std::string& title, const std::string& x_label,
                       const std::string& y_label) const;

 private:
  struct Entry {
    report::Figure figure;
    std::string metric;  // Empty if quoted.
  };

  const Entry* find(Index row, Index column) const;
  bool is_quoted(Index row) const;
  bool is_best(Index row, Index column) const;

  Words rows_;
  Words columns_;
  Words sources_;
  std::map<std::pair<Index, Index>, Entry> entries_;
};

}  // namespace taskdict
