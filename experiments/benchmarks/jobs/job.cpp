#include "job.hpp"

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/npy.hpp"

namespace taskdict::benchmarks {

const std::string& Job::text(const std::string& key) const {
  const auto found = arguments_.find(key);
  if (found == arguments_.end()) throw input_error("this job needs {}=VALUE", key);
  return found->second;
}

Matrix<float> Job::matrix(const std::string& key) const {
  return read_matrix<float>(text(key));
}

template <class T>
void Job::save(const std::string& name, const Matrix<T>& matrix) const {
  write_bytes(Path(text("out")) / (name + ".npy"), encode_npy(matrix));
}

template void Job::save(const std::string&, const Matrix<float>&) const;
template void Job::save(const std::string&, const Matrix<double>&) const;

double Job::time(const std::function<void()>& work) const {
  backend_.synchronise();
  const Stopwatch stopwatch;
  work();
  backend_.synchronise();
  return stopwatch.seconds();
}

Figures Job::medians(const std::function<Figures()>& trial) const {
  for (Index i = 0; i < count("warm_ups"); ++i) trial();
  std::map<std::string, std::vector<double>> samples;
  for (Index i = 0; i < count("repeats"); ++i) {
    for (const auto& [name, value] : trial()) samples[name].push_back(value);
  }
  Figures figures;
  for (auto& [name, values] : samples) {
    std::ranges::sort(values);
    figures[name] = values[values.size() / 2];
  }
  return figures;
}

Figures Job::median_time(const std::function<void()>& work) const {
  return medians([&] { return Figures{{"seconds", time(work)}}; });
}

}  // namespace taskdict::benchmarks
