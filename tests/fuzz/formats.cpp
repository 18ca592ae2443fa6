#include "formats.hpp"

#include <cmath>

#include "core/error.hpp"
#include "io/archive.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/feature_set.hpp"
#include "io/dataset/label_table.hpp"
#include "io/dataset/labels.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/spelling.hpp"
#include "io/store/stored_model.hpp"
#include "learn/attributes/relatedness/class_table.hpp"
#include "learn/attributes/relatedness/forms.hpp"
#include "learn/attributes/relatedness/hierarchy.hpp"
#include "pipeline/config/toml_nodes.hpp"

namespace taskdict {
namespace {

using Formats = std::vector<FuzzedFormat>;
using Strings = std::vector<std::string>;

constexpr std::endian big = std::endian::big;
constexpr int cost_of_a_process = 10;

void promise(bool is_kept, const char* what) {
  if (!is_kept) throw std::logic_error(what);
}

void check_mesh(const Path& path) {
  const TriangleMesh mesh = read_mesh(path);
  for (const Point& point : mesh.vertices) {
    for (const double x : point) promise(std::isfinite(x), "a coordinate is not finite");
  }
  for (const Triangle& triangle : mesh.triangles) {
    for (const int i : triangle) promise(i >= 0 && i < std::ssize(mesh.vertices), "no such vertex");
  }
}

void check_array(const Path& path) {
  const Array<float> array = read_array<float>(path, Wanted::numbers_or_names);
  promise(array.numbers.size() > 0 || !array.labels.empty(), "the array is empty");
  promise(!array.notes.first_index || array.numbers.rows() == std::ssize(array.labels),
          "labels are lost");
}

void check_targets(const Path& path) {
  const TargetSet targets = read_labels_for(path, {4, 3});
  for (const std::vector<int>& own : targets.labels) {
    promise(targets.kind != TargetKind::classes || own.size() == 1, "a sample has not one class");
    for (const int label : own) promise(label < std::ssize(targets.names), "no such label");
  }
}

void check_hierarchy(const Path& path) {
  const Hierarchy hierarchy = read_hierarchy(path);
  Strings nodes = {"cat", "dog", "n00000010", "n00000020"};
  std::erase_if(nodes, [&](const std::string& node) { return !hierarchy.contains(node); });
  const Matrix<double> similarity =
      with_error_context(path, [&] { return hierarchy.similarity(nodes); });
  for (const double entry : similarity.values()) promise(entry >= 0 && entry <= 1, "out of range");
}

void add_meshes(Formats& formats) {
  const std::string points = "0 0 0\n2 0 0\n2 2 0\n1 0.5 0\n0 2 1e-3\n";
  const std::string corners = packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, big);
  const std::string little = packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
  const auto ply = [](const char* format, int vertices) {
    return fmt::format(
        "ply\nformat {} 1.0\ncomment a\nelement vertex {}\nproperty float x\nproperty float y\n"
        "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
        "property short flags\nend_header\n",
        format, vertices);
  };
  formats.push_back(
      {"a.off",
       {"OFF\n# a\n5 2 0\n" + points + "5 0 1 2 3 4\n3 0 1 2 9 9 9\n",
        "COFF 3 1 0\n0 0 0 1 1 1 1\n1 0 0 1 1 1 1\n0 1 0 1 1 1 1\n3 0 1 2\n",
        "OFF BINARY\n" + packed({3, 1, 0}, big) + corners + packed({3, 0, 1, 2, 0}, big),
        "OFF BINARY\n" + packed({3, 1, 0}) + little + packed({3, 0, 1, 2})},
       check_mesh});
  formats.push_back({"a.obj",
                     {"o a\nv 0 0 0\nv 2 0 0\nv 2 2 0 1\nv 1 0.5 0\nv 0 2 0\nvn 0 0 1\n"
                      "f 1/1/1 2//1 3 \\\n4 5 # a\nf -1 -2 -3\n"},
                     check_mesh});
  formats.push_back({"a.ply",
                     {ply("ascii", 5) + points + "5 0 1 2 3 4 7\n",
                      ply("binary_big_endian", 3) + corners + "\3" + packed({0, 1, 2}, big) + "ab"},
                     check_mesh});
  formats.push_back(
      {"a.xyz", {"//X,Y,Z\n" + points + points + points + points, "5\n" + points}, check_mesh});
  formats.push_back({"a.stl",
                     {"solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                      "vertex 0 1 0\nendloop\nendfacet\nendsolid a\n",
                      std::string(80, ' ') + packed({1, 0, 0, 0}) + little + "ab"},
                     check_mesh});
}

void add_tosca(Formats& formats, const Path& folder) {
  const std::string vertices = "0 0 0\n1 0 0\n0 1 1e-3\n";
  const std::string triangles = "1 2 3\n3.0e+00 2 1\n";
  write_bytes(folder / "a.tri", triangles);
  write_bytes(folder / "b.vert", vertices);
  formats.push_back({"a.vert", {vertices}, check_mesh});
  formats.push_back({"b.tri", {triangles}, check_mesh});
  const auto column = [](const char* name) { return mat::reals(name, 3, {1, 2, 3}); };
  const Path surface = write_mat_file(
      folder / "draft", MAT_FT_MAT5, MAT_COMPRESSION_NONE,
      {mat::structure("surface", {column("X"), column("Y"), column("Z"), column("TRIV")})});
  formats.push_back({"mesh.mat", {read_bytes(surface)}, check_mesh, {}, cost_of_a_process});
}

void add_matrices(Formats& formats, const Path& folder) {
  const Strings arrays = {npy_file("'<f4'", "(2, 2)", packed<float>({1, 2, 3, 4})),
                          npy_file("'>i2'", "(3L, 1L, 2L)", "abcdefghijkl", "True"),
                          npy_file("'<f2'", "(2,)", "abcd"),
                          npy_file("'<U2'", "(2,)", packed({U'é', U'😀', U'a', U'\0'})),
                          npy_file("'|S2'", "(1, 2)", "abé")};
  const Strings tables = {"Title\n,x,y\na,1,\"2\"\nb,3e1,4\n", "sep=;\r\n1,5;2\r\n# a\r\n3;4\r\n",
                          "1,5 2\n'3' “4”\n", utf16(u"é\tb\n1\t2\n")};
  const auto zipped = [folder](const std::string& array) {
    write_archive(folder / "draft", {{"x.npy", array}, {"notes", "a"}});
    return read_bytes(folder / "draft");
  };
  // The record of a deflated member, as zip tools write it without zip64.
  const std::string stream = deflated(arrays[0], -MAX_WBITS);
  const auto crc = crc32_z(0, reinterpret_cast<const Bytef*>(arrays[0].data()), arrays[0].size());
  const std::string record = packed<short>({20, 0, 8, 0, 0}) +
                             packed({int(crc), int(stream.size()), int(arrays[0].size()), 5});
  const std::string member = "PK\3\4" + record + "x.npy" + stream;
  const std::string plain_zip = member + "PK\1\2ab" + record + std::string(14, '\0') + "x.npy" +
                                "PK\5\6" + packed({0, 0x10001, 51, int(member.size())}) +
                                packed<short>({0});

  formats.push_back({"a.npy", arrays, check_array});
  formats.push_back({"a.npz", {zipped(arrays[0]), plain_zip}, check_array});
  formats.push_back({"a.csv", tables, check_array});
  formats.push_back({"a.csv.gz", {gzipped("1,2\n") + gzipped("3,4\n")}, check_array});
  formats.push_back({"a.idx",
                     {packed({0x0803, 2, 1, 2}, big) + "abcd", packed({0x0D01, 1, 0}, big)},
                     check_array});
  formats.push_back({"a.fvecs", {packed({2, 0, 0, 2, 0, 0})}, check_array});
  formats.push_back({"a.bvecs", {packed({2}) + "ab" + packed({2}) + "cd"}, check_array});
  formats.push_back(
      {"libsvm", {"+1 1:0.5 3:1\n-1\n", "# a\n1, 2 qid:3 0:1 2:1e3 # b\n 1:1 4:2\n"}, check_array});
}

void add_matlab(Formats& formats, const Path& folder) {
  const auto seeds = [&](mat_ft version, matio_compression compression) {
    Strings files;
    for (matvar_t* variable :
         {mat::reals("x", 2, {1, 2, 3, 4}), mat::sparse("x", 3), mat::text("x", 2, u"abcd"),
          mat::cells("x", {mat::text("", 1, u"é"), mat::reals("", 1, {7})}),
          mat::structure("s", {mat::reals("x", 1, {1, 2})})}) {
      files.push_back(
          read_bytes(write_mat_file(folder / "draft", version, compression, {variable})));
    }
    return files;
  };
  const auto compress = [](const std::string& file) {
    const std::size_t header = std::min<std::size_t>(128, file.size());
    const std::string stream = deflated(file.substr(header), MAX_WBITS);
    return file.substr(0, header) + packed({15, int(stream.size())}) + stream;
  };
  const Strings plain = seeds(MAT_FT_MAT5, MAT_COMPRESSION_NONE);
  formats.push_back({"5.mat", plain, check_array, {}, cost_of_a_process});
  formats.push_back({"7.mat", plain, check_array, compress, cost_of_a_process});
  formats.push_back(
      {"7.3.mat", seeds(MAT_FT_MAT73, MAT_COMPRESSION_ZLIB), check_array, {}, cost_of_a_process});
}

void add_labels(Formats& formats) {
  const Strings classes = {"cat", "dog"};
  const Strings lists = {
      "label\ncat\ndog\ncat\n3.0\n", "a,b\n\nb\n\n",     "id;class\n1;cat\n2;\"a,b\"\n",
      ",a,b\n0,1,0\n1,0,1\n2,1,1\n", "1 1:1\n2,3 2:1\n", "café\r\nb\r\n"};
  const Strings tables = {
      "Title\nfile,label,source,transformation,strength\na.off,cat,,,\n"
      "b.off,cat,a.off,holes,2\n",
      "cat a.off\ndog b.off\n"};
  formats.push_back({"labels.txt", lists, check_targets});
  formats.push_back({"labels.npy",
                     {npy_file("'|u1'", "(2, 2)", packed<char>({1, 0, 1, 1})),
                      npy_file("'<f8'", "(2,)", packed({1., 2.}))},
                     check_targets});
  formats.push_back({"labels.csv", tables, read_file_labels});
  formats.push_back({"a.cla", {"PSB 1\n2 3\n\ncat 0 2\n0\n2\n\ndog cat 1\n1\n"}, check_targets});
  formats.push_back({"classes.txt", {"1 cat\n2 dog\n", "id,class\n1,cat\n"}, [=](const Path& path) {
                       samples_of_classes({TargetKind::classes, classes, {{0}, {1}}, {}}, path);
                     }});
  formats.push_back(
      {"tree.txt",
       {"all pet\npet cat\npet dog\nall dog\n", "Tree\nchild;parent\npet;\ncat;pet\n"},
       check_hierarchy});
  formats.push_back({"data.noun",
                     {"  1 A licence\n00000010 03 n 01 top 0 000 | a\n"
                      "00000020 03 n 02 a 0 b 0 001 @ 00000010 n 0000 | b\n"},
                     check_hierarchy});
  formats.push_back({"nodes.csv", {"class,node\ncat,n1\ndog,n2\n"}, [=](const Path& path) {
                       read_class_nodes(path, classes);
                     }});
  formats.push_back(
      {"related.csv",
       {"Title\n,cat,dog\ncat,1,0.5\ndog,0.5,1\n", "1 0\n0 1\n", "dog\tcat\n1\t0\n0\t1\n"},
       [=](const Path& path) { read_class_table(path, classes, classes); }});
  formats.push_back({"pairs.txt", {"0 1 0.5\n2 3 1\n", "a,b\n0,1\n"}, [](const Path& path) {
                       read_pairs(path, 4);
                     }});
}

void add_our_own(Formats& formats, const Path& folder) {
  formats.push_back(
      {"a.toml",
       {"# a\nbase = 'a\\b.toml'\n[coding]\nlambda = 0.5\nsolver = \"exact\"\n",
        "title = '''a'''\nb = \"\\u00E9\"\n[[quoted]]\nrows = [[1,2], {a.b = true}]\n"},
       parse_file});
  const StoredModel model{Task::attributes,
                          {{"a.b", 0.5}, {"c", Counts{1, 2}}},
                          {{"labels", Words{"cat"}}, {"flag", true}},
                          {{"dictionary", Matrix<float>(1, 2)}}};
  write_model(folder / "draft", model);
  const Archive members = read_archive(folder / "draft");
  formats.push_back({"model", {read_bytes(folder / "draft")}, read_model});
  for (const auto& member : members) {
    const auto wrap = [=](const std::string& mutant) {
      Archive changed = members;
      changed[member.first] = mutant;
      write_archive(folder / "draft", changed);
      return read_bytes(folder / "draft");
    };
    formats.push_back({"around-" + member.first, {member.second}, read_model, wrap});
  }
}

}  // namespace

std::vector<FuzzedFormat> fuzzed_formats(const Path& folder) {
  Formats formats;
  add_meshes(formats);
  add_tosca(formats, folder);
  add_matrices(formats, folder);
  add_matlab(formats, folder);
  add_labels(formats);
  add_our_own(formats, folder);
  return formats;
}

}  // namespace taskdict
