// Point clouds, and scenes whose nodes place their meshes.
#include "fixture.hpp"
#include "io/archive.hpp"
#include "io/array/npy.hpp"

namespace taskdict {
namespace {

using Clouds = FileTest;
using Scenes = FileTest;

const std::vector<Point> survey = {{4512345.125, 5812345.5, 3}, {4512346.25, 5812347, -1.5}};

TEST_F(Clouds, AsPeopleSaveThem) {
  for (const char* text :
       {"4512345.125 5812345.5 3\n4512346.25 5812347 -1.5",
        "2\n4512345.125 5812345.5 3 -1200 0 0 0\n\n4512346.25 5812347 -1.5 7 1 2 3\n",
        "Site 4\nid,Z,X,Y\n1,3,4512345.125,5812345.5\n2,nan,0,0\n3,-1.5,4512346.25,5812347\n",
        "//X;Y;Z\r\n4512345,125;5812345,5;3\r\n4512346,25;5812347;-1,5\r\n",
        "4512345.125, 5812345.5, 3\n4512346.25, 5812347, -1.5\n"}) {
    const TriangleMesh cloud = mesh("a.XYZ", text);
    EXPECT_EQ(cloud.vertices, survey) << text;
    EXPECT_TRUE(cloud.is_cloud());
  }
  EXPECT_REFUSED(mesh("a.pts", "3\n1 2 3\n4 5 6\n"), "states 3 points", "has 2");
  EXPECT_REFUSED(mesh("a.xyz", "1 2 3\n4 5\n"), "line 2", "x y z");
}

TEST_F(Clouds, AreArraysOfThreeColumnsAndNoOthers) {
  EXPECT_EQ(mesh("a.npy", encode_npy(Matrix<double>(20, 3))).vertices.size(), 20);
  EXPECT_TRUE(holds_mesh(folder / "a.npy"));
  EXPECT_REFUSED(mesh("b.npy", encode_npy(Matrix<float>(20, 32))), "20 x 32", "point cloud");
  EXPECT_FALSE(holds_mesh(folder / "b.npy"));
}

std::string two_triangles(const std::string& buffer) {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"translation": [10, 0, 0], "children": [1, 2]}, {"mesh": 0}, {"mesh": 0, "scale": [2, 3, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{)" +
         buffer + R"("byteLength": 36}]})";
}

void expect_both_places(const TriangleMesh& scene) {
  EXPECT_THAT(scene.vertices,
              testing::UnorderedElementsAre(Point{10, 0, 0}, Point{11, 0, 0}, Point{10, 1, 0},
                                            Point{10, 0, 0}, Point{12, 0, 0}, Point{10, 3, 0}));
  EXPECT_EQ(scene.triangles.size(), 2);
}

TEST_F(Scenes, OfGltf) {
  const std::string corners = packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
  folder.write("a.bin", corners);
  expect_both_places(mesh("a.gltf", two_triangles(R"("uri": "a.bin", )")));
  std::string json = two_triangles("");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const int size = static_cast<int>(json.size());
  const std::string binary = "glTF" + packed({2, size + 64, size}) + "JSON" + json + packed({36}) +
                             std::string("BIN\0", 4) + corners;
  expect_both_places(mesh("a.GLB", binary));
  EXPECT_REFUSED(mesh("a.glb", binary.substr(0, binary.size() - 9)), "a.glb");
  EXPECT_REFUSED(mesh("b.gltf", two_triangles(R"("uri": "absent.bin", )")), "b.gltf", "absent.bin");
}

TEST_F(Scenes, Of3mf) {
  const Archive package = {
      {"_rels/.rels",
       R"(<Relationships><Relationship Target="/3D/3dmodel.model" Id="a" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
      {"3D/3dmodel.model",
       R"(<model unit="millimeter"><resources><object id="1" type="model"><mesh><vertices>
        <vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>
        <object id="2" type="model"><components><component objectid="1"/>
        <component objectid="1" transform="2 0 0 0 3 0 0 0 1 0 0 0"/></components></object></resources>
        <build><item objectid="2" transform="1 0 0 0 1 0 0 0 1 10 0 0"/></build></model>)"}};
  expect_both_places(mesh("a.3mf", encode_archive(package)));

  // As slicers save it: the root only places what lies in another model.
  Archive split = package;
  split["3D/Objects/part.model"] = package.at("3D/3dmodel.model");
  split["3D/3dmodel.model"] = R"(<model><resources><object id="1"><components>
    <component p:path="/3D/Objects/part.model" objectid="2"/></components></object></resources>
    <build><item objectid="1" transform="1 0 0 0 1 0 0 0 1 10 0 0"/></build></model>)";
  expect_both_places(mesh("b.3mf", encode_archive(split)));
  split.erase("3D/Objects/part.model");
  EXPECT_REFUSED(mesh("c.3mf", encode_archive(split)), "c.3mf", "part.model", "missing");
  split["3D/3dmodel.model"] =
      R"(<model><resources><object id="1"><components><component objectid="1"/>
    </components></object></resources><build><item objectid="1"/></build></model>)";
  EXPECT_REFUSED(mesh("d.3mf", encode_archive(split)), "d.3mf", "contain each other");
}

}  // namespace

}  // namespace taskdict
