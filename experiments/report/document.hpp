// What a report holds. All text is plain: the writers escape it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/bytes.hpp"
#include "report/render.hpp"

namespace taskdict::report {

struct Paragraph {
  std::string text;
};

/// A mean over splits. `spread` is their standard deviation, or negative if there is none.
struct Figure {
  double mean = 0;
  double spread = -1;
  int decimals = 1;
  bool is_best = false;
};

struct Table {
  using Cell = std::variant<std::monostate, std::string, Figure>;
  struct Row {
    std::vector<Cell> cells;
    bool is_quoted = false;  ///< From a paper, and not measured here.
  };

  std::string title;
  std::string note;
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

struct Plot {
  enum class Style {
    curves,  ///< A long one has its spread as a band, and few markers.
    points,  ///< Joined, each with a marker and an error bar.
    bars,
  };
  struct Line {
    std::string name;  ///< Lines of one name have one colour throughout the report.
    std::vector<double> x;
    std::vector<double> y;
    std::vector<double> spread;  ///< Empty, or one for each point.
    bool is_quoted = false;
  };

  std::string title;
  std::string x_label;
  std::string y_label;
  Style style = Style::curves;
  std::vector<Line> lines;
  std::string note = {};
};

struct MeshPicture {
  enum class Mark { none, query, right, wrong };

  TriangleMesh mesh;
  std::string caption;
  Mark mark = Mark::none;
  /// Empty, or a value from 0 to 1 for each vertex, which colours it. Such a mesh is saved as PLY.
  std::vector<float> values;
  std::string detail = {};  ///< Under the caption, and fainter.
};

struct Gallery {
  struct Row {
    std::string name;
    std::vector<MeshPicture> pictures;
  };

  std::string title;
  std::string note;
  std::vector<Row> rows;
  /// What the two ends of the colour map stand for.
  std::string low_label = "0";
  std::string high_label = "1";
};

/// Small images, which are enlarged without smoothing.
struct ImageSheet {
  struct Row {
    std::string name;
    std::vector<std::pair<Image, std::string>> images;  ///< With their captions.
  };

  std::string title;
  std::string note;
  std::vector<Row> rows;
};

struct Section {
  std::string title;
  std::vector<std::variant<Paragraph, Table, Plot, Gallery, ImageSheet>> blocks;
};

struct Document {
  std::string title;
  std::string summary;
  std::vector<std::pair<std::string, std::string>> facts;  ///< Such as the version and the seed.
  std::vector<Section> sections;
  std::string config;  ///< The resolved config, shown last and folded.
};

/// The page alone, for a document of paragraphs and of galleries without values, which have no
/// files.
std::string standalone_page(const Document& document);

/// Writes the self-contained report.html, and plots/*.svg, tables/*.csv and meshes/*.ply, which are
/// named after their titles. Returns the files, relative to the folder.
std::vector<Path> write_report(const Document& document, const Path& folder);

}  // namespace taskdict::report
