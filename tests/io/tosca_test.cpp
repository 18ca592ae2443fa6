// TOSCA's .vert and .tri pairs, and meshes in MAT files.
#include <matio.h>

#include <map>

#include "fixture.hpp"
#include "io/dataset/shape_folder.hpp"

namespace taskdict {
namespace {

class Tosca : public FileTest {
 protected:
  using Fields = std::map<std::string, Matrix<double>>;

  void write_pair(const std::string& stem, std::string_view triangles = "1 2 3\n1 3 4\n") const {
    folder.write(stem + ".vert", "0 0 0\n1 0 0\n1 1 0\n0 1 0\n");
    folder.write(stem + ".tri", triangles);
  }

  /// Each structure by its name. The fields of the one named "" are variables of their own.
  Path write_mat(const Path& name, const std::map<std::string, Fields>& structures) const {
    Path path = folder.write(name, "");
    mat_t* file = Mat_CreateVer(path.c_str(), nullptr, version);
    const auto store = [&](matvar_t* variable) {
      EXPECT_EQ(Mat_VarWrite(file, variable, compression), 0);
      Mat_VarFree(variable);
    };
    for (const auto& [structure, fields] : structures) {
      std::vector<matvar_t*> members;
      for (const auto& [field, values] : fields) {
        std::array<std::size_t, 2> shape = {1UL * values.rows(), 1UL * values.cols()};
        members.push_back(Mat_VarCreate(field.c_str(), MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape.data(),
                                        values.transposed().data(), 0));
      }
      if (structure.empty()) {
        std::ranges::for_each(members, store);
      } else {
        std::array<std::size_t, 2> one = {1, 1};
        members.push_back(nullptr);
        store(Mat_VarCreate(structure.c_str(), MAT_C_STRUCT, MAT_T_STRUCT, 2, one.data(),
                            static_cast<void*>(members.data()), 0));
      }
    }
    Mat_Close(file);
    return path;
  }

  TriangleMesh read_changed(const std::string& field, const Matrix<double>& values) const {
    Fields fields = square;
    fields[field] = values;
    return read_mesh(write_mat("a.mat", {{"surface", fields}}));
  }

  std::vector<std::string> listed_names() const {
    const ShapeFolder listing = list_shapes(folder.path());
    EXPECT_THAT(listing.unlabelled, IsEmpty());
    std::vector<std::string> names(listing.shapes.size());
    std::ranges::transform(listing.shapes, names.begin(), &ShapeEntry::name);
    return names;
  }

