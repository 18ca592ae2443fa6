// Learns binary attributes of noisy points around five centres, and classifies new points.
#include <iostream>
#include <random>
#include <taskdict/taskdict.hpp>

namespace {

struct Blobs {
  taskdict::Matrix<float> features;
  taskdict::Labels labels;
};

Blobs draw(taskdict::Index count, unsigned seed) {
  std::mt19937 generator(seed);
  std::normal_distribution<float> noise;
  Blobs samples = {{count, 20}, {}};
  for (taskdict::Index i = 0; i < count; ++i) {
    for (taskdict::Index j = 0; j < samples.features.cols(); ++j)
      samples.features(i, j) = (j % 5 == i % 5 ? 3.0F : 0.0F) + noise(generator);
    samples.labels.push_back("class" + std::to_string(i % 5));
  }
  return samples;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw taskdict::InputError("usage: attributes MODEL");

  const Blobs training = draw(300, 1);
  const taskdict::Config config = {.settings = {{"dictionary.max_atoms", 16}}};
  taskdict::AttributeModel::fit(training.features, training.labels, config).save(argv[1]);

  const Blobs test = draw(100, 2);
  const auto model = taskdict::AttributeModel::load(argv[1]);
  const auto predicted = std::get<taskdict::Labels>(model.predict(test.features));
  int right = 0;
  for (std::size_t i = 0; i < predicted.size(); ++i) right += predicted[i] == test.labels[i];
  std::cout << right << " of " << predicted.size() << " right, with "
            << model.encode(test.features).cols() << " bits\n";
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
