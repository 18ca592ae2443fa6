// All that decides a mesh's descriptors. A model stores these settings.
#pragma once

#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict {

enum class LaplacianKind { cotangent, delaunay };

struct SpectrumOptions {
  Index max_faces = 0;  ///< Larger meshes are decimated to this many triangles; 0 never decimates.
  Index eigenpairs = 200;
  LaplacianKind laplacian = LaplacianKind::cotangent;
  bool remesh = true;  ///< Close cracks, refine a coarse mesh and coarsen a huge one.
};

/// `count` heat times 2^τ, with τ evenly spaced from `first` to `last`.
struct HeatTimes {
  double first = 0;
  double last = 0;
  Index count = 0;
};

enum class DescriptorKind {
  sihks,
  hks,
  wks,
  points,
  automatic,  ///< SI-HKS if most shapes are meshes in one piece, and otherwise `points`.
};

struct DescriptorOptions {
  DescriptorKind kind = DescriptorKind::sihks;
  std::vector<DescriptorKind> joined =
      {};  ///< Further kinds, whose entries follow with equal weight.
  HeatTimes hks_times = {7, 13, 31};
  HeatTimes sihks_times = {1, 20, 96};
  Index sihks_frequencies = 16;
  Index wks_energies = 100;
  double wks_width = 7;  ///< σ of each band, in spacings between the energies.
};

struct DescribeOptions {
  double area = 5100;  ///< Each mesh is scaled to this surface area,
  double scale = 0;    ///< unless this is above 0: then lengths are multiplied by it.
  SpectrumOptions spectrum;
  DescriptorOptions descriptor;
};

}  // namespace taskdict
