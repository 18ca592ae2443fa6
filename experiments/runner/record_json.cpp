#include "runner/record_json.hpp"

namespace taskdict {
namespace {

// JSON writes a NaN as null.
double number_of(const Json& json) {
  return json.is_null() ? NAN : json.get<double>();
}

std::vector<double> numbers_of(const Json& list) {
  std::vector<double> numbers(list.size());
  std::ranges::transform(list, numbers.begin(), number_of);
  return numbers;
}

}  // namespace

Json record_to_json(const Record& record) {
  Json json = {{"chosen", record.chosen},
               {"seconds", record.seconds},
               {"scores", Json::array()},
               {"curves", Json::array()}};
  for (const auto& [part, metric, value] : record.scores) {
    json["scores"].push_back({{"part", part}, {"metric", metric}, {"value", value}});
  }
  for (const auto& [title, x_label, y_label, x, y] : record.curves) {
    json["curves"].push_back(
        {{"title", title}, {"x_label", x_label}, {"y_label", y_label}, {"x", x}, {"y", y}});
  }
  return json;
}

Record record_from_json(const Json& json) {
  Record record{{}, {}, json.at("seconds"), json.at("chosen")};
  for (const Json& score : json.at("scores")) {
    record.scores.push_back({score.at("part"), score.at("metric"), number_of(score.at("value"))});
  }
  for (const Json& curve : json.at("curves")) {
    record.curves.push_back({curve.at("title"), curve.at("x_label"), curve.at("y_label"),
                             numbers_of(curve.at("x")), numbers_of(curve.at("y"))});
  }
  return record;
}

}  // namespace taskdict