  const Matrix<double> corners = {2, 3, {1, 2, 3, 1, 3, 4}};
  const Matrix<double> points = {4, 3, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}};
  const Fields square = {{"X", {4, 1, {0, 1, 1, 0}}},
                         {"Y", {4, 1, {0, 0, 1, 1}}},
                         {"Z", {1, 4, {0, 0, 0, 0}}},
                         {"TRIV", corners},
                         {"distances", {70, 70}}};
  mat_ft version = MAT_FT_MAT5;
  matio_compression compression = MAT_COMPRESSION_NONE;
};

TEST_F(Tosca, EitherFileOfAPairNamesTheShape) {
  write_pair("cat.0", "  1.0000000e+00\t2.0000000e+00 3\n\n1 3 4");
  expect_unit_square(read_mesh(folder / "cat.0.vert"), 2);
  expect_unit_square(read_mesh(folder / "cat.0.tri"), 2);
}

TEST_F(Tosca, AFaultOfAPairNamesItsFileAndLine) {
  const auto read = [&](std::string_view triangles) {
    write_pair("a", triangles);
    read_mesh(folder / "a.vert");
  };
  EXPECT_REFUSED(read("1 2 3\n0 1 2"), "a.tri: line 2", "0 is out of range", "numbered from 1");
  EXPECT_REFUSED(read("1 2 5"), "a.tri: line 1", "5 is out of range");
  EXPECT_REFUSED(read("1 2 2.5"), "a.tri: line 1", "whole number");
  EXPECT_REFUSED(read("1 2"), "a.tri: line 1", "end of the line");
  EXPECT_REFUSED(read("1 2 3 4"), "a.tri: line 1", "more than 3");
  EXPECT_REFUSED(mesh("a.vert", "0 0 0\n0 nan 0"), "a.vert: line 2", "not finite");
  EXPECT_REFUSED(mesh("b.vert", "0 0 0"), "b.vert", "b.tri is not beside it");
  EXPECT_REFUSED(mesh("c.tri", "1 2 3"), "c.tri", "c.vert is not beside it");
  EXPECT_REFUSED(read_mesh(folder / "d.tri"), "d.tri", "No such file");
}

TEST_F(Tosca, TheBytesOfAPairCoverBothFiles) {
  write_pair("a");
  const std::string before = read_shape_bytes(folder / "a.vert");
  EXPECT_EQ(read_shape_bytes(folder / "a.tri"), before);
  write_pair("a", "1 2 3\n");
  EXPECT_NE(read_shape_bytes(folder / "a.vert"), before);
}

TEST_F(Tosca, MatFilesReadInEveryLayoutAndVersion) {
  const std::vector<Fields> layouts = {
      square,
      {{"VERT", points}, {"TRIV", corners}},
      {{"vertices", points.transposed()}, {"faces", corners.transposed()}}};
  for (const auto& spelling : {std::pair{MAT_FT_MAT5, MAT_COMPRESSION_NONE},
                               {MAT_FT_MAT5, MAT_COMPRESSION_ZLIB},
                               {MAT_FT_MAT73, MAT_COMPRESSION_ZLIB}}) {
    std::tie(version, compression) = spelling;
    for (const Fields& fields : layouts) {
      for (const char* structure : {"surface", "M", ""}) {
        const Path path =
            write_mat("chat é.MAT", {{structure, fields}, {"other", {{"X", points}}}});
        expect_unit_square(read_mesh(path), 2);
      }
    }
  }
}

TEST_F(Tosca, AFaultOfAMatFileNamesItsField) {
  EXPECT_REFUSED(read_changed("TRIV", {1, 3, {0, 1, 2}}), "a.mat: surface.TRIV: triangle 1: 0 is");
  EXPECT_REFUSED(read_changed("TRIV", {1, 3, {1, 2, 5}}), "5 is none of the 4 vertices");
  EXPECT_REFUSED(read_changed("TRIV", {1, 3, {1, 2, 2.5}}), "2.5 is none");
  EXPECT_REFUSED(read_changed("TRIV", {1, 4, {1, 2, 3, 4}}), "surface.TRIV is 1 x 4");
  EXPECT_REFUSED(read_changed("Y", {3, 1}), "surface.Y has 3 entries, but surface.X has 4");
  EXPECT_REFUSED(read_changed("Z", {4, 1, {0, NAN, 0, 0}}), "surface.Z: vertex 2", "not finite");
  EXPECT_REFUSED(read_mesh(write_mat("a.mat", {{"M", square}, {"N", square}})),
                 "M.TRIV and N.TRIV");
  EXPECT_REFUSED(read_mesh(write_mat("a.mat", {{"M", {{"X", points}}}})), "no mesh", "it has M.X");
}

TEST_F(Tosca, ADamagedMatFileIsRefused) {
  std::string bytes = read_bytes(write_mat("a.mat", {{"surface", square}}));
  for (std::size_t size = 0; size < bytes.size(); size += bytes.size() / 10) {
    EXPECT_REFUSED(mesh("a.mat", bytes.substr(0, size)), "a.mat");
  }
  bytes.replace(bytes.find(packed({2, 3}), 128), 8, packed({2'000'000'000, 3}));
  EXPECT_REFUSED(mesh("a.mat", bytes), "a.mat", "more than the file can hold");
}

TEST_F(Tosca, AFolderListsEachShapeOnce) {
  for (const char* stem : {"cat/a", "cat/b", "dog/a"}) write_pair(stem);
  write_mat("cat/b.mat", {{"surface", square}});
  write_mat("dog/a.mat", {{"", {{"distances", points}}}});
  write_mat("dog/b.mat", {{"surface", square}});
  EXPECT_THAT(listed_names(), ElementsAre("cat/a.vert", "cat/b.mat", "dog/a.vert", "dog/b.mat"));

  folder.write("labels.csv", "file,label\ndog/b,d\ndog/a,d\ncat/b.vert,c\ncat/a.TRI,c\n");
  EXPECT_THAT(listed_names(), ElementsAre("dog/b.mat", "dog/a.vert", "cat/b.mat", "cat/a.vert"));
  folder.write("labels.csv", "cat/a.vert,c\ncat/a.tri,c\n");
  EXPECT_REFUSED(listed_names(), "more than once: cat/a.vert");
}

TEST_F(Tosca, AFolderListsWhatMayBeABrokenShape) {
  folder.write("cat/a.tri", "1 2 3");
  folder.write("cat/b.mat", "MATLAB 5.0 MAT-fi");
  EXPECT_THAT(listed_names(), ElementsAre("cat/a.tri", "cat/b.mat"));
}

}  // namespace
}  // namespace taskdict
