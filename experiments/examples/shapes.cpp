// Learns to retrieve the shapes of a labelled folder, such as `taskdict figures` writes.
#include <iostream>
#include <taskdict/taskdict.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw taskdict::InputError("usage: shapes FOLDER MODEL");

  // Every other shape trains.
  const auto [shapes, labels] = taskdict::list_shapes(argv[1]);
  taskdict::LabelledShapes training;
  taskdict::LabelledShapes test;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    taskdict::LabelledShapes& half = i % 2 == 0 ? training : test;
    half.shapes.push_back(shapes[i]);
    half.labels.push_back(labels[i]);
  }

  const taskdict::Config config = {
      .settings = {{"mesh.eigenpairs", 50}, {"training.adam.steps", 30}}};
  const auto model = taskdict::ShapeModel::fit(training.shapes, training.labels, config);
  model.save(argv[2]);

  const taskdict::Matrix<double> bags = model.encode(test.shapes).cast<double>();
  const auto scores = taskdict::retrieval_scores(bags, test.labels, taskdict::Metric::l1);
  std::cout << "mAP " << scores.map << " over " << scores.queries << " queries\n";
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
